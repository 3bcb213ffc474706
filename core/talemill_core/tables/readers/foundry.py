"""A RollTable as Foundry VTT exports it, before version 13 and since."""

import re
from fractions import Fraction

from msgspec import Struct, convert, field

from talemill_core.dice.expression import MAX_SIDES
from talemill_core.dice.notation import inline_rolls
from talemill_core.tables.links import PERHAPS, link, link_key, without_calls
from talemill_core.tables.readers.draft import Draft, DraftRow, Overlap
from talemill_core.tables.readers.markup import from_html
from talemill_core.tables.readers.odds import even_dice
from talemill_core.tables.readers.ranges import RollRange
from talemill_core.text.errors import Refusal

_LINK = re.compile(r"[@&](\w{1,30}\[[^\[\]]*)\](?:\{([^{}]*)\})?")
_INLINE = re.compile(r"\[\[(?:/\w+ )?((?:[^\[\]]|\[[^\[\]]*\])*+)\]\](?:\{([^{}]*)\})?")


class _Result(Struct, rename="camel"):
    range: list[int | None] | None = None
    weight: float | None = None
    text: str | None = None
    name: str | None = None
    description: str | None = None
    # What it links to, by the names of one version after another.
    collection: str | None = None
    result_id: str | None = None
    document_collection: str | None = None
    document_id: str | None = None
    document_uuid: str | None = None


class _RollTable(Struct):
    results: list[_Result]
    id: str | None = field(name="_id", default=None)
    name: str = ""
    formula: str | None = None


def read_foundry(data: object) -> list[Draft]:
    table = convert(data, _RollTable, strict=False)
    spans = [_span(result) for result in table.results]
    # With no formula the weights count, unless only the ranges say anything.
    weighted = any(result.weight not in (None, 1) for result in table.results)
    ranged = all(spans) and bool(table.formula or (not weighted and len(set(spans)) == len(spans)))
    entries = [DraftRow(place, _text(result)) for place, result in enumerate(table.results, 1)]
    for entry, result, span in zip(entries, table.results, spans, strict=True):
        if ranged:
            entry.span = span
        else:
            weight = 1 if result.weight is None else max(result.weight, 0)
            entry.weight = Fraction(round(min(weight, MAX_SIDES) * 1_000), 1_000)
    draft = Draft(table.name, entries, table.formula or None, unit="result")
    if ranged and not draft.dice:
        draft.dice = even_dice(max(1, *(span.high for span in spans if span)))
    draft.rerolls_gaps, draft.overlap = True, Overlap.EVERY_ROW
    draft.keys = [link_key("foundry", each) for each in (table.id, table.name) if each]
    return [draft]


def _span(result: _Result) -> RollRange | None:
    ends = [end for end in result.range or () if end is not None]
    return RollRange(ends[0], ends[-1]) if ends else None


def _text(result: _Result) -> str:
    parts = [_plain(part) for part in (result.name, result.description or result.text) if part]
    parts = list(dict.fromkeys(filter(None, map(str.strip, parts))))
    collection = result.document_collection or result.collection or ""
    target = result.document_uuid or f"{collection}.{result.document_id or result.result_id}"
    words = parts[0] if parts else target
    if "RollTable" in target or "table" in collection.lower():
        parts[:1] = [_table_link(target, words)]
    elif "." in collection:
        # Before version 13, nothing says what a compendium holds, so only the id can tell.
        parts[:1] = [link(words, link_key("foundry", _last_part(target)), PERHAPS)]
    return " — ".join(parts)


def _table_link(target: str, words: str) -> str:
    """An exported table may have lost its id, so its name will do."""
    return link(words, link_key("foundry", _last_part(target)), link_key("foundry", words))


def _last_part(target: str) -> str:
    return re.split(r"[.\[]", target)[-1]


def _plain(markup: str) -> str:
    text, *links = _LINK.split(from_html(markup))
    text = _with_rolls(text)
    for target, label, after in zip(links[::3], links[1::3], links[2::3], strict=True):
        words = label or _last_part(target)
        is_table = "table" in target.rpartition(".")[0].lower() or target.startswith("RollTable")
        text += (_table_link(target, words) if is_table else words) + _with_rolls(after)
    return text


def _with_rolls(text: str) -> str:
    return without_calls(_INLINE.sub(_inline, text))


def _inline(roll: re.Match[str]) -> str:
    """An inline roll stays one if it needs nothing of Foundry's, such as an actor's `@level`."""
    ours = f"[[{roll[1].partition('#')[0].strip()}]]"
    try:
        rollable = bool(list(inline_rolls(ours)))
    except Refusal:
        rollable = False
    return ours if rollable else roll[2] or roll[1]
