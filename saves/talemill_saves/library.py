"""The player's tables, shared by the terminal and the relay.

They live in one file that is only ever replaced whole. So a reader needs no lock, and an import
lands whole or not at all, even if the power fails.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from talemill_core.kernel.table import Table
from talemill_core.tables.names import name_key
from talemill_core.tables.options import ImportOptions
from talemill_core.tables.report import ImportReport
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote
from talemill_saves import files
from talemill_saves.errors import refusing
from talemill_saves.progress import Progress, silent

FORMAT = 1
LOCK_TIMEOUT = 10.0


class _Stored(msgspec.Struct):
    """A table is decoded only when it is wanted."""

    format: int = FORMAT
    tables: dict[str, msgspec.Raw] = {}


class _Snapshot(msgspec.Struct):
    """One version of the file. Threads share it, and only ever add to `decoded`."""

    stamp: tuple[int, ...] = ()
    encoded: dict[str, msgspec.Raw] = {}
    decoded: dict[str, Table] = {}


class TableLibrary:
    """Reads the file afresh whenever it has changed."""

    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / "tables" / "library.json"
        self._snapshot = _Snapshot()

    def names(self) -> Sequence[str]:
        return tuple(self._current().encoded)

    def get(self, name: str) -> Table:
        snapshot = self._current()
        if name not in snapshot.encoded:
            raise Refusal(f"There is no table {quote(name)}. `tables` lists them.")
        if name not in snapshot.decoded:
            with self._refusing("read"):
                snapshot.decoded[name] = msgspec.json.decode(snapshot.encoded[name], type=Table)
        return snapshot.decoded[name]

    def import_path(
        self, path: Path, options: ImportOptions, progress: Progress = silent
    ) -> ImportReport:
        """Add what can be taken from a file or folder, in one write."""
        from talemill_core.tables.importing import admit
        from talemill_saves.table_files import read_tables

        read = read_tables(path, self.path.parent, options, progress)
        if not read.tables:
            return read
        with self._editing() as tables:
            report = admit(read, tables, force=options.force)
            tables.update((name_key(each.table.name), each.table) for each in report.tables)
        return report

    def remove(self, name: str) -> None:
        from talemill_core.tables.calls import check_uncalled

        with self._editing() as tables:
            if tables.pop(name_key(name), None) is None:
                raise Refusal(f"There is no table {quote(name)}. `tables` lists them.")
            check_uncalled(name, tables.values())

    def _current(self) -> _Snapshot:
        with self._refusing("read"):
            try:
                status = files.followed(self.path).stat()
            except FileNotFoundError:
                return _Snapshot()
            stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
            snapshot = self._snapshot
            if snapshot.stamp != stamp:
                stored = msgspec.json.decode(self.path.read_bytes(), type=_Stored)
                if stored.format > FORMAT:
                    raise Refusal("A newer talemill wrote the table library. Upgrade to use it.")
                snapshot = self._snapshot = _Snapshot(stamp, stored.tables)
            return snapshot

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Table]]:
        """Every table by its name's key, to be saved unless the block raises."""
        from filelock import FileLock, Timeout

        folder = self.path.parent
        with self._refusing("change"):
            files.make_private_folder(folder)
            try:
                with FileLock(folder / "library.lock", timeout=LOCK_TIMEOUT, mode=0o600):
                    self._snapshot = _Snapshot()  # a writer never trusts a time stamp
                    tables = {name_key(name): self.get(name) for name in self.names()}
                    before = dict(tables)
                    yield tables
                    if tables != before:
                        self._write([tables[key] for key in sorted(tables)])
            except Timeout:
                raise Refusal("Another talemill is changing the tables. Try again.") from None

    def _write(self, tables: list[Table]) -> None:
        encoded = {table.name: msgspec.Raw(msgspec.json.encode(table)) for table in tables}
        with files.writing(self.path) as file:
            file.write(msgspec.json.encode(_Stored(FORMAT, encoded)))
        self._snapshot = _Snapshot()

    @contextmanager
    def _refusing(self, verb: str) -> Iterator[None]:
        """No message names the file, since chat may see it."""
        try:
            with refusing(f"{verb} the table library"):
                yield
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise Refusal(
                "The table library is damaged. Restore the data folder's tables, or move them away "
                "and import them again."
            ) from error
