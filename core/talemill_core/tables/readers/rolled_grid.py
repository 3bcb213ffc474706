"""A grid with rolls in it: one column of them, or several side by side."""

import re
from collections.abc import Sequence
from functools import partial

from talemill_core.tables.readers.captions import heads_rolls, title_of
from talemill_core.tables.readers.columns import from_columns
from talemill_core.tables.readers.draft import Draft, DraftRow, ReadingContext
from talemill_core.tables.readers.odds import dice_in
from talemill_core.tables.readers.ranges import RollRange, cell_span, is_date
from talemill_core.tables.readers.sheet import BLANKS, GridRow, Sheet
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import fold, quote

_UPPER_END = re.compile(r"(?:\w+[ _])?(?:max|maximum|to|high|end|upper)(?:[ _]\w+)?")
_ADVICE = " If the numbers are not rolls, add --numbers weights or --numbers text."


def roll_columns(sheet: Sheet) -> list[int]:
    """The columns of rolls, as against results and such numbers as prices."""
    width = len(sheet.header)
    found: list[int] = []
    for column, header in enumerate(sheet.header):
        if width == 1 or not sheet.is_numeric(column):
            continue
        spans = sheet.spans(column)
        ranged = any(span.low != span.high for span in spans)
        if not found:
            first = bool(spans) and spans[0].low in (1, 2, 3, 11)
            is_rolls = column == 0 or heads_rolls(header) or (sheet.counts_up(column) and first)
        elif column == width - 1 and found[0] == 0:
            is_rolls = False
        elif column == found[-1] + 1:
            is_rolls = ranged and sheet.counts_up(column)
        elif header:
            is_rolls = heads_rolls(header) or header == sheet.header[found[0]]
        else:
            is_rolls = ranged or sheet.counts_up(column) or _interleaves(sheet, found[-1], column)
        if is_rolls:
            found.append(column)
    return found


def _interleaves(sheet: Sheet, left: int, right: int) -> bool:
    pairs = zip(sheet.spans(left), sheet.spans(right), strict=False)
    return all(later.follows(earlier) for earlier, later in pairs)


def join_ends(sheet: Sheet) -> None:
    """Columns of lowest and highest rolls become one of ranges."""
    for column in range(len(sheet.header) - 1):
        if len(sheet.header) < 3 or not (sheet.is_numeric(column) and sheet.is_numeric(column + 1)):
            continue
        lows, highs = sheet.spans(column), sheet.spans(column + 1)
        chained = len(lows) > 1 and all(map(RollRange.follows, lows[1:], highs))
        singles = all(span.low == span.high for span in lows + highs)
        if singles and (chained or _UPPER_END.fullmatch(fold(sheet.header[column + 1]))):
            sheet.header[column : column + 2] = [dice_in(sheet.header[column]) or "Roll"]
            for row in sheet.rows:
                row.cells[column : column + 2] = ["-".join(filter(None, row.cells[column:][:2]))]
            return


class RolledGrid:
    def __init__(self, sheet: Sheet, columns: list[int], context: ReadingContext) -> None:
        self.sheet = sheet
        self.context = context
        self.columns = columns

    def drafts(self, title: str, dice: str | None) -> list[Draft]:
        """A further column of rolls goes on with the table, or starts again and is another."""
        header = self.sheet.header
        if self._is_matrix():
            return [Draft(title, self._matrix(), "d66")]
        if len(self.columns) == 1:
            return [self._only_draft(title, dice)]
        drafts: list[Draft] = []
        labels: list[str] = []
        for column in self.columns:
            results = self._results(column)
            entries = self._entries(column, results)
            taken = {entry.span.low for entry in drafts[-1].entries if entry.span} if drafts else ()
            if not entries:
                continue
            if drafts and not (entries[0].span and entries[0].span.low in taken):
                drafts[-1].entries += entries
                continue
            own_dice = dice_in(header[column]) or dice
            drafts.append(Draft(title, entries, own_dice, advice="" if own_dice else _ADVICE))
            shared = any(abs(other - column) == 1 for other in self.columns)
            labels.append(title_of(header[column if shared else results[0]]))
        for draft, label in zip(drafts, labels, strict=True):
            draft.title = label if len(drafts) > 1 else title or label
        return drafts

    def _only_draft(self, title: str, dice: str | None) -> Draft:
        (column,) = self.columns
        results, header = self._results(column), self.sheet.header
        entries = partial(self._entries, column)
        draft = from_columns(self.sheet, results, entries, self.context, rolled=True)
        draft.title = title or ("" if draft.columns else title_of(header[results[0]]))
        draft.dice = dice_in(header[column]) or dice
        draft.advice = "" if draft.dice else _ADVICE
        return draft

    def _results(self, column: int) -> list[int]:
        """The columns that a column of rolls is for: those after it, or else those before."""
        others = [each for each in range(len(self.sheet.header)) if each not in self.columns]
        before = [each for each in others if each < self.columns[0]]
        start = next((each for each in others if each > column), len(self.sheet.header))
        end = next((each for each in self.columns if each > start), len(self.sheet.header))
        return [*before, *range(start, end)]

    def _entries(self, column: int, results: Sequence[int]) -> list[DraftRow]:
        entries = []
        last = max((row.line for row in self.sheet.rows if len(row.filled) > 1), default=0)
        for row in self.sheet.rows:
            cell, text = row.cells[column], self.sheet.result(row, results)
            if span := cell_span(cell):
                entries.append(DraftRow(row.line, text, span))
            elif entries and row.line > last and not text:
                break  # a note under the table
            elif cell not in BLANKS or not self._excused(row, text):
                raise _not_a_roll(row, cell, text)
        return entries

    def _excused(self, row: GridRow, text: str) -> bool:
        """Whether a row may lack a roll: its column has ended, or another column has it."""
        shared = any(column + 1 in self.columns for column in self.columns)
        return text in BLANKS or (shared and any(row.cells[column] for column in self.columns))

    def _is_matrix(self) -> bool:
        """Six by six, for a d66: one die picks the row and the other the column."""
        across = [cell_span(cell) for cell in self.sheet.header[1:]]
        return len(across) > 1 and all(across) and self.columns == [0]

    def _matrix(self) -> list[DraftRow]:
        entries = []
        for row in self.sheet.rows:
            down = cell_span(row.cells[0])
            if not down or down.high > 6:
                raise _not_a_roll(row, row.cells[0], row.cells[1])
            for header, text in zip(self.sheet.header[1:], row.cells[1:], strict=True):
                if across := cell_span(header):
                    entries += [
                        DraftRow(
                            row.line,
                            text,
                            RollRange(10 * tens + across.low, 10 * tens + across.high),
                        )
                        for tens in range(down.low, down.high + 1)
                    ]
        return entries


def _not_a_roll(row: GridRow, cell: str, text: str) -> Refusal:
    if is_date(cell):
        return Refusal(
            f"line {row.line} has the date {quote(cell)} for its roll: a spreadsheet turns a range "
            "such as 1-2 into a date. Format that column as text and type its ranges again."
        )
    has = f"{quote(cell)} where its roll belongs" if cell else "no roll"
    return Refusal(f"line {row.line} ({quote(text or cell)}) has {has}.")
