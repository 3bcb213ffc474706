"""A table to roll on, and the library that holds the player's."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from talemill_core.text.patterns import Regex
from talemill_core.text.strings import counted

# A call such as `{weather}` or, if no table has that name, a choice such as `{red|blue}`.
CALL = Regex(r"\{([^{}]*[^{}\s])\s*\}")


class Row(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    low: int
    high: int
    text: str
    again: int = 0  # how many more rolls on this table it stands for: 2 for “Roll twice”
    distinct: bool = False  # whether those must land on different rows

    @property
    def rolls(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


class Table(Struct, frozen=True, omit_defaults=True):
    """The rows are in order and never overlap. A total that no row has is rolled again."""

    name: str
    dice: str
    rows: tuple[Row, ...]
    keys: tuple[str, ...] = ()  # the ids by which files of its own format link to it

    def describe(self) -> str:
        return f"{self.dice}, {counted(len(self.rows), 'row')}"

    def calls(self) -> Iterator[tuple[Row, str]]:
        """Each `{name}`, with the row that it stands in."""
        for row in self.rows:
            if "{" in row.text:
                yield from ((row, name) for name in CALL.findall(row.text))


class Library(Protocol):
    def names(self) -> Sequence[str]: ...

    def get(self, name: str) -> Table:
        """The table with exactly this name, one of `names()`."""
