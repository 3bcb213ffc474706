"""A table as some reader found it, before it is checked."""

from enum import Enum, auto
from fractions import Fraction

from msgspec import Struct

from talemill_core.tables.options import ImportOptions
from talemill_core.tables.readers.ranges import RollRange


class ReadingContext(Struct, frozen=True):
    """What a reader of lists or grids knows beside the rows."""

    stem: str  # the file's name
    options: ImportOptions
    heading: str = ""
    prose: str = ""  # what is written round the table, which may say how to roll it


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
