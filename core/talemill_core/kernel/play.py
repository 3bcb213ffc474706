"""The way from a request to an entry and its reply. Whoever calls this keeps the entry safe."""

from msgspec.structs import replace

from talemill_core.kernel.command import Access, Request
from talemill_core.kernel.context import Caller, Context, Venue
from talemill_core.kernel.event import Actor, Entry, Event
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Reply, Role, line
from talemill_core.text.strings import shorten


def decide(request: Request, context: Context, source: bytes | None = None) -> Reply | Entry:
    """A look's reply, or the entry that a move would add. Nothing is changed."""
    _permit(request, context.caller, context.game)
    outcome = request.decide(context)
    if isinstance(outcome, Reply):
        return outcome
    events = (outcome,) if isinstance(outcome, Event) else tuple(outcome)
    actor = in_character(context.caller.actor, context.game)
    return Entry(
        context.ledger.last_id + 1, context.now, actor, events, source, context.caller.author.visit
    )


def in_character(actor: Actor, game: Game) -> Actor:
    key = game.group.characters.get(actor.id)
    return replace(actor, character=game.cast[key].name) if key else actor


def answer(entry: Entry, game: Game, venue: Venue) -> Reply:
    """The reply to a recorded command. The id stands on the first line of its main event."""
    *preparations, event = entry.events
    first, *others = event.answer(game)
    lines = [told for preparation in preparations for told in preparation.answer(game)]
    # In a room, others talk between a question and its answer.
    asked = f"  “{shorten(event.asked(), 50)}”" if venue is Venue.CHAT and event.asked() else ""
    lines += [line(*first, Role.FAINT(f"  #{entry.id}"), Role.FAINT(asked)), *others]
    return Reply(lines, {"id": entry.id} | event.fields())


def _permit(request: Request, caller: Caller, game: Game) -> None:
    access = request.command.access
    if access is Access.ORGANISE:
        caller.require_organiser(f"use `{request.command.words}`")
    elif access is Access.PLAY and not caller.may_play(game):
        raise Refusal("Only the `players` can do that, but you are welcome to look.")
