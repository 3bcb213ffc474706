"""Datasworn, the JSON of Ironsworn and its kin, in formats 0.0.10 and 0.1.0."""

import re
from collections.abc import Iterator

from msgspec import Struct, ValidationError, convert, field

from talemill_core.tables.links import link, link_key, without_calls
from talemill_core.tables.names import QUALIFIER, qualified_names
from talemill_core.tables.readers.draft import Draft, DraftRow
from talemill_core.tables.readers.markup import from_markdown
from talemill_core.tables.readers.ranges import RollRange

_PLACEHOLDER = re.compile(r"\{\{(?:text[:>]([^{}]*)|[^{}]*)\}\}")
_MOST_ROLLS = 10


class _Range(Struct):
    min: int | None = None
    max: int | None = None


class _FurtherRoll(Struct):
    oracle: str | None = None
    auto: bool = False
    number_of_rolls: int = 1
    duplicates: str = "reroll"


class _Template(Struct):
    text: str | None = None


class _Row(_Range):
    roll: _Range | None = None
    text: str = ""
    text2: str | None = None
    text3: str | None = None
    oracle_rolls: list[_FurtherRoll] | None = None
    template: _Template | None = None


class _Node(Struct):
    """A package, a collection, a move, an asset or a table: any of them may hold others."""

    id: str = field(name="_id", default="")
    name: str | None = None
    dice: str = "1d100"
    rows: list[object] | None = None  # read table by table, so that a bad row costs only its own
    oracles: "dict[str, _Node] | list[str] | None" = None
    moves: "dict[str, _Node] | None" = None
    assets: "dict[str, _Node] | None" = None
    abilities: "list[_Node] | None" = None
    contents: "dict[str, _Node] | None" = None
    collections: "dict[str, _Node] | None" = None


def read_datasworn(data: object) -> list[Draft]:
    root = convert(data, _Node, strict=False)
    found = list(_tables(root, ()))
    paths = [path for path, _ in found]
    # A table in an inner collection is named for its place there (Table A), so it takes two parts.
    titles = qualified_names(paths, [2 if len(path) > 2 else 1 for path in paths])
    package = root.id.rpartition(":")[2].partition("/")[0].replace("_", " ").title()
    return [
        _draft(QUALIFIER.join(filter(None, (package, title))), table)
        for title, (_, table) in zip(titles, found, strict=True)
    ]


def _tables(node: _Node, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], _Node]]:
    if node.name and path[-1:] != (node.name,):
        path = (*path, node.name)
    if node.rows:
        yield path, node
    for children in (node.oracles, node.moves, node.assets, node.contents, node.collections):
        if isinstance(children, dict):
            for child in children.values():
                yield from _tables(child, path)
    for ability in node.abilities or ():
        yield from _tables(ability, path)


def _draft(title: str, table: _Node) -> Draft:
    try:
        rows = convert(table.rows, list[_Row], strict=False)
    except ValidationError as error:
        return Draft(title, fault=f"its rows can't be read: {error}.")
    entries = [_entry(place, row, table) for place, row in enumerate(rows, 1) if _span(row)]
    return Draft(title, entries, table.dice, unit="row", rerolls_gaps=True, keys=_keys(table.id))


def _keys(oracle_id: str) -> list[str]:
    """The same in both formats, so that an expansion in one can call its ruleset in the other.

    The second leaves out inner collections, as Starforged's own templates do.
    """
    parts = oracle_id.rpartition(":")[2].replace("/oracles/", "/").split("/")
    return [link_key("datasworn", *parts), link_key("datasworn outer", *parts[:2], parts[-1])]


def _link(oracle_id: str, *, loosely: bool = False) -> str:
    words = oracle_id.rpartition("/")[2].replace("_", " ")
    return link(words, *_keys(oracle_id)[: 2 if loosely else 1])


def _span(row: _Row) -> RollRange | None:
    rolls = row.roll or row
    return None if rolls.min is None or rolls.max is None else RollRange(rolls.min, rolls.max)


def _entry(place: int, row: _Row, table: _Node) -> DraftRow:
    entry = DraftRow(place, "", _span(row))
    if row.template and row.template.text:
        pieces = enumerate(_PLACEHOLDER.split(row.template.text))
        entry.text = "".join(
            _link(one, loosely=True) if at % 2 else _words(one) for at, one in pieces if one
        )
        return entry
    entry.text = _words(" — ".join(filter(None, (row.text, row.text2, row.text3))))
    links: list[str] = []
    for roll in row.oracle_rolls or ():
        times = min(roll.number_of_rolls, _MOST_ROLLS)
        if not roll.oracle or roll.oracle == table.id:
            entry.again, entry.distinct = max(times, 0), roll.duplicates == "reroll"
        elif roll.auto:
            links += [_link(roll.oracle)] * times
    if links:
        entry.text += f": {', '.join(links)}"
    return entry


def _words(markup: str) -> str:
    return without_calls(from_markdown(_PLACEHOLDER.sub("", markup)))
