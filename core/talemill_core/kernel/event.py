"""Entries and their events.

An event is a fact. It holds the dice, every drawn result and the names of the day, so applying or
telling it never rolls, and never reads a table or the clock.
"""

from collections.abc import Iterable
from enum import IntEnum, StrEnum, auto
from random import Random
from typing import ClassVar, NamedTuple, Protocol, Self
from zlib import crc32

from msgspec import Struct, structs

from talemill_core.kernel.game import Author, Game
from talemill_core.kernel.record import Record
from talemill_core.kernel.table import Library
from talemill_core.text.lonelog import Notation, consequences, meta_notes
from talemill_core.text.reply import DICE_ROLES, Line, plain
from talemill_core.text.strings import shorten


class Actor(Record, frozen=True):
    """Who made an entry, and where. In the terminal, every field is empty."""

    id: str = ""
    name: str = ""
    place: str = ""
    character: str = ""

    @property
    def label(self) -> str:
        name = self.name or "terminal"
        return f"{self.character} ({name})" if self.character else name

    @property
    def is_named(self) -> bool:
        """False for a terminal that plays alone, whose entries need no byline."""
        return bool(self.id or self.name or self.character)


class Ref(NamedTuple):
    """Something that events have in common, such as `Ref("thread", 3)`."""

    kind: str
    key: object


def named(kind: str, name: str) -> Ref:
    """For what has no key. A removal creates a free name, and its next bearer rests on that."""
    return Ref(kind, crc32(name.casefold().encode()))


class EventKind(StrEnum):
    """What an event is to a reader. Exports style their passages by it."""

    OPENING = auto()  # how a scene began
    PROSE = auto()
    INTERPRETATION = auto()
    POST = auto()
    ACTION = auto()  # a post made with /me
    QUESTION = auto()
    RUMOR = auto()
    MOVE = auto()  # any other step of play
    ENDING = auto()
    HOUSEKEEPING = auto()  # about the table or the journal, and no part of the story
    VOID = auto()  # only for a passage that is undone, or lost to damage

    @property
    def is_prose(self) -> bool:
        return self in ("prose", "interpretation", "post", "action")


_HOUSEKEEPING = EventKind.HOUSEKEEPING  # an enum is slow to look in, and a replay asks every entry


class Importance(IntEnum):
    """What a long catch-up keeps, the lowest first."""

    LANDMARK = 0
    NOTABLE = 1
    DETAIL = 2


class SceneTitle(Struct, frozen=True):
    number: int
    setup: str
    chaos: int  # as it began


class Version(Struct, frozen=True):
    """One wording that something has had, such as a telling of an exploit."""

    ref: Ref
    text: str
    source: str
    place: str = ""
    is_local: bool = False
    place_key: int | None = None
    from_key: int | None = None  # the place that it came from
    is_origin: bool = False  # the deed itself, in the place where it was done


class Tip(Struct, frozen=True):
    """One line of explanation, for the first time that something comes up in a campaign."""

    topic: str
    text: str
    in_chat: bool = False


class RollContext(Protocol):
    """The part of a command's context that a roll needs."""

    @property
    def game(self) -> Game: ...

    @property
    def dice(self) -> Random: ...

    @property
    def library(self) -> Library: ...

    def recent_words(self) -> Iterable[str]: ...


class Event(Record, frozen=True, tag_field="event"):
    """A subclass gives its `tag`, its `kind` and `tell`; all else here has a default.

    A tag must never change, or be used for anything else.
    """

    # Annotated only where needed: at each start, msgspec reads them again for every subclass.
    kind: ClassVar[EventKind]
    importance = Importance.DETAIL
    undoable = True
    table_talk = False  # what someone said in a room, with no command given
    is_aftermath = False  # another event of its entry set it off
    is_roll = False  # `again` takes it up, by `repeat`
    in_story = True  # False for a prompt: what the player makes of it is the story
    awaits_answer = False  # the story has it only if prose follows
    point_comes_last = False  # in brief, its last line is kept beside its first
    wording_field = ""  # the field that `edit` may reword
    # What `purge` erases, by field name and at any depth: the player's words, and gossip's.
    typed_fields: ClassVar[tuple[str, ...]] = ()
    gossip_fields: ClassVar[tuple[str, ...]] = ()
    feeds_gossip = False  # later tellings grow from its words

    # What it does to the game

    def apply(self, game: Game, entry: "Entry") -> Game:
        return game

    def creates(self) -> Iterable[Ref]:
        return ()

    def needs(self) -> Iterable[Ref]:
        """While this event stands, the one that created any of these can't be undone."""
        return ()

    def quotes(self) -> Iterable[Ref]:
        """Whose words it repeats without resting on them, for `purge` to follow."""
        return ()

    def touches(self, ref: Ref) -> bool:
        return ref in self.needs() or ref in self.creates()

    def opens_scene(self) -> SceneTitle | None:
        return None

    def moves_to(self) -> Ref | None:
        """Where the party is from now on."""
        return None

    def versions(self) -> Iterable[Version]:
        return ()

    def repeat(self, context: RollContext) -> "Event":
        """The same roll, with new dice."""
        raise NotImplementedError

    # How it reads in play

    def tell(self) -> list[Line]:
        """In the journal, with nothing else to go on."""
        raise NotImplementedError

    def tell_without_dice(self) -> list[Line]:
        """For a search: every word of `tell`. Dice are slow to show, and may be left out."""
        return self.tell()

    def answer(self, game: Game) -> list[Line]:
        """To the player who has just made it, with `game` as it now stands."""
        return self.tell()

    def highlights(self, game: Game) -> list[Line]:
        """The lines of its answer that the room should see, even if the whole is too long."""
        return self.answer(game) if self.is_aftermath else []

    def private_answer(self, entry_id: int) -> list[Line]:
        """What only that player is told."""
        return []

    def asked(self) -> str:
        """The player's words that `answer` leaves out, for a room where others talk between."""
        return ""

    def fields(self) -> dict[str, object]:
        """What it adds to a `--json` reply."""
        return {}

    def answer_fields(self, game: Game) -> dict[str, object]:
        """The same, where that depends on the game."""
        return self.fields()

    def tips(self, game: Game) -> Iterable[Tip]:
        return ()

    # How it reads in an export

    def speaker(self) -> str:
        """The character in whose voice it was written, if that is not its maker's own."""
        return ""

    def export_kind(self) -> EventKind:
        return self.kind

    def export_lines(self) -> list[Line]:
        return self.tell()

    def workings(self) -> list[Line]:
        """What is set in small print below those lines."""
        return []

    def story_event(self) -> "Event":
        """The event that stands for it in the story."""
        return self

    def story(self) -> list[Line]:
        """What came true, without how it was rolled."""
        return [told for told in self.tell() if DICE_ROLES.isdisjoint(span.role for span in told)]

    def lonelog(self) -> list[Notation]:
        return meta_notes("note", self.tell()) if self.housekeeping else consequences(self.tell())

    def lonelog_story(self) -> list[Notation]:
        return consequences(self.story())

    # Secrets and second thoughts

    def reveals(self) -> int | None:
        """The id of the entry that it makes public."""
        return None

    def as_seen(self, *, revealed: bool) -> "Event":
        """What a page may show of it."""
        return self

    @property
    def is_sealed(self) -> bool:
        """Whether `as_seen` has left something out."""
        return False

    @property
    def housekeeping(self) -> bool:
        return self.kind is _HOUSEKEEPING

    @property
    def wording(self) -> str:
        return str(getattr(self, self.wording_field))

    def reworded(self, text: str) -> Self:
        return structs.replace(self, **{self.wording_field: text})


class Entry(Record, frozen=True):
    """One recorded command, with any events that prepare its way and any that it sets off."""

    id: int
    time: int
    actor: Actor
    events: tuple[Event, ...]
    source: bytes | None = None  # a digest of the chat message's id, so that none plays twice
    visit: int = 0  # see Author

    def is_possible(self) -> bool:
        return bool(self.events) and self.time >= 0

    @property
    def author(self) -> Author:
        return Author(self.actor.id, self.visit)

    @property
    def event(self) -> Event:
        """The point of the command: the last event that is no aftermath."""
        last = self.events[-1]
        if not last.is_aftermath:
            return last
        return next((one for one in reversed(self.events) if not one.is_aftermath), last)

    @property
    def gist(self) -> str:
        return shorten(plain(self.event.tell()[0]), 100)

    def tell(self) -> list[Line]:
        lines = []
        for event in self.events:
            lines += event.tell()
        return lines
