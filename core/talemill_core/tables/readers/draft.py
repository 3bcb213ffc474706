"""A table as some reader found it, and the checks that every format shares."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from msgspec import Struct

from talemill_core.dice.notation import inline_rolls
from talemill_core.kernel.table import Row, Table
from talemill_core.tables.names import MAX_TABLE_NAME, MAX_TEXT, name_key, usable_name
from talemill_core.tables.readers.odds import dice_for, even_dice, understood
from talemill_core.tables.readers.ranges import RollRange
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote, tidy


class DraftRow(Struct, gc=False):
    """In one draft, all entries have a span, or all have a weight, or none has either."""

    place: int
    text: str
    span: RollRange | None = None
    weight: Fraction | None = None


class Draft(Struct):
    title: str  # may be empty
    entries: list[DraftRow]
    dice: str | None = None  # where the file names them
    unit: str = "line"  # what an entry's place counts
    advice: str = ""  # for a gap or an overlap, if the numbers may not be rolls at all

    def finish(self, name: str) -> Table:
        try:
            return self._table(name)
        except Refusal as refusal:
            raise Refusal(f"table {quote(name)}: {refusal}") from None

    def _table(self, name: str) -> Table:
        if not self.entries:
            raise Refusal("it has no rows.")
        for entry in self.entries:
            self._check_text(entry)
        if self.entries[0].weight is not None:
            return self._weighted(name)
        if self.entries[0].span is None:
            return self._unnumbered(name)
        spans = _with_hundreds([entry.span for entry in self.entries if entry.span])
        dice, totals = understood(dice_for(spans, self.dice))
        placed = [
            (self._row(entry, span, dice, totals), entry)
            for entry, span in zip(self.entries, spans, strict=True)
        ]
        placed.sort(key=lambda pair: pair[0].low)
        self._check_cover(placed, dice, totals)
        return Table(name, dice, tuple(row for row, _ in placed))

    def _weighted(self, name: str) -> Table:
        weighted = [(entry.weight, entry.text) for entry in self.entries if entry.weight]
        if not weighted:
            raise Refusal("every row's weight is 0.")
        scale = lcm(*(weight.denominator for weight, _ in weighted))
        rows, total = [], 0
        for weight, text in weighted:
            rows.append(Row(total + 1, total := total + int(weight * scale), text))
        return Table(name, even_dice(total), tuple(rows))

    def _unnumbered(self, name: str) -> Table:
        count = len(self.entries)
        dice, totals = understood(self.dice or even_dice(count))
        if len(totals) != count:
            if not re.fullmatch(r"d[0-9]+", dice):
                raise Refusal(
                    f"{dice} takes {len(totals):,} rows or ranges; it has {count:,} rows."
                )
            dice, totals = understood(even_dice(count))
        rows = zip(totals, self.entries, strict=True)
        return Table(name, dice, tuple(Row(total, total, entry.text) for total, entry in rows))

    def _check_text(self, entry: DraftRow) -> None:
        entry.text = tidy(entry.text)
        if not entry.text:
            raise Refusal(f"{self.unit} {entry.place} has no result.")
        if len(entry.text) > MAX_TEXT:
            raise Refusal(f"{self._cite(entry)} is over {MAX_TEXT:,} characters long.")
        try:
            if "[[" in entry.text:
                list(inline_rolls(entry.text))
        except Refusal as refusal:
            raise Refusal(f"{self.unit} {entry.place}: {refusal}") from None

    def _row(self, entry: DraftRow, span: RollRange, dice: str, totals: Sequence[int]) -> Row:
        if span.low > span.high:
            raise Refusal(
                f"the range {span.low}–{span.high} of {self._cite(entry)} runs backwards."
            )
        first = 0 if span.open_below else bisect_left(totals, span.low)
        end = len(totals) if span.open_above else bisect_right(totals, span.high)
        if first >= end:
            raise Refusal(f"{dice} never shows the {span.low} of {self._cite(entry)}.")
        return Row(totals[first], totals[end - 1], entry.text)

    def _check_cover(
        self, placed: list[tuple[Row, DraftRow]], dice: str, totals: Sequence[int]
    ) -> None:
        covered = 0
        for index, (row, entry) in enumerate(placed):
            first = bisect_left(totals, row.low)
            if first < covered:
                other, other_entry = placed[index - 1]
                raise Refusal(
                    f"{other.rolls} of {self._cite(other_entry)} and {row.rolls} of "
                    f"{self._cite(entry)} overlap.{self.advice}"
                )
            if first > covered:
                where = f"before {row.rolls} of {self._cite(entry)}"
                raise self._gap(totals[covered:first], dice, where)
            covered = bisect_right(totals, row.high)
        if covered < len(totals):
            row, entry = placed[-1]
            raise self._gap(totals[covered:], dice, f"after {row.rolls} of {self._cite(entry)}")

    def _gap(self, missing: Sequence[int], dice: str, where: str) -> Refusal:
        rolls = Row(missing[0], missing[-1], "").rolls
        guess = "" if self.dice else f" If the dice aren't {dice}, name them above the rows."
        return Refusal(f"a gap {where}: no row has {rolls} on {dice}.{guess}{self.advice}")

    def _cite(self, entry: DraftRow) -> str:
        return f"{self.unit} {entry.place} ({quote(entry.text)})"


def _with_hundreds(spans: list[RollRange]) -> list[RollRange]:
    """A lone `00` is 100, and `0` is 10, unless the rows count from it."""
    highest = max(span.high for span in spans)
    if any(span.low < 0 for span in spans):
        return spans

    def meant(span: RollRange) -> RollRange:
        top = 10**span.zeros
        if span.zeros and highest == top - 1 and (span.zeros > 1 or span is not spans[0]):
            return RollRange(top, top)
        if span.zeros and span is spans[-1] and highest > spans[0].high:
            top = 10 ** len(str(highest))  # a spreadsheet saves 00 as 0
            return RollRange(top, top)
        return span

    return [meant(span) if span.zeros else span for span in spans]


def distinct_names(titles: Iterable[str]) -> list[str]:
    """A usable name for each of one file's tables: Loot, Loot 2, Loot 3."""
    names: dict[str, str] = {}
    uses: dict[str, int] = {}
    for title in map(usable_name, titles):
        name = title
        while name_key(name) in names:
            uses[title] = uses.get(title, 1) + 1
            name = f"{title[: MAX_TABLE_NAME - 8].rstrip()} {uses[title]}"
        names[name_key(name)] = name
    return list(names.values())
