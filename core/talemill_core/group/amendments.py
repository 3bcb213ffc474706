"""Following a chat message that was edited or deleted after it entered the journal."""

from random import Random

from msgspec.structs import replace

from talemill_core.command import Access, Command, Outcome, Turn
from talemill_core.dice.rolling import Roller
from talemill_core.errors import Refusal
from talemill_core.event import Entry, Event
from talemill_core.grammar import Request
from talemill_core.group.recording import PostEdited, story_in
from talemill_core.journal.editing import reworded
from talemill_core.journal.notes import Noted
from talemill_core.journal.pages import page_of
from talemill_core.journal.purge import has_words
from talemill_core.journal_events import Purged
from talemill_core.reply import Reply
from talemill_core.text import MAX_LINE, within

_NOTHING = Reply([])


def deletion(source: bytes) -> Request:
    """The request that purges what the message became, if anything."""

    def follow(turn: Turn, _: str) -> Outcome:
        entry, seat = turn.archive.played_from(source), turn.seat
        if entry is None or not has_words(entry):
            return _NOTHING
        moderates = seat.organiser and entry.actor.place == seat.actor.place
        return Purged(entry.id) if moderates or seat.is_author(entry.author) else _NOTHING

    return Request(Command("deletion", "", "Follow a deletion", access=Access.OWN, run=follow), "")


def revision(source: bytes, text: str, command: Request | None) -> Request:
    """The request that rewords it. `command` is what the new text would play."""

    def follow(turn: Turn, _: str) -> Outcome:
        entry = turn.archive.played_from(source)
        if not (entry and entry.event.wording_field and turn.seat.is_author(entry.author)):
            return _NOTHING
        is_post = entry.event.table_talk
        wording = story_in(text) if is_post else _wording(turn, entry, command)
        if wording == page_of(turn.archive, entry.id).entry.event.wording:
            return _NOTHING
        if not wording:
            return Purged(entry.id)
        if is_post:
            return PostEdited(entry.id, within(wording, MAX_LINE, "A recorded post"))
        return reworded(turn, entry, wording)

    return Request(Command("revision", "", "Follow an edit", access=Access.OWN, run=follow), "")


def _wording(turn: Turn, entry: Entry, command: Request | None) -> str:
    """The words that the new line would have had. Its dice are thrown away."""
    if command and command.command.run and command.command.takes_prose:
        dice = Random()
        outcome = command.decide(replace(turn, dice=dice, roller=Roller(dice)))
        event = outcome[-1] if isinstance(outcome, list) else outcome
        has_dice = isinstance(event, Noted) and event.throws
        if isinstance(event, Event) and type(event) is type(entry.event) and not has_dice:
            return event.wording
    raise Refusal(
        f"#{entry.id} keeps its words, as an edit plays and rolls nothing. "
        f"Say `edit {entry.id}: TEXT` or `purge {entry.id}`."
    )
