"""Rolling on a table, and on the tables that its row calls."""

from bisect import bisect_left
from functools import cached_property

from talemill_core.dice.expression import plain_die
from talemill_core.dice.rolling import Roller
from talemill_core.kernel.record import Record
from talemill_core.kernel.table import CALL, Library, Row, Table
from talemill_core.tables.names import MAX_DEPTH, MAX_TEXT, name_key
from talemill_core.tables.roll_again import is_only_instruction
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote

_TRIES_FOR_A_NEW_ROW = 20


class Draw(Record, frozen=True):
    table: str
    notation: str
    roll: int
    result: str


def draw(library: Library, name: str, roller: Roller) -> Draw:
    """`name` is one of the library's names, exactly."""
    return _Drawing(library, roller).draw(name, depth=1)


class _Drawing:
    def __init__(self, library: Library, roller: Roller) -> None:
        self.library = library
        self.roller = roller

    @cached_property
    def names(self) -> dict[str, str]:
        return {name_key(name): name for name in self.library.names()}

    def draw(self, name: str, depth: int) -> Draw:
        if depth > MAX_DEPTH:
            raise Refusal(f"Tables call tables more than {MAX_DEPTH} deep, down to {quote(name)}.")
        table = self.library.get(name)
        roll, row = self._land(table)
        result = self._filled(table, row.text, depth)
        if row.again:
            more = "; ".join(self._filled(table, one.text, depth) for one in self._more(table, row))
            result = more if is_only_instruction(row.text) else f"{result.rstrip('.:')}: {more}"
        return Draw(table.name, table.dice, roll, _within_limit(table, result))

    def _land(self, table: Table) -> tuple[int, Row]:
        """Like every loop here, this ends at the latest when the command's dice run out."""
        while True:
            (roll,) = self.roller.roll(table.dice).totals
            index = bisect_left(table.rows, roll, key=lambda row: row.high)
            if index < len(table.rows) and table.rows[index].low <= roll:
                return roll, table.rows[index]

    def _more(self, table: Table, asking: Row) -> list[Row]:
        """The rows for “Roll twice”, none of which asks for more."""
        rows: list[Row] = []
        tries = _TRIES_FOR_A_NEW_ROW if asking.distinct else 0
        while len(rows) < asking.again:
            _, row = self._land(table)
            if row in rows and tries:
                tries -= 1
            elif not row.again:
                rows.append(row)
        return rows

    def _filled(self, table: Table, text: str, depth: int) -> str:
        result = ""
        for index, piece in enumerate(CALL.split(text)):
            result += self._braces(piece, depth) if index % 2 else self.roller.expand(piece)[0]
            _within_limit(table, result)
        return result

    def _braces(self, inside: str, depth: int) -> str:
        name = self.names.get(name_key(inside))
        if name or "|" not in inside:
            return self.draw(name or inside, depth + 1).result
        options = inside.split("|")
        (roll,) = self.roller.roll(f"d{plain_die(len(options))}").totals
        return self.roller.expand(options[roll - 1])[0]


def _within_limit(table: Table, result: str) -> str:
    if len(result) > MAX_TEXT:
        raise Refusal(f"The result of {quote(table.name)} runs past {MAX_TEXT:,} characters.")
    return result
