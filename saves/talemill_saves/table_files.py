"""The files that `table import` reads. Loaded only for that."""

import os
from collections.abc import Iterator
from pathlib import Path

from talemill_core.kernel.table import Table
from talemill_core.tables.names import name_key
from talemill_core.tables.readers.files import SUFFIXES, read_file
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote
from talemill_saves.text_files import read_text, shown

MAX_FILE_BYTES = 20_000_000
MAX_FOLDER_BYTES = 100_000_000
MAX_FILES = 5_000

_NOT_TABLES = ("readme", "license", "licence", "changelog")


def read_tables(path: Path, skip: Path) -> list[Table]:
    """Every table in a file, or in a folder and those under it, leaving out the folder `skip`."""
    try:
        found: dict[str, tuple[Path, Table]] = {}
        for file in _checked_files(path, skip):
            for table in read_file(file.name, read_text(file)):
                first, _ = found.setdefault(name_key(table.name), (file, table))
                if first != file:
                    raise Refusal(
                        f"{shown(first)} and {shown(file)} both have a table "
                        f"{quote(table.name)}. Rename one of them."
                    )
    except OSError as error:
        raise Refusal(f"Can't read {shown(error.filename or path)}: {error.strerror}.") from error
    return [table for _, table in found.values()]


def _checked_files(path: Path, skip: Path) -> list[Path]:
    """Sizes are checked for all before any is read."""
    files, total = [], 0
    for file in _walk(path, skip.resolve()) if path.is_dir() else [path]:
        size = file.stat().st_size
        if not file.is_file():
            raise Refusal(f"{shown(file)} is not an ordinary file.")
        if size > MAX_FILE_BYTES:
            raise Refusal(f"{shown(file)} is too large: a table file can be 20 MB at most.")
        files.append(file)
        total += size
        if total > MAX_FOLDER_BYTES or len(files) > MAX_FILES:
            raise Refusal(
                f"One import takes {MAX_FILES:,} files and 100 MB at most. Do it in parts."
            )
    if not files:
        raise Refusal(f"{shown(path)} holds no .txt, .md, .csv, .tsv or .json files.")
    return files


def _walk(folder: Path, skip: Path) -> Iterator[Path]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        path = Path(entry.path)
        if entry.name.startswith((".", "~$", "__MACOSX")):
            continue
        if entry.is_dir(follow_symlinks=False):
            if path.resolve() != skip:
                yield from _walk(path, skip)
        elif path.suffix[1:].lower() in SUFFIXES and path.stem.lower() not in _NOT_TABLES:
            yield path
