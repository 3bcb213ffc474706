"""Rows of cells, from a spreadsheet or from Markdown: which are header, rolls and results."""

import re
from fractions import Fraction

from talemill_core.tables.readers import captions
from talemill_core.tables.readers.draft import Draft, DraftRow
from talemill_core.tables.readers.odds import dice_in, without_dice
from talemill_core.tables.readers.ranges import cell_span, is_date
from talemill_core.tables.readers.rolled_grid import RolledGrid, join_ends, roll_columns
from talemill_core.tables.readers.sheet import GridRow, Sheet
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote

_WEIGHT = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{1,6})?) ?%?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_MOST_CAPTIONS = 12


def read_grid(rows: list[GridRow], heading: str, name: str, headed: bool = False) -> list[Draft]:
    """`headed` if the format itself says that the first row is a header."""
    rows = [row for row in rows if any(row.cells)]
    start = _first_result(rows, name, headed)
    above, body = rows[:start], rows[start:]
    if not body:
        return []
    sheet = Sheet.of(above[-1].cells if above else [], body)
    titles = [heading, *(" ".join(row.filled) for row in above[:-1])]
    if above and len(above[-1].filled) == 1 < len(sheet.header) and not headed:
        titles.append(above[-1].filled[0])
    title = next(filter(None, map(captions.title_of, titles)), "")
    dice = next(filter(None, map(dice_in, [*sheet.header[:1], *reversed(titles)])), None)

    join_ends(sheet)
    weights = _weight_column(sheet)
    if columns := [column for column in roll_columns(sheet) if column != weights]:
        return RolledGrid(sheet, columns).drafts(title, dice)
    results = [column for column in range(len(sheet.header)) if column != weights]
    if weights is None and not above and any(map(sheet.is_numeric, results[1:2])):
        raise Refusal(
            f"the numbers beside {quote(body[0].filled[0])} could be rolls, weights or neither. "
            "Add a header that says which, such as Result and Weight."
        )
    entries = [
        DraftRow(row.line, sheet.result(row, results), weight=_weight(row, weights))
        for row in sheet.rows
    ]
    if weights is not None and entries[-1].text.lower().rstrip("s:") in ("total", "sum"):
        entries.pop()
    return [Draft(title or captions.title_of(sheet.header[results[0]]), entries, dice)]


def _first_result(rows: list[GridRow], name: str, headed: bool) -> int:
    """How many rows of titles and headers come first."""
    if headed and not any(cell_span(cell) for cell in rows[0].cells[:1]):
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
    return int(len(rows) > 1 and captions.is_title(" ".join(rows[0].filled), name))


def _has_number(cells: list[str]) -> bool:
    return is_date(cells[0]) or any(map(cell_span, cells))


def _weight_column(sheet: Sheet) -> int | None:
    for column, header in enumerate(sheet.header):
        shares = all(row.cells[column].endswith("%") for row in sheet.rows)
        ranges = any(re.search(r"[0-9] ?[-–—] ?[0-9]", row.cells[column]) for row in sheet.rows)
        counts_up = header == "%" and sheet.counts_up(column)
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
