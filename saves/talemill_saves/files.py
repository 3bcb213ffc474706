"""Writing a file privately, and whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from time import strftime
from typing import BinaryIO

PRIVATE = 0o600
ORDINARY = 0o666  # less the umask


def make_private_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(0o700, exist_ok=True)
        sync_folder(folder.parent)


@contextmanager
def draft(path: Path, mode: int = PRIVATE) -> Iterator[tuple[BinaryIO, Path]]:
    """A file beside `path`, which is gone afterwards unless it has been moved."""
    temporary = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file, temporary
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def writing(path: Path, *, durable: bool = True, mode: int = PRIVATE) -> Iterator[BinaryIO]:
    """The file takes its name only once it is complete."""
    with draft(path, mode) as (file, temporary):
        yield file
        if durable:
            flush(file)
        file.close()
        temporary.replace(path)
    if durable:
        sync_folder(path.parent)


def flush(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """A new name is on disk only once its folder is. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def beside(path: Path, label: str) -> Path:
    """A free name such as `game.tail-20261231-120000`, which no listing takes for a campaign."""
    stem = f"{path.stem}.{label}-{strftime('%Y%m%d-%H%M%S')}"
    names = (path.with_name(f"{stem}-{attempt}" if attempt else stem) for attempt in count())
    return next(name for name in names if not name.exists())
