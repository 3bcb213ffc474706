"""How clocks are shown, and what scenes do to them."""

from collections.abc import Iterator

from talemill_core.features.clocks import commands
from talemill_core.features.clocks.events import (
    ClockAdded,
    ClockDue,
    ClockRan,
    ClockRemoved,
    ClockSet,
    ClockTicked,
    show_clock,
)
from talemill_core.kernel.appendix import Listing, Register, Section, Timeline
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event, EventKind
from talemill_core.kernel.feature import Feature, Summary
from talemill_core.kernel.game import Game
from talemill_core.text.reply import plain, prose
from talemill_core.text.strings import shorten

_SHOWN = 5


def _summary(game: Game, now: int) -> Summary:
    fullest = sorted(
        game.clocks.values(),
        key=lambda one: (one.filled == one.size and not one.is_due, one.size - one.filled),
    )
    lines = list(map(commands.describe, fullest[:_SHOWN]))
    if len(fullest) > _SHOWN:
        lines.append(prose(f"And {len(fullest) - _SHOWN} more: `clocks`"))
    toolbar = [f"{shorten(one.name, 14)} {one.filled}/{one.size}" for one in fullest[:2]]
    return Summary(lines, commands.fields(game), reminders=lines[:2], toolbar=toolbar)


def _aftermath(context: Context, event: Event) -> Iterator[Event]:
    for one in context.game.clocks.values():
        if event.kind is EventKind.ENDING and one.is_automatic and one.filled < one.size:
            yield ClockRan(one.key, one.name, one.filled + 1, one.size, one.outcome)
        elif event.kind is EventKind.OPENING and one.is_due:
            yield ClockDue(one.key, one.name, one.outcome)


def _appendix(game: Game, timeline: Timeline) -> Iterator[Section]:
    listings = [
        Listing(
            one.name,
            one.filled < one.size,
            plain(show_clock("", one.filled, one.size)).strip(),
            note=one.outcome,
        )
        for one in game.clocks.values()
    ]
    yield Register("Clocks", {"As they stand": listings}, in_story=False)


CLOCKS = Feature(
    area="Tracks and clocks",
    commands=(commands.add, commands.tick, commands.auto, commands.remove, commands.list_clocks),
    events=(ClockAdded, ClockTicked, ClockRan, ClockDue, ClockSet, ClockRemoved),
    summary=_summary,
    recap_order=5,
    appendix=_appendix,
    aftermath=_aftermath,
)
