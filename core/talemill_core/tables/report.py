"""What an import read, how it read it, and what it left out."""

from msgspec import Struct

from talemill_core.kernel.table import Table


class Skipped(Struct, frozen=True):
    """A table or a whole file."""

    name: str
    reason: str


class ReadTable(Struct, frozen=True):
    table: Table
    title: str  # its name within its file
    file: tuple[str, ...]  # the path from the imported folder
    notes: list[str]  # each guess, with the option that overrules it


class ImportReport(Struct):
    tables: list[ReadTable] = []
    skipped: list[Skipped] = []
    notices: list[str] = []  # about whole files
