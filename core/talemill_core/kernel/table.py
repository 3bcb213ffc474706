"""A table to roll on, and the library that holds the player's."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from talemill_core.text.strings import counted

CALL = re.compile(r"\{([^{}]*[^{}\s])\s*\}")


class Row(Struct, frozen=True, array_like=True, gc=False):
    low: int
    high: int
    text: str

    @property
    def rolls(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


class Table(Struct, frozen=True):
    """The rows are in order, and whatever the dice show, exactly one row has it."""

    name: str
    dice: str
    rows: tuple[Row, ...]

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
