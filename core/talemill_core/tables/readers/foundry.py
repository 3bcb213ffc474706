"""A RollTable as Foundry VTT exports it, before version 13 and since."""

import re
from fractions import Fraction

from msgspec import Struct, convert

from talemill_core.dice.notation import inline_rolls
from talemill_core.tables.readers.draft import Draft, DraftRow
from talemill_core.tables.readers.markup import from_html, without_calls
from talemill_core.tables.readers.ranges import RollRange
from talemill_core.text.errors import Refusal

_LINK = re.compile(r"[@&]\w{1,30}\[([^\[\]]*)\](?:\{([^{}]*)\})?")
_INLINE = re.compile(r"\[\[(?:/\w+ )?((?:[^\[\]]|\[[^\[\]]*\])*+)\]\](?:\{([^{}]*)\})?")


class _Result(Struct):
    range: tuple[int, int] | None = None
    weight: int | None = None
    text: str | None = None
    name: str | None = None
    description: str | None = None


class _RollTable(Struct):
    results: list[_Result]
    name: str = ""
    formula: str | None = None


def read_foundry(data: object) -> list[Draft]:
    table = convert(data, _RollTable, strict=False)
    # With no formula, Foundry deals the ranges out afresh by weight.
    ranged = bool(table.formula) and all(result.range for result in table.results)
    entries = [DraftRow(place, _text(result)) for place, result in enumerate(table.results, 1)]
    for entry, result in zip(entries, table.results, strict=True):
        if ranged and result.range:
            entry.span = RollRange(*result.range)
        else:
            entry.weight = Fraction(1 if result.weight is None else max(result.weight, 0))
    return [Draft(table.name, entries, table.formula, unit="result")]


def _text(result: _Result) -> str:
    parts = (
        _plain(part).strip() for part in (result.name, result.description or result.text) if part
    )
    return " — ".join(dict.fromkeys(filter(None, parts)))


def _plain(markup: str) -> str:
    unlinked = _LINK.sub(lambda link: link[2] or link[1].rpartition(".")[2], markup)
    return without_calls(_INLINE.sub(_inline, from_html(unlinked)))


def _inline(roll: re.Match[str]) -> str:
    """An inline roll stays one if it needs nothing of Foundry's, such as an actor's `@level`."""
    ours = f"[[{roll[1].partition('#')[0].strip()}]]"
    try:
        rollable = bool(list(inline_rolls(ours)))
    except Refusal:
        rollable = False
    return ours if rollable else roll[2] or roll[1]
