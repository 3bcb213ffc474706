"""Datasworn, the JSON of Ironsworn and its kin, in formats 0.0.10 and 0.1.0."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct, convert, field

from talemill_core.tables.names import name_key
from talemill_core.tables.readers.draft import Draft, DraftRow, distinct_names
from talemill_core.tables.readers.markup import from_markdown, without_calls
from talemill_core.tables.readers.ranges import RollRange


class _Range(Struct):
    min: int | None = None
    max: int | None = None


class _FurtherRoll(Struct):
    oracle: str | None = None
    auto: bool = False
    number_of_rolls: int = 1


class _Row(_Range):
    roll: _Range | None = None
    text: str = ""
    text2: str | None = None
    text3: str | None = None
    oracle_rolls: list[_FurtherRoll] | None = None


class _Node(Struct):
    """A package, a collection, a move or a table: any of them may hold others."""

    id: str = field(name="_id", default="")
    name: str = ""
    dice: str = "1d100"
    rows: list[_Row] | None = None
    oracles: "dict[str, _Node] | list[str] | None" = None
    moves: "dict[str, _Node] | None" = None
    contents: "dict[str, _Node] | None" = None
    collections: "dict[str, _Node] | None" = None


def read_datasworn(data: object) -> list[Draft]:
    found = list(_tables(convert(data, _Node, strict=False), ()))
    titles = _titles([path for path, _ in found])
    calls = {table.id: title for title, (_, table) in zip(titles, found, strict=True)}
    return [
        Draft(title, list(_entries(table, calls)), table.dice, unit="row")
        for title, (_, table) in zip(titles, found, strict=True)
    ]


def _tables(node: _Node, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], _Node]]:
    if node.name and path[-1:] != (node.name,):
        path = (*path, node.name)
    if any(_span(row) for row in node.rows or ()):
        yield path, node
    for children in (node.oracles, node.moves, node.contents, node.collections):
        if isinstance(children, dict):
            for child in children.values():
                yield from _tables(child, path)


def _titles(paths: list[tuple[str, ...]]) -> list[str]:
    """A table's own name, under as many of its collections' as it takes to tell it apart.

    A table in an inner collection is named for its place there (Table A), so it takes one at least.
    """
    lengths = [2 if len(path) > 2 else 1 for path in paths]
    while True:
        titles = [" - ".join(path[-length:]) for path, length in zip(paths, lengths, strict=True)]
        uses = Counter(map(name_key, titles))
        unclear = [
            index
            for index, title in enumerate(titles)
            if uses[name_key(title)] > 1 and lengths[index] < len(paths[index])
        ]
        if not unclear:
            break
        for index in unclear:
            lengths[index] += 1
    return distinct_names(titles)


def _span(row: _Row) -> RollRange | None:
    rolls = row.roll or row
    return None if rolls.min is None or rolls.max is None else RollRange(rolls.min, rolls.max)


def _entries(table: _Node, calls: dict[str, str]) -> Iterator[DraftRow]:
    for place, row in enumerate(table.rows or (), 1):
        if span := _span(row):
            text = " — ".join(filter(None, (row.text, row.text2, row.text3)))
            text = without_calls(from_markdown(re.sub(r"\{\{[^{}]*\}\}", "", text)))
            further = [
                f"{{{calls[roll.oracle]}}}"
                for roll in row.oracle_rolls or ()
                if roll.auto and roll.oracle in calls and roll.oracle != table.id
                for _ in range(min(roll.number_of_rolls, 10))
            ]
            yield DraftRow(place, f"{text}: {', '.join(further)}" if further else text, span)
