"""CSV and TSV, with whichever separator the spreadsheet's locale chose."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from talemill_core.tables.readers.captions import header_score, heads_column
from talemill_core.tables.readers.draft import Draft, ReadingContext
from talemill_core.tables.readers.grid import Header, read_grid
from talemill_core.tables.readers.lists import Item, read_list
from talemill_core.tables.readers.ranges import cell_span
from talemill_core.tables.readers.sheet import GridRow, cells_between_pipes
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote

_SEPARATORS = "\t,;|"
_SAMPLE = 200
_QUOTED = re.compile(r'"([^"]*)"')
_BRACES = re.compile(r"\{[^{}]*\}")


def is_delimited(text: str) -> bool:
    """Whether a text file is a spreadsheet, saved with tabs or pipes or pasted into an editor."""
    lines = [line.strip() for line in text[:20_000].split("\n") if line.strip()]
    if any(line.startswith("# ") for line in lines[1:]):
        return False
    tabbed = sum("\t" in line.lstrip("-*•").strip() for line in lines)
    piped = sum(len(cells_between_pipes(line)) > 1 for line in lines if line[0] not in "|-*•")
    return 2 * max(tabbed, piped) > len(lines)


def read_spreadsheet(text: str, context: ReadingContext) -> list[Draft]:
    lines = ["" if line.startswith("```") else line for line in text.split("\n")]
    if declared := re.match(r'(?i)"?sep=([^\w"])"?[\t,;]*$', lines[0]):
        separator, lines[0] = declared[1], ""
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(lines, each))
    written = _rows(lines, separator, context)
    rows = [row for row in written if any(cell.strip() for cell in row.cells)]
    cells = [GridRow(row.line, [cell.strip() for cell in row.cells]) for row in rows]
    if _is_grid(rows, context):
        return read_grid(_with_rolls_whole(cells), context, Header.LIKELY)
    # One column: a separator inside a line is the line's own.
    items = [Item.of(row.line, separator.join(row.cells).strip(f"{separator} ")) for row in rows]
    start = _below_header(items, context.stem) if context.options.header is None else 0
    above = [item.text for item in items[:start]]
    draft, marked = read_list(items[start:], replace(context, heading=" ".join(above)))
    draft.captions[:0] = above
    if draft.entries and context.options.header is None and not (draft.captions or marked):
        draft.notes.append(f"Took {quote(draft.entries[0].text)} as a row (or --header).")
    return [draft]


def _rows(lines: list[str], separator: str, context: ReadingContext) -> Iterator[GridRow]:
    # A cell that is quoted after a space is still quoted, as in `1, "Rain, heavy"`.
    padded = re.compile(rf'(^|{re.escape(separator)}) +(?=")')
    unpadded = (padded.sub(r"\1", line) + "\n" for line in context.reporting(lines))
    reader = csv.reader(unpadded, delimiter=separator)
    start = 1
    try:
        for cells in reader:
            if (
                reader.line_num > start
                and "".join(lines[start - 1 : reader.line_num]).count('"') % 2
            ):
                raise csv.Error
            yield GridRow(start, _with_braces_whole(cells, separator))
            start = reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f"line {start} has a quote that is never closed, or an endless cell."
        ) from None


def _with_braces_whole(cells: list[str], separator: str) -> list[str]:
    """People don't quote `{red, blue}`."""
    if not _BRACES.search(separator.join(cells)):
        return cells
    whole = cells[:1]
    for cell in cells[1:]:
        is_open = whole[-1].rfind("{") > whole[-1].rfind("}")
        whole += [whole.pop() + separator + cell] if is_open else [cell]
    return whole


def _with_rolls_whole(rows: list[GridRow]) -> list[GridRow]:
    """Nor do they quote the `5,6` of `5,6,A bell`, which makes that row wider than the first."""
    width = next((len(row.cells) for row in rows if len(row.filled) > 1), 0)
    for row in rows:
        extra = len(row.filled) - width
        span = cell_span(",".join(row.cells[: extra + 1])) if extra > 0 else None
        if span and not span.others:
            row.cells[: extra + 1] = [f"{span.low}-{span.high}"]
    return rows


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How well a separator explains the file: the rolls it sets apart, then the rows it splits."""
    sample = islice(filter(str.strip, lines), _SAMPLE)
    unquoted = (_QUOTED.sub(lambda cell: cell[1].replace(separator, ""), line) for line in sample)
    rows = (_BRACES.sub("x", line).split(separator) for line in unquoted)
    split = [cells for cells in rows if len(cells) > 1]
    return sum(any(cell_span(cell.strip()) for cell in cells) for cells in split), len(split)


def _is_grid(rows: list[GridRow], context: ReadingContext) -> bool:
    def filled(row: GridRow) -> list[str]:
        return [cell.strip() for cell in row.cells if cell.strip()]

    sample = rows[:_SAMPLE]
    split = [row for row in sample if len(filled(row)) > 1]
    if not split:
        return False
    if context.options.columns or sum(any(map(cell_span, filled(row))) for row in split) > 1:
        return True
    if header_score(filled(split[0]), context.stem) and (split[1:] or split[0] is sample[0]):
        return True
    # A program fills out every row under the titles, and puts no space after a comma as prose does.
    body = sample[sample.index(split[0]) :]
    is_regular = all(len(row.cells) > 1 for row in body) and 2 * len(split) > len(sample)
    is_spaced = all(row.cells[1][:1] == " " != row.cells[0][-1:] for row in split)
    return is_regular and not is_spaced


def _below_header(items: list[Item], name: str) -> int:
    """Where one column's rows start: under its header, which may have a title over it."""
    start = 0
    for index, item in enumerate(items[:8]):
        set_apart = index in (start, 1) or item.line > items[index - 1].line + 1
        comment = index == start and item.text.startswith("# ")
        rows = [other.text for other in items[index + 1 :][:_SAMPLE]]
        if comment or (set_apart and heads_column(item.text, rows, name)):
            start = index + 1
    return start
