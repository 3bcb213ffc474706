"""The way from a request to an entry and its reply. Whoever calls this keeps the entry safe."""

from collections.abc import Iterable

from msgspec.structs import replace

from talemill_core.kernel.command import Access, Request
from talemill_core.kernel.context import Caller, Context, Venue
from talemill_core.kernel.event import Actor, Entry, Event, EventKind
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import shorten


def decide(
    request: Request, context: Context, features: Iterable[Feature], source: bytes | None = None
) -> Reply | Entry:
    """A look's reply, or the entry that a move would add. Nothing is changed."""
    _permit(request, context.caller, context.game)
    outcome = request.decide(context)
    if isinstance(outcome, Reply):
        return outcome
    actor = in_character(context.caller.actor, context.game)
    entry = Entry(
        context.ledger.last_id + 1, context.now, actor, (), source, context.caller.author.visit
    )
    events: list[Event] = []
    for event in (outcome,) if isinstance(outcome, Event) else outcome:
        events.append(event)
        if event.kind in (EventKind.OPENING, EventKind.ENDING):
            context = _after(context, events[-1:], entry)
            aftermath = [one for feature in features for one in feature.aftermath(context, event)]
            context, events = _after(context, aftermath, entry), events + aftermath
    return replace(entry, events=tuple(events))


def _after(context: Context, events: Iterable[Event], entry: Entry) -> Context:
    game = context.game
    for event in events:
        game = event.apply(game, entry)
    return replace(context, pending=game)


def in_character(actor: Actor, game: Game) -> Actor:
    key = game.group.characters.get(actor.id)
    actor = actor if actor.id else replace(actor, name=game.group.terminal_name)
    return replace(actor, character=game.cast[key].name) if key else actor


def answer(entry: Entry, game: Game, venue: Venue) -> Reply:
    """The reply to a recorded command. The id stands on the first line of its main event."""
    lines: list[Line] = []
    fields = {"id": entry.id} | entry.event.answer_fields(game)
    tips = {}
    point: Line = ()
    for event in entry.events:
        told = event.answer(game)
        if event is entry.event:
            # In a room, others talk between a question and its answer.
            asked = event.asked() if venue is Venue.CHAT else ""
            echo = Role.FAINT(f"  “{shorten(asked, 50)}”") if asked else ""
            told = [told[0] + line(Role.FAINT(f"  #{entry.id}"), echo), *told[1:]]
            point = told[0]
        elif event.is_aftermath:
            fields |= event.fields()
        lines += told
        for tip in event.tips(game):
            if game.first_met.get(tip.topic) == entry.id and (
                tip.in_chat or venue is Venue.TERMINAL
            ):
                tips[tip.topic] = prose(tip.text, Role.FAINT)
    if venue is Venue.TERMINAL:  # where nobody else is looking
        lines += entry.event.private_answer(entry.id)
    weightiest = sorted(entry.events, key=lambda event: event.importance)
    highlights = [told for event in weightiest for told in event.highlights(game)]
    return Reply([*lines, *tips.values()], fields, [point, *highlights] if highlights else ())


def _permit(request: Request, caller: Caller, game: Game) -> None:
    access = request.command.access
    if access is Access.ORGANISE:
        caller.require_organiser(f"use `{request.command.words}`")
    elif access is Access.PLAY and not caller.may_play(game):
        raise Refusal("Only the `players` can do that, but you are welcome to look.")
