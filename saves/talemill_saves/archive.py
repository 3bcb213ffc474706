"""Streaming a campaign's entries, in either direction. No lock is needed: frames never change."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from talemill_core.kernel.event import Entry
from talemill_saves import codec, frames
from talemill_saves.errors import Damaged, Unusable, refusing
from talemill_saves.progress import Progress, silent

_NEAR_ENOUGH = 2_048  # bytes
_STRETCH = 32_768  # bytes


class FileArchive(Struct, frozen=True):
    """A campaign's entries up to a fixed end, whatever is appended later."""

    path: Path
    end: int
    inode: int  # a purge or a repair puts another file in its place
    progress: Progress = silent

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        with refusing("read the campaign"), self.path.open("rb") as file:
            if os.fstat(file.fileno()).st_ino != self.inode:
                raise Unusable("The campaign's file was rewritten just as it was read. Try again.")
            yield file

    def forward(self, first_id: int = 1) -> Iterator[Entry]:
        with self.opened() as file:
            reached = self.offset_shortly_before(file, first_id)
            for frame in frames.forward(file, reached, self.end):
                entry, reached = codec.decode(frame.body), frame.end
                if entry.id >= first_id:
                    self.progress(entry.id, "Reading the journal", reached / self.end)
                    yield entry
            if reached != self.end:
                raise Damaged(reached)

    def backward(self) -> Iterator[Entry]:
        with self.opened() as file:
            for frame in frames.backward(file, self.end):
                entry = codec.decode(frame.body)
                self.progress(entry.id, "Reading the journal", 1 - frame.start / self.end)
                yield entry

    def amendments(self, first_id: int = 1) -> Iterator[Entry]:
        """Most stretches of a journal have none, and are passed over whole."""
        with self.opened() as file:
            first, end = self.offset_shortly_before(file, first_id), self.end
            for offset in reversed(range(first, end, _STRETCH)):
                frame = frames.next_frame(file, offset, end)
                start = frame.start if frame else end
                if codec.may_amend(frames.read(file, start, end)):
                    for entry in reversed(_amendments_between(file, start, end)):
                        self.progress(entry.id, "Gathering edits", 1 - start / self.end)
                        yield entry
                self.progress(0, "Gathering edits", 1 - start / self.end)
                end = start

    def played_from(self, source: bytes) -> Entry | None:
        with self.opened() as file:
            if not frames.holds(file, self.end, source):  # the usual case, and a quick one
                return None
        return next((entry for entry in self.backward() if entry.source == source), None)

    def offset_shortly_before(self, file: BinaryIO, entry_id: int) -> int:
        """A frame's offset, by bisection."""
        low, high = frames.HEADER_SIZE, self.end
        while entry_id > 1 and high - low > _NEAR_ENOUGH:
            middle = (low + high) // 2
            frame = frames.next_frame(file, middle, self.end)
            if frame and codec.decode(frame.body).id <= entry_id:
                low = frame.start
            else:
                high = middle
        return low


def _amendments_between(file: BinaryIO, start: int, end: int) -> list[Entry]:
    found = list(frames.forward(file, start, end))
    if found[-1].end != end:
        raise Damaged(found[-1].end)
    return [codec.decode(frame.body) for frame in found if codec.may_amend(frame.data)]
