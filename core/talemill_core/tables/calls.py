"""The rules for a library as a whole: every call has its table, and none comes round again."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from talemill_core.kernel.table import Row, Table
from talemill_core.tables.names import MAX_DEPTH, name_key
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import listed, nearest, quote


def check_calls(tables: Iterable[Table]) -> None:
    by_key = {name_key(table.name): table for table in tables}
    calls: dict[str, dict[str, Row]] = {key: {} for key in by_key}
    for key, table in by_key.items():
        for row, called in table.calls():
            if name_key(called) not in by_key:
                close = nearest(called, (other.name for other in by_key.values()))
                advice = f"Did you mean {quote(close)}?" if close else "Import the two together."
                raise Refusal(
                    f"{_place(table, row)} calls {quote(called)}, no such table. {advice}"
                )
            calls[key].setdefault(name_key(called), row)

    try:
        callees_first = list(TopologicalSorter(calls).static_order())
    except CycleError as error:
        steps = (
            f"{_place(by_key[caller], calls[caller][called])} calls {quote(by_key[called].name)}"
            for caller, called in pairwise(reversed(error.args[1]))
        )
        raise Refusal(f"Tables can't call each other in a cycle: {listed(steps)}.") from None

    depths: dict[str, int] = {}
    for key in callees_first:
        depths[key] = 1 + max((depths[called] for called in calls[key]), default=0)
        if depths[key] > MAX_DEPTH:
            raise Refusal(f"{quote(by_key[key].name)} calls tables more than {MAX_DEPTH} deep.")


def check_uncalled(name: str, tables: Iterable[Table]) -> None:
    for table in tables:
        for row, called in table.calls():
            if name_key(called) == name_key(name):
                raise Refusal(
                    f"{_place(table, row)} calls {quote(name)}. Remove or replace that table first."
                )


def _place(table: Table, row: Row) -> str:
    return f"{quote(table.name)}, row {row.rolls} ({quote(row.text)}),"
