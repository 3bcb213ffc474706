"""Making, ticking and removing clocks."""

from collections.abc import Iterator

from talemill_core.features.clocks.events import (
    MAX_SEGMENTS,
    ClockAdded,
    ClockRemoved,
    ClockSet,
    ClockTicked,
    show_clock,
)
from talemill_core.kernel.arguments import PROSE, Argument, ArgumentKind, Choice, switch
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import CompletionContext, Context
from talemill_core.kernel.game import Clock, Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, around_colon, pick, unquoted, whole_number
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import MAX_NAME, fold, quote, within

MAX_CLOCKS = 30
_SIZE = Regex(r"(.*?) ?\(?(?:([0-9]{1,9})/)?(?<![0-9])([0-9]{1,9})(?: segments?)?\)?")


def _by_name(game: Game) -> dict[str, Clock]:
    return {clock.name: clock for clock in game.clocks.values()}


def _complete(context: CompletionContext) -> Iterator[Choice]:
    return (Choice(one.name, f"{one.filled}/{one.size}") for one in context.game.clocks.values())


def _find(context: Context, wanted: str) -> Clock:
    clocks = _by_name(context.game)
    return (
        next(iter(clocks.values()))
        if len(clocks) == 1 and not wanted
        else pick(wanted, clocks, "clock")
    )


_CLOCK = Argument("CLOCK", ArgumentKind.NAME, read=_find, choices=_complete)


def _split_title(game: Game, rest: str) -> tuple[str, str]:
    """`Siege 4: the walls fall`, or `Siege: 4`."""
    title, outcome = around_colon(after_colon(rest))
    size, later = around_colon(outcome)
    return (f"{title} {size}", later) if size.isdigit() else (title, outcome)


@Command(
    "clock add",
    (
        Argument("NAME SEGMENTS", ArgumentKind.NEW_NAME, _split_title),
        PROSE.but(label="WHAT HAPPENS", optional=True, after_colon=True),
    ),
    "Start a clock",
    ("clock add Dawn 8", "clock add Siege 4: the walls fall"),
    detail="When it is full it says what happens, and the next scene reminds you.",
    aliases=("add clock", "new clock", "clock new"),
)
def add(context: Context, title: str, outcome: str) -> ClockAdded:
    game, given = context.game, _SIZE.fullmatch(within(title, MAX_NAME, "A clock's name"))
    name, filled, size = (
        (unquoted(given[1]), int(given[2] or 0), int(given[3])) if given else ("", 0, 0)
    )
    if not name or not 0 <= filled < size <= MAX_SEGMENTS:
        raise Refusal(
            f"Give a name and 1 to {MAX_SEGMENTS} segments: `clock add Siege 4: the walls fall`"
        )
    if fold(name) in map(fold, _by_name(game)):
        raise Refusal(f"There is a clock {quote(name)} already. `clock remove` puts it away.")
    if len(game.clocks) >= MAX_CLOCKS:
        raise Refusal(f"A campaign can run {MAX_CLOCKS} clocks. Make room: `clock remove NAME`")
    key = context.ledger.last_id + 1  # no clock has had it, not even a removed or secret one
    return ClockAdded(key, name, size, within(outcome, MAX_NAME, "What happens"), filled)


def _split_ticks(game: Game, rest: str) -> tuple[str, str]:
    rest = after_colon(rest)
    name, _, count = rest.rpartition(" ")
    if whole_number(count) is None:
        count, _, name = rest.partition(" ")
    is_count = whole_number(count) is not None and fold(rest) not in map(fold, _by_name(game))
    return (name, count) if is_count else (rest, "")


@Command(
    "tick",
    (_CLOCK.but(split=_split_ticks), Argument("SEGMENTS", ArgumentKind.WORD, optional=True)),
    "Fill a segment of a clock, or several, or take some back",
    ("tick moon", "tick moon 2"),
    aliases=("clock tick",),
)
def tick(context: Context, clock: Clock, count: str) -> ClockTicked:
    filled = max(0, min(clock.size, clock.filled + ((whole_number(count) or 0) if count else 1)))
    if filled == clock.filled:
        cure = " `tick NAME -1` takes a segment back." if filled == clock.size else ""
        raise Refusal(f"{quote(clock.name)} stays at {filled}/{clock.size}.{cure}")
    return ClockTicked(clock.key, clock.name, filled, clock.size, clock.outcome)


def _split_switch(game: Game, rest: str) -> tuple[str, str]:
    name, _, last = after_colon(rest).rpartition(" ")
    return (name, last) if fold(last) in ("on", "off") else (rest, "")


@Command(
    "clock auto",
    (_CLOCK.but(split=_split_switch), switch("clock auto moon off").but(optional=True)),
    "Have a clock tick as each scene ends",
    ("clock auto moon", "clock auto moon off"),
)
def auto(context: Context, clock: Clock, is_on: bool | None) -> ClockSet:
    return ClockSet(clock.key, clock.name, is_on is not False)


@Command(
    "clock remove", (_CLOCK,), "Put a clock away", ("clock remove moon",), aliases=("clock delete",)
)
def remove(context: Context, clock: Clock) -> ClockRemoved:
    return ClockRemoved(clock.key, clock.name)


def describe(clock: Clock) -> Line:
    outcome = line(": ", Role.TEXT(clock.outcome)) if clock.outcome else ()
    return line(
        *show_clock(clock.name, clock.filled, clock.size),
        Role.FAINT(" (auto)" * clock.is_automatic),
        *outcome,
    )


@Command("clocks", (), "List the clocks", ("clocks",), aliases=("clock list",), access=Access.LOOK)
def list_clocks(context: Context) -> Reply:
    lines = list(map(describe, context.game.clocks.values()))
    return Reply(
        lines or [prose("No clock is running: `clock add Siege 4: the walls fall`")],
        fields(context.game),
    )


def fields(game: Game) -> dict[str, object]:
    return {
        "clocks": [
            {"name": one.name, "filled": one.filled, "size": one.size}
            for one in game.clocks.values()
        ]
    }
