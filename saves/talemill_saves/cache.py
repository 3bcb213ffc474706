"""A disposable copy of the ledger, so that opening a campaign need not replay it.

It counts only if this very code wrote it, and the log still starts with the bytes that it covers.
Checking the latter is also what finds damage in the part of the log that is not replayed.
"""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import msgspec

import talemill_core
from talemill_core.kernel.ledger import Ledger, Snapshot
from talemill_core.text.errors import Orphaned
from talemill_saves import codec, files, frames


class Position(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """How far a log has been read."""

    end: int = frames.HEADER_SIZE
    checksum: int = crc32(frames.header())  # of everything before `end`

    def after(self, frame: frames.Frame) -> "Position":
        return Position(frame.end, crc32(frame.data, self.checksum))

    def holds_for(self, log: BinaryIO, size: int) -> bool:
        return self.end <= size and frames.checksum(log, self.end) == self.checksum


class _Contents(msgspec.Struct, array_like=True):
    position: Position
    snapshot: Snapshot
    entries: list[bytes]


@cache
def _code_version() -> int:
    """From the source itself, which an install from git changes under one version number."""
    version = 0
    for folder, _, names in sorted(os.walk(talemill_core.__path__[0])):  # quicker than pathlib
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(f"{folder}/{name}", "rb", buffering=0) as source:  # noqa: PTH123
                version = crc32(source.read(), version)
    return version


def _seal(body: bytes) -> bytes:
    return crc32(body, _code_version()).to_bytes(4)


def load(path: Path, log: BinaryIO, size: int) -> tuple[Ledger, Position] | None:
    with suppress(OSError, ValueError, Orphaned):
        data = path.read_bytes()
        seal, body = data[:4], data[4:]
        if seal == _seal(body):
            contents = msgspec.msgpack.decode(body, type=_Contents)
            if contents.position.holds_for(log, size):
                entries = [codec.parse(entry) for entry in contents.entries]
                return Ledger.restore(contents.snapshot, entries), contents.position
    return None


def remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    files.remove_drafts(path)


def store(path: Path, ledger: Ledger, position: Position) -> None:
    snapshot, entries = ledger.snapshot()
    contents = _Contents(position, snapshot, list(map(codec.encode, entries)))
    body = msgspec.msgpack.encode(contents)
    with suppress(OSError):  # without a cache, the next start is slower and no worse
        files.make_private_folder(path.parent)
        with files.writing(path, durable=False) as file:
            file.write(_seal(body) + body)
