"""Telling the one entry that a crash can tear from a greater loss."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from talemill_core.text.strings import counted
from talemill_saves import files, frames

_USUAL_ENTRY = 80  # bytes


class LastId:
    """The id last played on this machine, kept apart from the campaign so as to outlive its end.

    It is written after the entry and never flushed, so it may be too low but is never too high.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> int:
        with suppress(OSError, ValueError):
            return int(self.path.read_bytes())
        return 0

    def write(self, entry_id: int) -> None:
        with suppress(OSError):
            try:
                descriptor = os.open(self.path, os.O_WRONLY | os.O_CREAT, files.PRIVATE)
            except FileNotFoundError:
                files.make_private_folder(self.path.parent)
                descriptor = os.open(self.path, os.O_WRONLY | os.O_CREAT, files.PRIVATE)
            try:
                os.write(descriptor, b"%12d" % entry_id)
            finally:
                os.close(descriptor)


class Loss(Struct, frozen=True):
    """What is missing after the last entry that can be read."""

    last_id: int
    unreadable: int  # bytes
    entries: int
    is_estimate: bool = False

    @property
    def needs_repair(self) -> bool:
        """A file that is merely shorter may be a backup, put back on purpose."""
        return self.entries > 1 and self.unreadable > 0

    def __str__(self) -> str:
        first, last = self.last_id + 1, self.last_id + self.entries
        ids = f"entries #{first} to #{last} are" if last > first else f"entry #{first} is"
        if not self.unreadable:
            return (
                f"The file is shorter than it was: {ids} no longer in it. Unless a backup brings "
                f"them back, new entries are numbered from #{first} again."
            )
        tail = f"The file ends in {counted(self.unreadable, 'unreadable byte')}"
        if not self.needs_repair:
            lost = f"{ids} lost" if self.entries else "no line that was answered here is lost"
            lost = f"at most entry #{first} is lost" if self.is_estimate else lost
            return f"{tail}, as after a crash: {lost}. The next entry is #{first}."
        ids = f"about {self.entries:,} entries from #{first} on are" if self.is_estimate else ids
        return (
            f"{tail}, which is more than a crash can tear: {ids} lost. Nothing is written until "
            "the terminal imports a backup, or goes on without them by “campaign repair”."
        )


def find_loss(file: BinaryIO, tail: int | None, last_id: int, last_played: int) -> Loss | None:
    """`tail` is the offset of whatever follows the last whole entry."""
    size = os.fstat(file.fileno()).st_size
    unreadable = 0 if tail is None else size - tail
    if last_played > last_id:
        return Loss(last_id, unreadable, last_played - last_id)
    if tail is None or not unreadable:
        return None
    if last_id and last_played == last_id:
        return Loss(last_id, unreadable, 0)
    if frames.is_one_torn_frame(file, tail, size):
        return Loss(last_id, unreadable, 1, is_estimate=True)
    usual = (tail - frames.HEADER_SIZE) / last_id if last_id else _USUAL_ENTRY
    return Loss(last_id, unreadable, max(1, round(unreadable / usual)), is_estimate=True)
