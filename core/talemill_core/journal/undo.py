"""Taking a move back, putting it back, and making it again."""

from talemill_core.command import Command, Outcome, Turn
from talemill_core.errors import Refusal
from talemill_core.group.secrets import Revealed
from talemill_core.ledger import UNDO_DEPTH, Redone, Undone
from talemill_core.phrasing import whole_number


@Command(
    "undo",
    "[ID]",
    "Take back the latest entry; it stays in the log, struck out",
    ("undo",),
    detail=f"It reaches {UNDO_DEPTH} entries back, across restarts. In chat the entry must be your "
    "own, unless you are an organiser. Other people's recorded posts are passed over; an id takes "
    "back one post.",
)
def undo(turn: Turn, rest: str) -> Undone:
    me = turn.seat.actor.id
    standing = [step.entry for step in reversed(turn.ledger.steps)]
    latest = next((one for one in standing if not one.event.table_talk or one.actor.id == me), None)
    entry = latest
    if latest and not rest and isinstance(next(turn.archive.backward()).event, Revealed):
        raise Refusal(f"A reveal can't be undone. For the move before it: `undo {latest.id}`")
    if rest:
        wanted = whole_number(rest)
        entry = next((one for one in standing if one.id == wanted), None)
        if entry is None or not (entry is latest or entry.event.table_talk):
            raise Refusal("Moves are taken back one at a time, the latest first: just say `undo`.")
    if entry is None:
        raise Refusal(f"There is nothing left to undo: it reaches {UNDO_DEPTH} entries back.")
    if entry.actor.id != me:
        turn.seat.require_organiser(f"undo #{entry.id}, which {entry.actor.label} made")
    return Undone(entry.id, entry.gist)


@Command("redo", "", "Put back what was last undone, with the same dice", ("redo",))
def redo(turn: Turn, _: str) -> Redone:
    if not turn.ledger.withdrawn:
        raise Refusal("There is nothing to redo: it works only straight after an `undo`.")
    entry, undone_by = turn.ledger.withdrawn[-1]
    if undone_by != turn.seat.actor.id:
        turn.seat.require_organiser("redo what someone else undid")
    return Redone(entry.id, entry.gist)


@Command("again", "", "Repeat your last roll or question, with new dice", ("again",))
def again(turn: Turn, _: str) -> Outcome:
    presence = turn.ledger.people.get(turn.seat.actor.id)
    if presence is None or presence.again is None:
        raise Refusal("You have made no roll or question to repeat.")
    if not (request := turn.grammar.recognise(presence.again)):
        raise Refusal("Your last roll was a secret one. Type it out to make it again.")
    return request.decide(turn)
