"""Rolling on a table, and on the tables that its row calls."""

from bisect import bisect_left
from functools import cached_property

from talemill_core.dice.rolling import Roller
from talemill_core.kernel.record import Record
from talemill_core.kernel.table import CALL, Library
from talemill_core.tables.names import MAX_DEPTH, MAX_TEXT, name_key
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote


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
        (roll,) = self.roller.roll(table.dice).totals
        row = table.rows[bisect_left(table.rows, roll, key=lambda row: row.high)]
        result = ""
        for index, piece in enumerate(CALL.split(row.text)):
            if index % 2:
                result += self.draw(self.names.get(name_key(piece), piece), depth + 1).result
            else:
                result += self.roller.expand(piece)[0]
            if len(result) > MAX_TEXT:
                raise Refusal(f"The result of {quote(name)} runs past {MAX_TEXT:,} characters.")
        return Draw(table.name, table.dice, roll, result)
