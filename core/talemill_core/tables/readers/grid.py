"""Rows of cells, from a spreadsheet or from Markdown: which are header, rolls and results."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from fractions import Fraction

from talemill_core.tables.readers import captions
from talemill_core.tables.readers.columns import from_columns
from talemill_core.tables.readers.draft import Draft, DraftRow, ReadingContext
from talemill_core.tables.readers.odds import dice_in, without_dice
from talemill_core.tables.readers.ranges import cell_span, is_date
from talemill_core.tables.readers.rolled_grid import RolledGrid, join_ends, roll_columns
from talemill_core.tables.readers.sheet import GridRow, Sheet
from talemill_core.tables.readers.sideways import upright
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote

_WEIGHT = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{1,6})?) ?%?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_MOST_CAPTIONS = 12


class Header(Enum):
    """What the format says of a grid's first row."""

    MARKED = auto()
    LIKELY = auto()  # a spreadsheet has one more often than not
    UNMARKED = auto()


def read_grid(rows: list[GridRow], context: ReadingContext, header: Header) -> list[Draft]:
    rows = [row for row in rows if any(row.cells)]
    if context.options.numbers in (None, "rolls") and (turned := upright(rows)):
        rows, header = turned, Header.UNMARKED
    said = context.options.header
    start = _first_result(rows, context.stem, header) if rows and said is not False else 0
    start = max(start, int(bool(said)))
    above, body = rows[:start], rows[start:]
    if not body:
        return []
    sheet = Sheet.of(above[-1].cells if above else [], body)
    titles = [context.heading, *(" ".join(row.filled) for row in above[:-1])]
    if above and len(above[-1].filled) == 1 < len(sheet.header) and header is not Header.MARKED:
        titles.append(above[-1].filled[0])
    title = next(filter(None, map(captions.title_of, titles)), "")
    dice = next(filter(None, map(dice_in, [*sheet.header[:1], *reversed(titles)])), None)

    rolls, weights, notes = _number_columns(sheet, context)
    if rolls:
        drafts = RolledGrid(sheet, rolls, context).drafts(title, dice)
    else:
        drafts = [_unrolled(sheet, weights, context)]
        drafts[0].title = title or drafts[0].title
        drafts[0].dice = None if context.options.numbers else dice
    for draft in drafts:
        draft.captions = [", ".join(row.filled) for row in above]
        draft.likely_dice = dice_in(context.prose)
        draft.notes += notes
    return drafts


def _number_columns(
    sheet: Sheet, context: ReadingContext
) -> tuple[list[int], int | None, list[str]]:
    """The columns of rolls, or else the column of weights, and what was guessed about them."""
    said = context.options.numbers
    if said == "text":
        return [], None, []
    numeric = [column for column in range(len(sheet.header)) if sheet.is_numeric(column)]
    weights = _weight_column(sheet)
    if said == "weights" and len(sheet.header) > 1:
        return [], next(iter(numeric), None) if weights is None else weights, []
    join_ends(sheet)
    weights = None if said else _weight_column(sheet)
    rolls = [column for column in roll_columns(sheet) if column != weights]
    if said and len(sheet.header) > 1:
        return rolls or numeric[:1], None, []
    if rolls:
        header = sheet.header[rolls[0]]
        unsure = header and not captions.heads_rolls(header)
        return (
            rolls,
            None,
            [f"Took {quote(header)} as rolls (or --numbers weights or --numbers text)."]
            * bool(unsure),
        )
    if weights is not None:
        return [], weights, ["Took its numbers as weights (or --numbers rolls or --numbers text)."]
    if 1 in numeric and not any(sheet.header):
        raise Refusal(
            f"the numbers beside {quote(sheet.rows[0].filled[0])} could be rolls, weights or "
            "neither. Add a header that says which, or --numbers weights or --numbers text."
        )
    return [], None, []


def _unrolled(sheet: Sheet, weights: int | None, context: ReadingContext) -> Draft:
    results = [column for column in range(len(sheet.header)) if column != weights]
    last = sheet.result(sheet.rows[-1], results) if sheet.rows else ""
    if weights is not None and last.lower().rstrip("s:") in ("total", "sum"):
        sheet.rows.pop()

    def entries(columns: Sequence[int]) -> list[DraftRow]:
        return [
            DraftRow(row.line, sheet.result(row, columns), weight=_weight(row, weights))
            for row in sheet.rows
        ]

    draft = from_columns(sheet, results, entries, context, rolled=False)
    draft.title = "" if draft.columns else captions.title_of(sheet.header[results[0]])
    return draft


def _first_result(rows: list[GridRow], name: str, header: Header) -> int:
    """How many rows of titles and headers come first."""
    if header is Header.MARKED and not cell_span(rows[0].cells[0]):
        return 1
    wide = [(index, row.filled) for index, row in enumerate(rows[:_MOST_CAPTIONS])]
    wide = [(index, cells) for index, cells in wide if len(cells) > 1]
    numbered = next((index for index, cells in wide if _has_number(cells)), None)
    headers = [
        (score, index)
        for index, cells in wide
        if (numbered is None or index < numbered) and (score := captions.header_score(cells, name))
    ]
    if headers:
        best = [index for score, index in headers if score == max(headers)[0]]
        return 1 + best[0 if numbered is None else -1]
    if numbered is not None:
        corner = rows[numbered].filled[0]  # `d66` may stand beside the numbers over a matrix
        return numbered + (not without_dice(corner))
    if header is Header.LIKELY and len(wide) > 2:
        return 1 + wide[0][0]
    return int(len(rows) > 1 and captions.is_title(" ".join(rows[0].filled), name))


def _has_number(cells: list[str]) -> bool:
    return is_date(cells[0]) or any(map(cell_span, cells))


def _weight_column(sheet: Sheet) -> int | None:
    for column, header in enumerate(sheet.header):
        shares = all(row.cells[column].endswith("%") for row in sheet.rows)
        ranges = any(re.search(r"[0-9] ?[-–—] ?[0-9]", row.cells[column]) for row in sheet.rows)
        # Chances of 1, 2, 3, 4 are the faces of a die. Only a weight is surely a weight.
        surely = shares or re.search(r"(?i)weight|freq", header)
        lows = [span.low for span in sheet.spans(column)]
        counts_up = not surely and len(lows) > 1 and lows == [*range(1, len(lows) + 1)]
        if (captions.heads_weights(header) or shares) and not ranges and not counts_up:
            numbers = any(row.cells[column][:1].isdigit() for row in sheet.rows)
            if numbers and len(sheet.header) > 1:
                return column
    return None


def _weight(row: GridRow, column: int | None) -> Fraction | None:
    if column is None:
        return None
    cell = row.cells[column]
    number = _WEIGHT.fullmatch(cell)
    if not number or _THOUSANDS.fullmatch(cell):
        raise Refusal(
            f"line {row.line} has the weight {quote(cell)}. Write a plain number, such as 3 or 0.5."
        )
    return Fraction(number[1].replace(",", "."))
