"""The rules for a library as a whole: every call has its table, and none comes round again."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from talemill_core.kernel.table import Row, Table
from talemill_core.tables.names import MAX_DEPTH, name_key
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote


def call_faults(
    new: Mapping[str, Table],
    library: Mapping[str, Table],
    known_faults: Mapping[str, str],
    strangers: Container[str],
) -> dict[str, str]:
    """Why each new table that can't be rolled can't. All are given by name key.

    `strangers` are tables of the library that no new table may call.
    """
    tables = {**library, **new}
    calls = {
        key: {name_key(name): row for row, name in table.calls() if name_key(name) in tables}
        for key, table in tables.items()
    }
    faults = {key: fault for key, fault in known_faults.items() if key in new}

    def blame(key: str, called: str, why: str) -> None:
        row = calls[key][called]
        faults.setdefault(key, f"row {row.rolls} calls {quote(tables[called].name)}, {why}.")

    depths: dict[str, int] = {}
    for key in _callees_first(calls):
        depths[key] = 1 + max((depths[called] for called in calls[key]), default=0)
        for called in calls[key]:
            if called in faults or (key in new and called in strangers):
                blame(key, called, "which was skipped")
            elif depths[called] >= MAX_DEPTH:
                blame(key, called, f"and so calls tables more than {MAX_DEPTH} deep")
    for key in calls.keys() - depths.keys():
        called = next(called for called in calls[key] if called not in depths)
        blame(key, called, "and the calls come round in a cycle")
    return {key: fault for key, fault in faults.items() if key in new}


def _callees_first(calls: Mapping[str, Iterable[str]]) -> Iterable[str]:
    """Leaves out the tables whose calls lead into a cycle."""
    sorter = TopologicalSorter(calls)
    with suppress(CycleError):
        sorter.prepare()
    while ready := sorter.get_ready():
        yield from ready
        sorter.done(*ready)


def check_uncalled(name: str, tables: Iterable[Table]) -> None:
    for table in tables:
        for row, called in table.calls():
            if name_key(called) == name_key(name):
                raise Refusal(
                    f"{_place(table, row)} calls {quote(name)}. Remove or replace that table first."
                )


def _place(table: Table, row: Row) -> str:
    return f"{quote(table.name)}, row {row.rolls} ({quote(row.text)}),"
