"""Writing a file privately, and whole or not at all."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from time import strftime
from typing import BinaryIO
from zlib import crc32

PRIVATE = 0o600
ORDINARY = 0o666  # less the umask
_MOST_UNFLUSHED = 1 << 20  # bytes


def make_private_folder(folder: Path) -> None:
    if not followed(folder).is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(0o700, exist_ok=True)
        sync_folder(folder.parent)


def followed(path: Path) -> Path:
    """What a link points to. One that points to nothing is an error, and never a free name."""
    if not path.is_symlink():
        return path
    if not path.exists():
        raise OSError(errno.ENOLINK, "it is a link to something that is not there now")
    return path.resolve()


@contextmanager
def draft(path: Path, mode: int = PRIVATE) -> Iterator[tuple[BinaryIO, Path]]:
    """A file beside `path`, which is gone afterwards unless it has been moved."""
    temporary = path.with_name(f"{_draft_prefix(path)}{os.urandom(6).hex()}.part")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file, temporary
    finally:
        temporary.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Those that a crash left behind."""
    for left in path.parent.glob(f"{_draft_prefix(path)}*.part"):
        left.unlink(missing_ok=True)


def _draft_prefix(path: Path) -> str:
    return f".{crc32(os.fsencode(path.name)):08x}-"


@contextmanager
def writing(path: Path, *, durable: bool = True, mode: int = PRIVATE) -> Iterator[BinaryIO]:
    """The file takes its name only once it is complete.

    A link stays a link, and nobody gains access that the old file denied them.
    """
    path = followed(path)
    with suppress(FileNotFoundError):
        mode &= path.stat().st_mode | PRIVATE
    with draft(path, mode) as (file, temporary):
        yield file
        if durable:
            flush(file)
        file.close()
        temporary.replace(path)
    if durable:
        sync_folder(path.parent)


def write_steadily(file: BinaryIO, pieces: Iterable[bytes]) -> None:
    """One flush of a long file would hold up every move's flush on the same disk."""
    unflushed = 0
    for piece in pieces:
        unflushed += file.write(piece)
        if unflushed >= _MOST_UNFLUSHED:
            flush(file)
            unflushed = 0


def flush(file: BinaryIO) -> None:
    file.flush()
    _sync(file.fileno())


def sync_folder(folder: Path) -> None:
    """A new name is on disk only once its folder is. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # where fsync stops at the drive's own cache
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):  # a network share
                raise
        else:
            return
    os.fsync(descriptor)


def beside(path: Path, label: str) -> Path:
    """A free name such as `game.tail-20261231-120000`, which no listing takes for a campaign."""
    stem = f"{path.stem}.{label}-{strftime('%Y%m%d-%H%M%S')}"
    names = (path.with_name(f"{stem}-{attempt}" if attempt else stem) for attempt in count())
    return next(name for name in names if not os.path.lexists(name))
