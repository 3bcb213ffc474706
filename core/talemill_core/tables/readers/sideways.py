"""A grid whose rolls run across, turned so that they run down."""

from itertools import pairwise, zip_longest

from talemill_core.tables.readers.ranges import cell_span
from talemill_core.tables.readers.sheet import GridRow


def upright(rows: list[GridRow]) -> list[GridRow] | None:
    """None unless rows of rolls take turns with rows of results, under any titles."""
    start = next((index for index, row in enumerate(rows) if len(row.filled) > 1), len(rows))
    titles, body = rows[:start], rows[start:]
    if len(body) == 2 and not _holds_rolls(body[0]):
        body.reverse()
    if len(body) < 2 or not _holds_rolls(body[0]):
        return None
    bands: list[list[GridRow]] = []
    for row in body:
        if _holds_rolls(row):
            bands.append([row])
        elif cell_span(row.filled[0]):
            return None  # the rolls run down as well
        else:
            bands[-1].append(row)
    if any(len(band) == 1 for band in bands):
        return None
    turned = [
        GridRow(band[1].line, list(cells))
        for band in bands
        for cells in zip_longest(*(row.cells for row in band), fillvalue="")
        if any(cells)
    ]
    return [*titles, *turned]


def _holds_rolls(row: GridRow) -> bool:
    """Its first cell may be a header."""
    cells = row.filled[0 if cell_span(row.filled[0]) else 1 :]
    spans = [span for cell in cells if (span := cell_span(cell))]
    rising = all(later.low > earlier.low or later.zeros for earlier, later in pairwise(spans))
    follows = any(later.follows(earlier) for earlier, later in pairwise(spans))
    return len(spans) == len(cells) and rising and follows
