"""Keeping the players' own posts in the journal, once an organiser has said so."""

import re

from talemill_core.dice.notation import inline_rolls
from talemill_core.dice.rolling import Roller
from talemill_core.features.journal.notes import Noted
from talemill_core.features.rolls.events import Rolled
from talemill_core.kernel.arguments import switch
from talemill_core.kernel.command import Access, Command, Outcome, Request
from talemill_core.kernel.context import Caller, Context
from talemill_core.kernel.event import Entry, Event, EventKind
from talemill_core.kernel.game import Game
from talemill_core.kernel.journal_events import Edited
from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, Reply, Role, line, paragraphs
from talemill_core.text.strings import MAX_LINE, tidy_lines, within

_OUT_OF_CHARACTER = Regex(r"\(\(|//|[(\[]?ooc\b", re.IGNORECASE)


class Posted(Noted, frozen=True, tag="post"):
    kind = EventKind.POST
    table_talk = True

    is_action: bool = False

    def export_kind(self) -> EventKind:
        return EventKind.ACTION if self.is_action else self.kind

    def tell(self) -> list[Line]:
        return (
            paragraphs(line(Role.FAINT("* ")) if self.is_action else (), self.text)
            + self.workings()
        )


class PostedWithDice(Posted, frozen=True, tag="post.dice"):
    """A move, unlike any other post: it gets an answer, and can't be undone out of turn."""

    table_talk = False

    def answer(self, game: Game) -> list[Line]:
        return self.workings()


class PostEdited(Edited, frozen=True, tag="post.edit"):
    """Its sender changed the message itself, as Matrix allows."""

    table_talk = True


class RecordingSet(Event, frozen=True, tag="record"):
    kind = EventKind.HOUSEKEEPING

    recording: bool

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(group=game.group.but(recording=self.recording))

    def tell(self) -> list[Line]:
        if not self.recording:
            return [line(Role.ALERT("Recording is off."), " Only commands enter the journal.")]
        what = " The players' posts and actions now enter the journal."
        return [line(Role.ALERT("Recording is on."), what, " Start with (( or // to stay out.")]


@Command(
    "record",
    (switch("record on"),),
    "Keep the players' posts and /me actions in the journal",
    ("record on",),
    detail="A line that starts with ((, // or ooc stays out.",
    access=Access.ORGANISE,
)
def record(context: Context, is_on: bool) -> RecordingSet:
    return RecordingSet(is_on)


def is_recorded(game: Game, caller: Caller) -> bool:
    return game.group.recording and caller.may_play(game)


def is_out_of_character(text: str) -> bool:
    return _OUT_OF_CHARACTER.match(text) is not None


def story_in(text: str) -> str:
    lines = tidy_lines(text).split("\n")
    return "\n".join(one for one in lines if not is_out_of_character(one)).strip()


def has_dice(text: str) -> bool:
    try:
        return "[[" in text and next(inline_rolls(story_in(text)[:MAX_LINE]), None) is not None
    except Refusal:
        return True  # and it will be refused, with the reason


def post(text: str, *, is_action: bool) -> Request | None:
    """The request that would record a post, less its lines that are out of character.

    Its `[[dice]]` are rolled even if posts are not recorded, and then only the rolls are kept.
    """
    if not (story := story_in(text)):
        return None

    def keep(context: Context) -> Outcome:
        told, throws = Roller(context.dice).expand(within(story, MAX_LINE, "A recorded post"))
        if not is_recorded(context.game, context.caller):
            return [Rolled(throw) for throw in throws] or Reply([])
        return (PostedWithDice if throws else Posted)(told, throws, is_action)

    return Request(Command("post", (), "Record a post", run=keep), "")
