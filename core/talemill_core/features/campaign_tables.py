"""Tables that are made in one line, and kept with the campaign."""

from collections.abc import Sequence
from itertools import groupby

from talemill_core.dice.expression import plain_die
from talemill_core.dice.notation import inline_rolls
from talemill_core.features.inventing.feature import options_in
from talemill_core.kernel.arguments import PROSE, Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.event import Entry, Event, EventKind, Ref, named
from talemill_core.kernel.game import Game
from talemill_core.kernel.table import CALL, Library, Row, Table
from talemill_core.tables.names import name_key, usable_name
from talemill_core.tables.roll_again import rolls_asked
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, pick
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import quote, shorten

MAX_TABLES = 100
MAX_ROWS = 100
_RANGE = Regex(r"([0-9]{1,3})(?:[-–]([0-9]{1,3}))?[.:]? (.+)")
_WEIGHT = Regex(r"(.+) \(?[x×]([1-9][0-9]?)\)?")
_EXAMPLE = "table add fen: leeches, a wisp, fog"


class TableSet(Event, frozen=True, tag="table.set"):
    kind = EventKind.HOUSEKEEPING
    typed_fields = ("name", "rows")
    feeds_gossip = True  # a purge takes what was drawn from it too

    name: str
    rows: tuple[str, ...]  # none, to remove it
    replaces: bool = False

    def apply(self, game: Game, entry: Entry) -> Game:
        tables = game.tables | {self.name: self.rows}
        return game.but(tables={name: rows for name, rows in tables.items() if rows})

    def quotes(self) -> list[Ref]:
        return [named("table", self.name)]

    def tell(self) -> list[Line]:
        if not self.rows:
            return [line("Removed the table ", Role.NAME(self.name), ".")]
        verb = "Replaced the table " if self.replaces else "New table: "
        rows = Role.FAINT(
            f"  d{len(self.rows)}: {shorten(' / '.join(dict.fromkeys(self.rows)), 200)}"
        )
        return [line(verb, Role.NAME(self.name), rows)]


class OwnTables:
    """The campaign's tables, and those of the library that they don't share a name with."""

    def __init__(self, game: Game, library: Library) -> None:
        self._made = game.tables
        self._library = library

    def names(self) -> Sequence[str]:
        hidden = set(map(name_key, self._made))
        imported = self._library.names()
        return [
            *self._made,
            *(name for name in imported if not hidden or name_key(name) not in hidden),
        ]

    def get(self, name: str) -> Table:
        return table_of(name, self._made[name]) if name in self._made else self._library.get(name)


def table_of(name: str, texts: Sequence[str]) -> Table:
    rows: list[Row] = []
    for text, run in groupby(texts):
        low = rows[-1].high + 1 if rows else 1
        rows.append(Row(low, low + len(list(run)) - 1, text, rolls_asked(text)))
    return Table(name, f"d{plain_die(len(texts))}", tuple(rows))


def _one_for_each_roll(items: Sequence[str]) -> tuple[str, ...]:
    """`1-3 leeches, 4 fog` and `leeches x3, fog` both give three of leeches and one of fog."""
    ranges = [_RANGE.fullmatch(item) for item in items]
    rows: list[str] = []
    if all(ranges) and any(found and found[2] for found in ranges):
        for low, high, text in (found.groups() for found in ranges if found):
            if int(low) != len(rows) + 1 or int(high or low) < int(low):
                raise Refusal(
                    "Rolls must run from 1 with no gap, as in `1-3 leeches, 4 fog`. "
                    "For a number in a result, write [[d3]]."
                )
            rows += [text] * (int(high or low) - len(rows))
    else:
        for item in items:
            weighted = _WEIGHT.fullmatch(item)
            rows += [weighted[1]] * int(weighted[2]) if weighted else [item]
    if len(rows) > MAX_ROWS:
        raise Refusal(f"A table made in one line goes up to a d{MAX_ROWS}.")
    return tuple(rows)


def _split_name(game: Game, rest: str) -> tuple[str, str]:
    name, _, rows = after_colon(rest).partition(":")
    return name.strip(), rows


@Command(
    "table add",
    (
        Argument("NAME", ArgumentKind.NEW_NAME, _split_name),
        PROSE.but(label="ROW, ROW ...", after_colon=True),
    ),
    "Make a table in one line, and keep it with the campaign",
    (_EXAMPLE,),
    detail="A row may hold dice, as in [[d6]] wolves, or call another table, as in {loot}. If "
    "rows have commas of their own, put semicolons between them.",
)
def add_table(context: Context, title: str, text: str) -> TableSet:
    made = {name_key(name): name for name in context.game.tables}
    name = made.get(name_key(usable_name(title)), usable_name(title))
    if name not in made.values() and len(made) >= MAX_TABLES:
        raise Refusal(f"A campaign can have {MAX_TABLES} tables. Make room: `table remove NAME`")
    if name in made.values() and not text.endswith(" --force"):
        raise Refusal(f"There is a table {quote(name)}. To replace it, end the line with --force.")
    rows = _one_for_each_roll(options_in(text.removesuffix(" --force"), MAX_ROWS, _EXAMPLE))
    others = set(map(name_key, OwnTables(context.game, context.library).names())) - {name_key(name)}
    for row in rows:
        list(inline_rolls(row))  # bad dice are refused now, and not when the row comes up
        for called in CALL.findall(row):
            if "|" not in called and name_key(called) not in others:
                raise Refusal(
                    f"No other table of yours is called {quote(called)}. A choice is {{red|blue}}."
                )
    if all(map(rolls_asked, rows)):
        raise Refusal("Every row asks for another roll, so the table would never end.")
    return TableSet(name, rows, replaces=name in made.values())


# A room can't change the library. The terminal's row can, and calls this for the campaign's own.
@Command(
    "table remove",
    (
        Argument(
            "NAME", ArgumentKind.NAME, choices=lambda context: map(Choice, context.game.tables)
        ),
    ),
    "Remove a table that was made with `table add`",
    ("table remove weather",),
    only_in=Venue.CHAT,
)
def remove_table(context: Context, wanted: str) -> TableSet:
    return TableSet(
        pick(wanted, {name: name for name in context.game.tables}, "table of this campaign's own"),
        (),
    )
