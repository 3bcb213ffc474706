"""Fitting tables that have been read into a library: their names, their links and their calls."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from talemill_core.kernel.table import Table
from talemill_core.tables.calls import call_faults
from talemill_core.tables.links import Linker
from talemill_core.tables.names import distinct_names, name_key, qualified_names
from talemill_core.tables.report import ImportReport, ReadTable, Skipped
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import listed, quote

_TAKEN = "the library already has that name. To replace it, end the line with --force."


def admit(read: ImportReport, library: Mapping[str, Table], *, force: bool) -> ImportReport:
    """The tables that can join the library, which is given by name key, and why the rest can't."""
    found = {name_key(each.table.name): each for each in _named(read.tables)}
    linker = Linker(list(found.values()), library.values())
    faults: dict[str, str] = {}
    for key, each in found.items():
        try:
            found[key] = linker.linked(each)
        except Refusal as refusal:
            faults[key] = str(refusal)

    taken = set() if force else found.keys() & library.keys()
    new = {key: each.table for key, each in found.items() if key not in taken}
    # A row must never call a stranger that merely has the name of its own table.
    strangers = {key for key in taken if found[key].table.rows != library[key].rows}
    faults = call_faults(new, library, faults, strangers) | dict.fromkeys(taken, _TAKEN)

    admitted = {key: each for key, each in found.items() if key not in faults}
    skipped = [
        Skipped(each.table.name, faults[key]) for key, each in found.items() if key in faults
    ]
    notices = [*read.notices, *_replacements(admitted, library)]
    return ImportReport(list(admitted.values()), [*read.skipped, *skipped], notices)


def _named(tables: Sequence[ReadTable]) -> list[ReadTable]:
    """Where two files use one name, their own names go first, and then their folders'."""
    paths = []
    for each in tables:
        *folders, file = each.file
        parts = (*folders, file.rpartition(".")[0] or file, each.title)
        paths.append([list(same)[-1] for _, same in groupby(parts, name_key)])
    names = distinct_names(qualified_names(paths, [1] * len(paths)))
    return [
        replace(each, table=replace(each.table, name=name))
        for each, name in zip(tables, names, strict=True)
    ]


def _replacements(admitted: Mapping[str, ReadTable], library: Mapping[str, Table]) -> list[str]:
    changed = {
        key: quote(library[key].name)
        for key, each in admitted.items()
        if key in library and library[key].rows != each.table.rows
    }
    if not changed:
        return []
    callers = [
        quote(table.name)
        for key, table in library.items()
        if key not in admitted and any(name_key(called) in changed for _, called in table.calls())
    ]
    effect = f" That also changes what {listed(callers)} can roll." if callers else ""
    return [f"Replaced {listed(changed.values())}.{effect}"]
