"""Taking a move back, putting it back, and making it again."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from talemill_core.features.people import PEOPLE, find_people, known_people
from talemill_core.kernel.arguments import THE_LATEST, Argument, ArgumentKind, entry_id
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event, Ref
from talemill_core.kernel.game import Game, Person
from talemill_core.kernel.journal_events import AllRedone, AllUndone, Lost, Redone, Reversal, Undone
from talemill_core.kernel.ledger import UNDO_DEPTH
from talemill_core.kernel.pages import newest_first, page_of
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import fold, quote

_FROM = Regex(r"(?i)(?: |^)from #?([0-9]{1,12})$")


def _split_id(game: Game, rest: str) -> tuple[str, str]:
    text = after_colon(rest)
    return "" if fold(text) in THE_LATEST else text, ""


@Command(
    "undo",
    (entry_id("undo 12").but(split=_split_id, optional=True),),
    "Take back the latest entry; it stays in the log, struck out",
    ("undo", "undo 14"),
    detail="With an id, it takes back that entry, however old, unless a later one rests on it. In "
    f"chat that is for organisers: a player takes back their own latest moves, up to {UNDO_DEPTH}, "
    "until someone else moves, or one of their own posts. Other people's posts are passed over.",
)
def undo(context: Context, named: Entry | None) -> Undone:
    caller = context.caller
    entry = named or _latest(context)
    is_anothers = not (caller.organiser or caller.is_author(entry.author))
    if not named and is_anothers and (own := context.latest_own()):
        raise _overtaken(own, entry)
    caller.require_author(entry.author, f"undo #{entry.id}, which {entry.actor.label} made")
    if not entry.event.undoable:
        cure = " `redo` reverses an undo." if isinstance(entry.event, Reversal) else ""
        raise Refusal(f"#{entry.id} can't be undone.{cure}")
    if named and not caller.organiser:
        is_recent_post = entry.event.table_talk and entry.id >= context.ledger.steps[0].entry.id
        if not is_recent_post and entry.id != (latest := _latest(context, by_id=True)).id:
            is_overtaken = entry.id < latest.id and not caller.is_author(latest.author)
            if is_overtaken and not entry.event.table_talk:
                raise _overtaken(entry, latest)
            caller.require_organiser("undo an older entry. For your latest, just say `undo`")
    for found, later in _with_dependants(context, entry.id, lambda one: one.id == entry.id):
        if later:
            raise Refusal(
                f"#{later.id} rests on #{entry.id}, so that would have to go first: "
                + quote(later.gist)
            )
        return Undone(found.id, found.gist)
    raise Refusal(f"#{entry.id} is undone already.")


def _overtaken(own: Entry, later: Entry) -> Refusal:
    """A move that others have built on is no longer its maker's alone to take back."""
    since = f"{later.actor.label} has moved (#{later.id}) since your #{own.id}"
    if own.event.table_talk:
        return Refusal(f"{since}. To take back that post all the same: `undo {own.id}`")
    return Refusal(
        f"{since}, so only an organiser can take yours back. Ask one for `undo {own.id}`"
    )


def _latest(context: Context, *, by_id: bool = False) -> Entry:
    caller, moves = context.caller, 0
    for page in newest_first(context.archive):
        entry, event = page.entry, page.entry.event
        if event.undoable and page.stands:
            if event.table_talk and not caller.is_author(entry.author):
                continue
            last = next(context.archive.backward())
            is_final = not (last.event.undoable or isinstance(last.event, Reversal | Lost))
            if is_final and caller.is_author(last.author) and not by_id:
                raise Refusal(
                    f"#{last.id} can't be undone. For the move before it: `undo {entry.id}`"
                )
            return entry
        moves += event.undoable and not event.table_talk
        if moves >= UNDO_DEPTH and not caller.organiser:  # any further would cost a replay
            caller.require_organiser(f"undo more than {UNDO_DEPTH} moves back")
    raise Refusal("There is nothing left to undo.")


def _with_dependants(
    context: Context, first_id: int, is_wanted: Callable[[Entry], bool]
) -> Iterator[tuple[Entry, Entry | None]]:
    """The wanted entries that stand, newest first, each with a later one that keeps it standing."""
    needed_by: dict[Ref, Entry] = {}
    for page in takewhile(lambda page: page.entry.id >= first_id, newest_first(context.archive)):
        entry = page.entry
        if not (page.stands and entry.event.undoable):
            continue
        if is_wanted(entry):
            created = (ref for event in entry.events for ref in event.creates())
            later = next((needed_by[ref] for ref in created if ref in needed_by), None)
            yield entry, later
            if later is None:
                continue
        for event in reversed(entry.events):
            for ref in event.creates():
                needed_by.pop(ref, None)
            needed_by.update(dict.fromkeys(event.needs(), entry))


def _split_from(game: Game, rest: str) -> tuple[str, str]:
    since = _FROM.search(rest)
    return (since[1], rest[: since.start()]) if since else ("", rest)


@Command(
    "undo all by",
    (
        PEOPLE.but(label="PLAYER"),
        Argument("from ID", ArgumentKind.WORD, _split_from, optional=True, split_first=True),
    ),
    "Take back one person's entries, and nobody else's",
    ("undo all by bob",),
    detail="One that another's entry rests on is left standing, and named. `redo` restores them.",
    aliases=("undo all",),
    access=Access.ORGANISE,
)
def undo_all(context: Context, name: str, since: str) -> AllUndone:
    first_id = int(since or 1)
    person, *others = find_people(context, name, known_people(context))
    if others:
        raise Refusal("Name one person, as in `undo all by mallory`.")
    visits = _visits(context, person, first_id)

    def is_theirs(entry: Entry) -> bool:
        """Under any nick that they took meanwhile."""
        return entry.actor.id == person.id or entry.visit in visits

    found = [
        (entry.id, later.id if later else 0)
        for entry, later in _with_dependants(context, first_id, is_theirs)
    ][::-1]
    ids = tuple(entry_id for entry_id, later_id in found if not later_id)
    kept = tuple(pair for pair in found if pair[1])
    if not ids:
        why = f": #{kept[0][1]} rests on #{kept[0][0]}" if kept else ""
        raise Refusal(f"Nothing by {quote(person.name)} can be undone{why}.")
    came_back = max(visits.values(), default=0)
    return AllUndone(ids, person.name, kept, came_back if len(visits) > 1 else 0)


def _visits(context: Context, person: Person, first_id: int) -> dict[int, int]:
    """A bare nick's visits, each with the id of its first entry."""
    visits: dict[int, int] = {}
    for entry in context.archive.forward(first_id):
        if entry.actor.id == person.id and entry.visit:
            visits.setdefault(entry.visit, entry.id)
    return visits


@Command("redo", (), "Put back what was last undone, with the same dice", ("redo",))
def redo(context: Context) -> Reversal:
    if not context.ledger.undos:
        raise Refusal("There is nothing to redo: it works only straight after an `undo`.")
    entry = context.ledger.undos[-1]
    context.caller.require_author(entry.author, f"redo what {entry.actor.label} undid")
    if isinstance(undone := entry.event, AllUndone):
        return AllRedone(undone.ids, undone.name)
    assert isinstance(undone, Undone)
    return Redone(undone.target, page_of(context.archive, undone.target).entry.gist)


@Command("again", (), "Repeat your last roll or question, with new dice", ("again",))
def again(context: Context) -> Event:
    activity = context.ledger.people.get(context.caller.actor.id)
    if activity is None or not activity.last_roll:
        raise Refusal("You have made no roll or question to repeat.")
    event = next(context.archive.forward(activity.last_roll)).event
    if event.wording_field:  # it may have been edited since
        event = page_of(context.archive, activity.last_roll).entry.event
    return event.repeat(context)
