"""Following a chat message that was edited or deleted after it entered the journal."""

from random import Random

from msgspec.structs import replace

from talemill_core.features.group.recording import PostEdited, story_in
from talemill_core.features.journal.editing import reworded
from talemill_core.features.journal.notes import Noted
from talemill_core.features.journal.purge import has_words
from talemill_core.kernel.command import Access, Command, Outcome, Request
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event, EventKind
from talemill_core.kernel.journal_events import Purged
from talemill_core.kernel.pages import page_of
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Reply
from talemill_core.text.strings import MAX_LINE, within

_NOTHING = Reply([])


def deletion(source: bytes) -> Request:
    """The request that purges what the message became, if anything."""

    def follow(context: Context) -> Outcome:
        entry, caller = context.archive.played_from(source), context.caller
        if entry is None or not has_words(entry):
            return _NOTHING
        moderates = caller.organiser and entry.actor.place == caller.actor.place
        return Purged(entry.id) if moderates or caller.is_author(entry.author) else _NOTHING

    return Request(Command("deletion", (), "Follow a deletion", access=Access.OWN, run=follow), "")


def revision(source: bytes, text: str, command: Request | None) -> Request:
    """The request that rewords it. `command` is what the new text would play."""

    def follow(context: Context) -> Outcome:
        entry = context.archive.played_from(source)
        if not (entry and entry.event.wording_field and context.caller.is_author(entry.author)):
            return _NOTHING
        is_post = entry.event.table_talk
        wording = story_in(text) if is_post else _wording(context, entry, command)
        if wording == page_of(context.archive, entry.id).entry.event.wording:
            return _NOTHING
        if not wording:
            return Purged(entry.id)
        if is_post:
            return PostEdited(entry.id, within(wording, MAX_LINE, "A recorded post"))
        return reworded(context, entry, wording)

    return Request(Command("revision", (), "Follow an edit", access=Access.OWN, run=follow), "")


def _wording(context: Context, entry: Entry, command: Request | None) -> str:
    """The words that the new line would have had. Its dice are thrown away."""
    if entry.event.kind is EventKind.POST and entry.event.workings():
        command = None  # its words hold the totals of dice that are not rolled again
    if command and command.command.run and command.command.takes_prose:
        outcome = command.decide(replace(context, dice=Random()))
        event = outcome[-1] if isinstance(outcome, list) else outcome
        has_dice = isinstance(event, Noted) and event.throws
        if isinstance(event, Event) and type(event) is type(entry.event) and not has_dice:
            return event.wording
    raise Refusal(
        f"#{entry.id} keeps its words, as an edit plays and rolls nothing. "
        f"Say `edit {entry.id}: TEXT` or `purge {entry.id}`."
    )
