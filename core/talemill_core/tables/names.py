"""A table's limits, and how it is named and found."""

import re

from talemill_core.kernel.table import Library
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import (
    MAX_LINE,
    ascii_punctuation,
    fold,
    listed,
    nearest,
    quote,
    tidy,
)

MAX_TEXT = MAX_LINE  # of a row, and of a result with all its calls filled in
MAX_DEPTH = 30  # of tables that call tables
MAX_TABLE_NAME = 100


def usable_name(title: str) -> str:
    """The title as a name that can be typed in every command that takes one."""
    name = tidy(re.sub(r'[,:{}`"]|-{2,}', " ", ascii_punctuation(title)))[:MAX_TABLE_NAME].strip()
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
