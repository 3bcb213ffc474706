"""Following a chat message that was edited or deleted after it entered the journal."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from talemill_core.dice.rolling import Roller
from talemill_core.features.group.recording import Posted, PostEdited, story_in
from talemill_core.features.journal.editing import reworded
from talemill_core.features.journal.notes import Noted
from talemill_core.features.journal.purge import has_words
from talemill_core.kernel.command import Access, Command, Outcome, Request
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event
from talemill_core.kernel.journal_events import Purged, is_purged
from talemill_core.kernel.pages import page_of
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Reply
from talemill_core.text.strings import MAX_LINE, within

_NOTHING = Reply([])
_TOTALS = re.compile(r"-?[0-9]+")


class Rewrite(NamedTuple):
    """A message that has been edited."""

    entries: Sequence[Entry]  # all that it became
    posts: Sequence[str]  # each stretch of prose that it has now
    commands: Sequence[Request]  # and what it would play now


def deletion(entry: Entry) -> Request:
    """The request that purges one of the entries of a deleted message."""

    def follow(context: Context) -> Outcome:
        caller = context.caller
        moderates = caller.organiser and entry.actor.place == caller.actor.place
        may_purge = moderates or caller.is_author(entry.author)
        return Purged(entry.id) if may_purge and has_words(entry) else _NOTHING

    return Request(Command("deletion", (), "Follow a deletion", access=Access.OWN, run=follow), "")


def revision(rewrite: Rewrite, entry: Entry) -> Request:
    """The request that rewords one of the entries of an edited message."""

    def follow(context: Context) -> Outcome:
        event = entry.event
        if not (event.wording_field and context.caller.is_author(entry.author)):
            return _NOTHING
        changes = _changes(context, rewrite, event)
        # An edit elsewhere in the message must not bring purged words back.
        if entry.id not in changes or is_purged(event.wording):
            return _NOTHING
        draft = changes[entry.id]
        if draft is None and isinstance(event, Posted):
            return Purged(entry.id)
        if draft is None or _has_dice(draft) or _has_dice(event):
            raise Refusal(
                f"#{entry.id} keeps its words, as an edit plays and rolls nothing. "
                f"Say `edit {entry.id}: TEXT` or `purge {entry.id}`."
            )
        if isinstance(event, Posted):
            return PostEdited(entry.id, draft.wording)
        return reworded(context, entry, draft.wording)

    return Request(Command("revision", (), "Follow an edit", access=Access.OWN, run=follow), "")


def _changes(context: Context, rewrite: Rewrite, like: Event) -> dict[int, Event | None]:
    """Of the entries of one sort, those whose words have changed, each with what took its place."""
    sort = Posted if isinstance(like, Posted) else type(like)
    entries = [entry for entry in rewrite.entries if _is_of(entry.event, sort)]
    if sort is Posted:
        drafts = list(_posts(rewrite.posts, len(entries)))
    else:
        drafts = [one for one in _moves(context, rewrite.commands) if _is_of(one, sort)]
    changed = []
    for entry in entries:
        words = _words(page_of(context.archive, entry.id).entry.event)
        if (same := next((one for one in drafts if _words(one) == words), None)) is None:
            changed.append(entry.id)
        else:
            drafts.remove(same)
    remaining = iter(drafts)
    return {entry_id: next(remaining, None) for entry_id in changed}


def _posts(texts: Sequence[str], most: int) -> Iterator[Event]:
    """An edit makes no new entry, so any further prose joins the last."""
    for text in [*texts[: most - 1], "\n".join(texts[most - 1 :])]:
        if story := within(story_in(text), MAX_LINE, "A recorded post"):
            yield Posted(*Roller(Random()).expand(story))


def _moves(context: Context, commands: Sequence[Request]) -> Iterator[Event]:
    """What the new lines would have made. Their dice are thrown away."""
    for request in commands:
        if request.command.run and request.command.takes_prose:
            with suppress(Refusal):
                outcome = request.decide(replace(context, dice=Random()))
                event = outcome[-1] if isinstance(outcome, list) else outcome
                if isinstance(event, Event):
                    yield event


def _is_of(event: Event, sort: type[Event]) -> bool:
    """A post is one sort with or without dice, but a note's subclasses are other commands."""
    return isinstance(event, Posted) if sort is Posted else type(event) is sort


def _has_dice(event: Event) -> bool:
    return isinstance(event, Noted) and bool(event.throws)


def _words(event: Event) -> str:
    """Less the totals of any dice, which a draft has rolled anew."""
    return _TOTALS.sub("", event.wording) if _has_dice(event) else event.wording
