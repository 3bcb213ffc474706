"""The files that `table import` reads. Loaded only for that."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from talemill_core.tables.options import ImportOptions
from talemill_core.tables.readers.files import SUFFIXES, read_file
from talemill_core.tables.readers.other_formats import FOREIGN_SUFFIXES, refuse_suffix
from talemill_core.tables.report import ImportReport, ReadTable, Skipped
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import listed, quote, tidy
from talemill_saves.progress import Progress
from talemill_saves.text_files import read_text

MAX_FILE_BYTES = 20_000_000
MAX_FOLDER_BYTES = 100_000_000
MAX_FILES = 5_000

_NOT_TABLES = ("readme", "license", "licence", "changelog")


def read_tables(path: Path, skip: Path, options: ImportOptions, progress: Progress) -> ImportReport:
    """What there is in a file, or in a folder and those under it, leaving out the folder `skip`."""
    report = ImportReport()
    files = _files(path, skip)
    encodings: dict[str, list[str]] = {}
    for index, file in enumerate(files):
        parts = file.relative_to(path).parts or (file.name,)
        name = tidy("/".join(parts))
        advance = partial(_advance, progress, index, len(files))
        advance(0)
        try:
            text, encoding = _text_of(file, options)
            if encoding:
                encodings.setdefault(encoding, []).append(quote(name))
            for found in read_file(parts, text, options, advance):
                if isinstance(found, ReadTable):
                    report.tables.append(found)
                else:
                    is_clear = len(files) == 1 or found.name in (name, file.stem)
                    where = "" if is_clear else f"in {quote(name)}, "
                    report.skipped.append(Skipped(found.name, where + found.reason))
        except Refusal as refusal:
            report.skipped.append(Skipped(name, str(refusal)))
        except OSError as error:
            report.skipped.append(Skipped(name, f"it can't be read: {error.strerror}."))
    report.notices = [
        f"Read {listed(names)} as {encoding}. If letters look wrong, save in UTF-8, or name the "
        "encoding (as in --encoding cp1252)."
        for encoding, names in encodings.items()
    ]
    return report


def _advance(progress: Progress, files_done: int, files: int, share: float) -> None:
    progress(0, "Importing tables", (files_done + share) / files)


def _text_of(file: Path, options: ImportOptions) -> tuple[str, str | None]:
    size = file.stat().st_size
    if file.is_dir():
        next(file.iterdir(), None)  # only a folder that can't be listed gets here; this says why
    if not file.is_file():
        raise Refusal("it is not an ordinary file.")
    refuse_suffix(_suffix(file))
    if size > MAX_FILE_BYTES:
        raise Refusal("it is too large: a table file can be 20 MB at most.")
    return read_text(file, options.encoding)


def _files(path: Path, skip: Path) -> list[Path]:
    """The limits are checked for all before any is read."""
    files, total = [], 0
    try:
        path.stat()
        for file in _walk(path, skip.resolve()) if path.is_dir() else [path]:
            files.append(file)
            size = file.stat().st_size if _suffix(file) in SUFFIXES and file.is_file() else 0
            total += size if size <= MAX_FILE_BYTES else 0
            if total > MAX_FOLDER_BYTES or len(files) > MAX_FILES:
                raise Refusal(
                    f"One import takes {MAX_FILES:,} files and 100 MB at most. Do it in parts."
                )
    except OSError as error:
        raise Refusal(f"Can't read {_shown(error.filename or path)}: {error.strerror}.") from error
    if not files:
        raise Refusal(f"{_shown(path)} holds no .txt, .md, .csv, .tsv, .json or .db files.")
    return files


def _walk(folder: Path, skip: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except PermissionError:
        yield folder  # to be named as skipped
        return
    for path in paths:
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if path.is_dir():
            if not path.is_symlink() and path.resolve() != skip:
                yield from _walk(path, skip)
        elif path.stem.lower() not in _NOT_TABLES and _suffix(path) in (
            *SUFFIXES,
            *FOREIGN_SUFFIXES,
        ):
            yield path


def _suffix(file: Path) -> str:
    return file.suffix[1:].lower()


def _shown(path: Path | str) -> str:
    return tidy(str(path)).replace("`", "'")
