"""The commands that change the table library, and the report of an import."""

from collections.abc import Callable, Iterator

from talemill_core.features.campaign_tables import OwnTables, remove_table
from talemill_core.features.table_import import TABLE_IMPORT
from talemill_core.features.table_rolls import TABLE_REMOVE
from talemill_core.kernel.command import Command, Request
from talemill_core.tables.names import find
from talemill_core.tables.options import parse_options
from talemill_core.tables.report import ImportReport, ReadTable, Skipped
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Reply, Role, line, plain, prose
from talemill_core.text.strings import counted, listed, quote, shorten
from talemill_repl.paths import typed_path
from talemill_repl.session import Session

_MOST_NAMES = 30  # that were skipped for one reason; the JSON has them all
_SAMPLE_ROWS = 2
_SAMPLE_WIDTH = 72
_NEXT = (
    "`table show NAME` shows a whole table. To overrule a guess, import the file again with "
    "--force and the option in brackets."
)


def _import(session: Session, path: str, options: str) -> Reply:
    store = session.store
    report = store.library.import_path(typed_path(path), parse_options(options), store.progress)
    names = [each.table.name for each in report.tables]
    data = {
        "imported": names,
        "tables": names,
        "skipped": [{"name": each.name, "reason": each.reason} for each in report.skipped],
    }
    if not names:
        lines = [line("Nothing was imported."), *_skipped(report.skipped)]
        raise Refusal("\n".join(map(plain, lines)), data=data)
    return Reply(list(_told(report)), data)


def _told(report: ImportReport) -> Iterator[Line]:
    skipped = f", and skipped {len(report.skipped):,}" if report.skipped else ""
    yield line(f"Imported {counted(len(report.tables), 'table')}{skipped}.")
    for each in report.tables:
        yield from _reading(each)
    yield from (line(Role.ALERT(notice)) for notice in report.notices)
    yield from _skipped(report.skipped)
    yield prose(_NEXT, Role.FAINT)


def _reading(read: ReadTable) -> Iterator[Line]:
    table = read.table
    shown = table.rows[:_SAMPLE_ROWS]
    rows = (f"{row.rolls} {shorten(row.text, _SAMPLE_WIDTH // len(shown))}" for row in shown)
    sample = " / ".join([*rows, *["…"] * (len(table.rows) > _SAMPLE_ROWS)])
    yield line("• ", Role.NAME(table.name), Role.FAINT(f"  {table.describe()}: "), sample)
    yield from (line(Role.FAINT(f"    {note}")) for note in read.notes)


def _skipped(skipped: list[Skipped]) -> Iterator[Line]:
    """A line for each reason."""
    by_reason: dict[str, dict[str, None]] = {}
    for each in skipped:
        by_reason.setdefault(each.reason, {})[quote(each.name)] = None
    for reason, names in by_reason.items():
        yield line(Role.ALERT("Skipped "), f"{listed(names, most=_MOST_NAMES)}: {reason}")


def _remove(session: Session, name: str) -> Reply:
    game, library = session.campaign.ledger.game, session.store.library
    name = find(OwnTables(game, library), name)
    if name in game.tables:
        return session.play(Request(remove_table, name))
    library.remove(name)
    return Reply([line("Removed the table ", Role.NAME(name), ".")])


TABLE_HANDLERS: dict[Command, Callable[..., Reply]] = {TABLE_IMPORT: _import, TABLE_REMOVE: _remove}
