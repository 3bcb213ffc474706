"""A table as some reader found it, before it is checked."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from fractions import Fraction
from typing import TypeVar

from msgspec import Struct

from talemill_core.tables.options import ImportOptions
from talemill_core.tables.readers.ranges import RollRange

Each = TypeVar("Each")

_ROWS_BETWEEN_REPORTS = 2_000


class ReadingContext(Struct, frozen=True):
    """What a reader of lists or grids knows beside the rows."""

    stem: str  # the file's name
    options: ImportOptions
    progress: Callable[[float], None]  # takes the share that is done of the step in hand
    heading: str = ""
    prose: str = ""  # what is written round the table, which may say how to roll it

    def reporting(self, rows: Sequence[Each]) -> Iterator[Each]:
        """The rows, with a report of progress now and then."""
        for index, row in enumerate(rows, 1):
            if index % _ROWS_BETWEEN_REPORTS == 0:
                self.progress(index / len(rows))
            yield row


class Overlap(Enum):
    """What a roll gives when several rows have it."""

    REFUSED = auto()
    FIRST_ROW = auto()
    EVERY_ROW = auto()


class DraftRow(Struct, gc=False):
    """In one draft, all entries have a span, or all have a weight, or none has either."""

    place: int
    text: str
    span: RollRange | None = None
    weight: Fraction | None = None
    again: int | None = None  # None leaves it to the row's words
    distinct: bool = False


class Draft(Struct):
    title: str  # may be empty
    entries: list[DraftRow] = []
    dice: str | None = None  # where the file names them
    likely_dice: str | None = None  # named in the prose nearby, and used only if they fit
    unit: str = "line"  # what an entry's place counts
    advice: str = ""  # for a gap or an overlap, if the numbers may not be rolls at all
    # A person's gap or overlap is a slip. A program's has the meaning that the program gives it.
    rerolls_gaps: bool = False
    overlap: Overlap = Overlap.REFUSED
    captions: list[str] = []  # the lines that were taken as a title or header
    notes: list[str] = []
    keys: list[str] = []
    columns: "list[Draft]" = []  # in place of entries, if each is rolled by itself
    fault: str = ""  # why it is skipped
