"""The way from a request to an entry and its reply. Whoever calls this keeps the entry safe."""

from msgspec.structs import replace

from talemill_core.command import Access, Seat, Turn
from talemill_core.errors import Refusal
from talemill_core.event import Actor, Entry, Event
from talemill_core.game import Game
from talemill_core.grammar import Request
from talemill_core.reply import Reply, Role, line


def decide(request: Request, turn: Turn, source: bytes | None = None) -> Reply | Entry:
    """A look's reply, or the entry that a move would add. Nothing is changed."""
    _permit(request, turn.seat, turn.game)
    outcome = request.decide(turn)
    if isinstance(outcome, Reply):
        return outcome
    events = (outcome,) if isinstance(outcome, Event) else tuple(outcome)
    actor = in_character(turn.seat.actor, turn.game)
    return Entry(turn.ledger.last_id + 1, turn.now, actor, events, source, turn.seat.author.visit)


def in_character(actor: Actor, game: Game) -> Actor:
    key = game.group.characters.get(actor.id)
    return replace(actor, character=game.cast[key].name) if key else actor


def answer(entry: Entry, game: Game) -> Reply:
    """The reply to a recorded command. The id stands on the first line of its main event."""
    *preparations, event = entry.events
    first, *others = event.answer(game)
    lines = [told for preparation in preparations for told in preparation.answer(game)]
    lines += [line(*first, Role.FAINT(f"  #{entry.id}")), *others]
    return Reply(lines, {"id": entry.id} | event.fields())


def _permit(request: Request, seat: Seat, game: Game) -> None:
    access = request.command.access
    if access is Access.ORGANISE:
        seat.require_organiser(f"use `{request.command.words}`")
    elif access is Access.PLAY and not seat.may_play(game):
        raise Refusal("Only the `players` can do that, but you are welcome to look.")
