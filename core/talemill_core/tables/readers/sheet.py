"""The body of a grid under its header, with no empty columns."""

import re
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from talemill_core.tables.readers.ranges import RollRange, cell_span, is_date
from talemill_core.text.errors import Refusal

MAX_COLUMNS = 200
BLANKS = ("", "-", "–", "—")
_SAMPLE = 200  # rows that are enough to tell what a column holds
# A pipe that is escaped, or stands in a choice, a wiki link or code, divides no cells.
_PIPE_OR_WHOLE = re.compile(r"\\.|\{[^{}]*\}|\[\[[^\[\]]*\]\]|`[^`]*`|(\|)")


def cells_between_pipes(line: str) -> list[str]:
    pipes = [found.start() for found in _PIPE_OR_WHOLE.finditer(line) if found[1]]
    return [line[start + 1 : end].strip() for start, end in pairwise([-1, *pipes, len(line)])]


class GridRow(Struct, gc=False):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Sheet(Struct):
    """Every row is as wide as the header, whose cells may be empty."""

    header: list[str]
    rows: list[GridRow]

    @classmethod
    def of(cls, header: list[str], rows: list[GridRow]) -> "Sheet":
        lines = [header, *(row.cells for row in rows)]
        used = sorted({column for cells in lines for column, cell in enumerate(cells) if cell})
        if len(used) > MAX_COLUMNS:
            raise Refusal(f"it has {len(used):,} columns, and {MAX_COLUMNS} is the most.")

        def narrowed(cells: list[str]) -> list[str]:
            return [cells[column] if column < len(cells) else "" for column in used]

        body = [GridRow(row.line, narrowed(row.cells)) for row in rows if row.cells != header]
        return cls(narrowed(header), body)

    def sample(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows[:_SAMPLE] if row.cells[column] not in BLANKS]

    def is_run(self, column: int) -> bool:
        """Whether the column is filled from the top, with no holes."""
        count = len(self.sample(column))
        return count > 1 and all(row.cells[column] not in BLANKS for row in self.rows[:count])

    def spans(self, column: int) -> list[RollRange]:
        return [span for cell in self.sample(column) if (span := cell_span(cell))]

    def is_numeric(self, column: int) -> bool:
        cells = self.sample(column)
        numbers = sum(bool(cell_span(cell)) or is_date(cell) for cell in cells)
        return 2 * numbers > len(cells)

    def counts_up(self, column: int) -> bool:
        spans = self.spans(column)
        steps = sum(later.follows(earlier) for earlier, later in pairwise(spans))
        return 2 * steps >= max(len(spans) - 1, 1)

    def result(self, row: GridRow, columns: Iterable[int]) -> str:
        """The first cell, then the others under their headers' names."""
        text = ""
        for column in columns:
            cell, header = row.cells[column], self.header[column]
            if text and cell not in BLANKS:
                # With no header, it is most likely a comma that nobody quoted.
                text += f" — {header}: {cell}" if header else f", {cell}"
            text = text or cell
        return text
