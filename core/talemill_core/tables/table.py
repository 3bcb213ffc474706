"""A table, the library that holds it, and how a table is named and found."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from talemill_core.errors import Refusal
from talemill_core.text import MAX_LINE, counted, fold, listed, nearest, quote, tidy, typewriter

MAX_TEXT = MAX_LINE  # of a row, and of a result with all its calls filled in
MAX_DEPTH = 30  # of tables that call tables
MAX_TABLE_NAME = 100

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


def usable_name(title: str) -> str:
    """The title as a name that can be typed in every command that takes one."""
    name = tidy(re.sub(r'[,:{}`"]|-{2,}', " ", typewriter(title)))[:MAX_TABLE_NAME].strip()
    # `table Import Goods` would be another command.
    name = re.sub(r"(?i)^(import|remove)(?: |$)(.*)", lambda m: f"{m[1]}_{m[2] or 'table'}", name)
    return name if name.strip("-_ ") else "table"


def name_key(name: str) -> str:
    """The form in which names are compared: `Sea_Weather` is `sea weather`."""
    return " ".join(re.sub(r'[-_,:{}`"]', " ", fold(name)).split())


def find(library: Library, wanted: str) -> str:
    """The name of the one table that `wanted` is all or part of."""
    keys = {name: name_key(name) for name in library.names()}
    if not keys:
        raise Refusal("There are no tables yet. In the terminal, `table import PATH` adds some.")
    part = name_key(wanted)
    if not part:
        raise Refusal("Say which table. `tables` lists them.")
    words = part.split()
    matches = (
        [name for name, key in keys.items() if part == key]
        or [name for name, key in keys.items() if f" {part} " in f" {key} "]
        or [name for name, key in keys.items() if all(word in key for word in words)]
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Refusal(f"{quote(wanted)} could be {listed(matches, 'or')}. Type more of the name.")
    close = nearest(wanted, keys)
    advice = f"Did you mean {quote(close)}?" if close else "`tables` lists them."
    raise Refusal(f"There is no table {quote(wanted)}. {advice}")
