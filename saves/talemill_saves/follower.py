"""Keeping a ledger in step with a file that others append to, and that may be replaced."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from talemill_core.kernel.event import Entry
from talemill_core.kernel.ledger import Ledger
from talemill_core.text.errors import Orphaned
from talemill_saves import cache, codec, frames
from talemill_saves.cache import Position
from talemill_saves.errors import Damaged, Unusable
from talemill_saves.progress import Progress

_CACHE_EVERY = 32_768  # bytes of log: a few hundred entries, or a millisecond or two of replay
_RECENT = 2_048


class Stamp(Struct, frozen=True):
    identity: tuple[int, int]
    size: int
    changed: tuple[int, int]

    @classmethod
    def of(cls, stat: os.stat_result) -> "Stamp":
        return cls((stat.st_dev, stat.st_ino), stat.st_size, (stat.st_mtime_ns, stat.st_ctime_ns))


class Follower:
    """Reads only what has been appended, unless the file no longer starts as it did."""

    def __init__(self, cache_path: Path, progress: Progress) -> None:
        self._cache_path = cache_path
        self._progress = progress
        self.ledger = Ledger()
        self.position = Position()
        self.replacements = 0  # how often the file has turned out to hold another history
        self.stamp: Stamp | None = None  # the file's, when it was last read to its end
        self.bad_tail: int | None = None  # the offset of what follows its last whole entry
        self._recent = bytearray()  # the last bytes read
        self._cached_to = 0
        self._unusable: tuple[Stamp, Unusable] | None = None

    def read_on(self, file: BinaryIO) -> None:
        """Take in what is new."""
        stamp = Stamp.of(os.fstat(file.fileno()))
        if stamp == self.stamp:
            return
        if self._unusable and self._unusable[0] == stamp:
            raise self._unusable[1].with_traceback(None)
        previous, self.stamp = self.stamp, None
        try:
            self.bad_tail = self._read_changes(file, previous, stamp)
        except Unusable as error:  # it took a pass over the file, which polling must not repeat
            self._unusable = (stamp, error)
            raise
        self.stamp = stamp

    def _read_changes(self, file: BinaryIO, previous: Stamp | None, stamp: Stamp) -> int | None:
        if previous and self._has_only_grown(file, previous, stamp):
            return self._read_entries(file, stamp)
        whole_header = frames.has_header(file, stamp.size)
        known = self.ledger.last_id
        was_rewritten = self._find_place(file, stamp.size)
        try:
            return self._read_entries(file, stamp) if whole_header else 0
        finally:
            # A purge rewrites the file, but it is the same story.
            self.replacements += was_rewritten and self.ledger.last_purge <= known

    def _read_entries(self, file: BinaryIO, stamp: Stamp) -> int | None:
        try:
            for entry, frame in self._entries(file, self.position.end, stamp.size):
                self._take(entry, frame)
        except Orphaned:
            self._replay(file, stamp.size)
        self._cache_if_due()
        if self.position.end == stamp.size:
            return None
        if frames.next_frame(file, self.position.end + 1, stamp.size):
            raise Damaged(self.position.end)
        return self.position.end

    def appended(
        self, file: BinaryIO, entry: Entry, frame: frames.Frame, ledger: Ledger | None = None
    ) -> None:
        """`ledger` is the one that has the entry, where working it out was slow."""
        self.stamp = None
        if ledger:
            self.ledger, self._cached_to = ledger, -_CACHE_EVERY
            self._pass(frame)
        else:
            self._take(entry, frame)
        self.stamp = Stamp.of(os.fstat(file.fileno()))
        self._cache_if_due()

    def _entries(
        self, file: BinaryIO, start: int, end: int
    ) -> Iterator[tuple[Entry, frames.Frame]]:
        for frame in frames.forward(file, start, end):
            entry = codec.decode(frame.body)
            self._progress(entry.id, "Replaying the campaign", frame.end / end)
            yield entry, frame

    def _replay(self, file: BinaryIO, size: int) -> None:
        """For an undo of an old entry. Failing that, the file is damaged."""
        self.ledger, self.position = Ledger(), Position()
        reached = Position()

        def read() -> Iterator[Entry]:
            nonlocal reached
            reached = Position()
            for entry, frame in self._entries(file, frames.HEADER_SIZE, size):
                yield entry
                reached = reached.after(frame)

        try:
            self.ledger = Ledger.replay(read)
        except Orphaned:
            raise Damaged(reached.end) from None
        self.position, self._cached_to = reached, -_CACHE_EVERY
        self._recent = self._read_recent(file)

    def _take(self, entry: Entry, frame: frames.Frame) -> None:
        try:
            self.ledger.add(entry)
        except Orphaned:
            raise
        except BaseException:  # Ctrl-C, say, with the ledger half changed
            self.ledger, self.position = Ledger(), Position()
            raise
        self._pass(frame)

    def _pass(self, frame: frames.Frame) -> None:
        self.position = self.position.after(frame)
        self._recent += frame.data
        del self._recent[:-_RECENT]

    def _has_only_grown(self, file: BinaryIO, previous: Stamp, stamp: Stamp) -> bool:
        """The cheap test. It tells an append from a longer file copied over this one."""
        longer = stamp.identity == previous.identity and stamp.size > previous.size
        return longer and bool(self._recent) and self._read_recent(file) == self._recent

    def _read_recent(self, file: BinaryIO) -> bytearray:
        end = self.position.end
        return bytearray(frames.read(file, max(frames.HEADER_SIZE, end - _RECENT), end))

    def _find_place(self, file: BinaryIO, size: int) -> bool:
        """True if the file no longer starts with what has been read."""
        has_read = self.ledger.last_id > 0
        if has_read and self.position.holds_for(file, size):
            return False
        cached = cache.load(self._cache_path, file, size)
        if not cached:
            with suppress(OSError):  # it may hold words that have been purged since
                self._cache_path.unlink()
        self.ledger, self.position = cached or (Ledger(), Position())
        self._recent = self._read_recent(file)
        self._cached_to = self.position.end
        return has_read

    def _cache_if_due(self) -> None:
        if self.position.end - self._cached_to >= _CACHE_EVERY:
            cache.store(self._cache_path, self.ledger, self.position)
            self._cached_to = self.position.end
