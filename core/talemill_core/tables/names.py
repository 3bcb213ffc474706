"""A table's limits, and how it is named and found."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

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
QUALIFIER = " - "  # between a package, page or collection and the table's own name


def usable_name(title: str) -> str:
    """The title as a name that can be typed in every command that takes one."""
    name = tidy(re.sub(r'[,:{}`"]|-{2,}', " ", ascii_punctuation(title)))[:MAX_TABLE_NAME].strip()
    # `table Import Goods` would be another command.
    name = re.sub(
        r"(?i)^(import|remove|show|add|drop)(?: |$)(.*)",
        lambda m: f"{m[1]}_{m[2] or 'table'}",
        name,
    )
    return name if name.strip("-_ ") else "table"


def name_key(name: str) -> str:
    """The form in which names are compared: `Sea_Weather` is `sea weather`."""
    return " ".join(re.sub(r'[-_,:{}`"]', " ", fold(name)).split())


def short_keys(name: str) -> list[str]:
    """The keys of a name without its qualifiers: `Delve - Trap - Event` is also `event`."""
    parts = name.split(QUALIFIER)
    return [name_key(" ".join(parts[start:])) for start in range(1, len(parts))]


def distinct_names(titles: Iterable[str]) -> list[str]:
    """A usable name for each title: Loot, Loot 2, Loot 3."""
    names: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for title in map(usable_name, titles):
        name = title
        while name_key(name) in names:
            uses[title] += 1
            name = f"{title[: MAX_TABLE_NAME - 8].rstrip()} {uses[title] + 1}"
        names[name_key(name)] = name
    return list(names.values())


def qualified_names(paths: Sequence[Sequence[str]], least: Sequence[int]) -> list[str]:
    """The end of each path: at `least` so many parts, and as many as it takes to tell it apart."""
    lengths = list(least)
    while True:
        names = [QUALIFIER.join(path[-n:]) for path, n in zip(paths, lengths, strict=True)]
        uses = Counter(map(name_key, names))
        unclear = [
            index
            for index, name in enumerate(names)
            if uses[name_key(name)] > 1 and lengths[index] < len(paths[index])
        ]
        if not unclear:
            return names
        for index in unclear:
            lengths[index] += 1


def matching(library: Library, wanted: str) -> list[str]:
    """The names that `wanted` is all or part of; of those, the ones that fit best."""
    keys = {name: name_key(name) for name in library.names()}
    part = name_key(wanted)
    if not part:
        raise Refusal("Say which table. `tables` lists them.")
    words = part.split()
    return (
        [name for name, key in keys.items() if part == key]
        or [name for name in keys if part in short_keys(name)]
        or [name for name, key in keys.items() if f" {part} " in f" {key} "]
        or [name for name, key in keys.items() if all(word in key for word in words)]
    )


def find(library: Library, wanted: str) -> str:
    matches = matching(library, wanted)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Refusal(f"{quote(wanted)} could be {listed(matches, 'or')}. Type more of the name.")
    close = nearest(wanted, library.names())
    advice = f"Did you mean {quote(close)}?" if close else "`tables` lists them."
    raise Refusal(f"There is no table {quote(wanted)}. {advice}")
