"""CSV and TSV, with whichever separator the spreadsheet's locale chose."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from talemill_core.tables.readers.captions import header_score
from talemill_core.tables.readers.draft import Draft
from talemill_core.tables.readers.grid import read_grid
from talemill_core.tables.readers.lists import Item, read_list
from talemill_core.tables.readers.ranges import cell_span
from talemill_core.tables.readers.sheet import GridRow
from talemill_core.text.errors import Refusal

_SEPARATORS = "\t,;|"
_SAMPLE = 200
_QUOTED = re.compile(r'"([^"]*)"')


def read_spreadsheet(name: str, text: str) -> list[Draft]:
    lines = ["" if line.startswith("```") else line for line in text.split("\n")]
    if declared := re.match(r'(?i)"?sep=([^\w"])"?[\t,;]*$', lines[0]):
        separator, lines[0] = declared[1], ""
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(lines, each))
    rows = [row for row in _rows(lines, separator) if any(cell.strip() for cell in row.cells)]
    cells = [GridRow(row.line, [cell.strip() for cell in row.cells]) for row in rows]
    if _is_grid(cells, name):
        return read_grid(cells, "", name)
    # One column: a separator inside a line is the line's own.
    items = [Item.of(row.line, separator.join(row.cells).strip(f"{separator} ")) for row in rows]
    start = _below_header(items, name)
    return [read_list(items[start:], " ".join(item.text for item in items[:start]), name)[0]]


def _rows(lines: list[str], separator: str) -> Iterator[GridRow]:
    # A cell that is quoted after a space is still quoted, as in `1, "Rain, heavy"`.
    padded = re.compile(rf'(^|{re.escape(separator)}) +(?=")')
    reader = csv.reader((padded.sub(r"\1", line) + "\n" for line in lines), delimiter=separator)
    start = 1
    try:
        for cells in reader:
            if (
                reader.line_num > start
                and "".join(lines[start - 1 : reader.line_num]).count('"') % 2
            ):
                raise csv.Error
            yield GridRow(start, cells)
            start = reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f"line {start} has a quote that is never closed, or an endless cell."
        ) from None


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How well a separator explains the file: the rolls it sets apart, then the rows it splits."""
    sample = islice(filter(str.strip, lines), _SAMPLE)
    unquoted = (_QUOTED.sub(lambda cell: cell[1].replace(separator, ""), line) for line in sample)
    rows = (line.split(separator) for line in unquoted)
    split = [cells for cells in rows if len(cells) > 1]
    return sum(any(cell_span(cell.strip()) for cell in cells) for cells in split), len(split)


def _is_grid(rows: list[GridRow], name: str) -> bool:
    split = [row.filled for row in rows[:_SAMPLE] if len(row.filled) > 1]
    if not split:
        return False
    numbered = sum(any(map(cell_span, cells)) for cells in split)
    headed = header_score(split[0], name) and (len(split) > 1 or len(rows[0].filled) > 1)
    return bool(headed) or numbered > 1 or len(split) == len(rows[:_SAMPLE])


def _below_header(items: list[Item], name: str) -> int:
    """Where one column's rows start: under its header, which may have a title over it."""
    start = 0
    for index, item in enumerate(items[:8]):
        set_apart = index in (start, 1) or item.line > items[index - 1].line + 1
        comment = index == start and item.text.startswith("# ")
        if comment or (set_apart and header_score([item.text], name)):
            start = index + 1
    return start
