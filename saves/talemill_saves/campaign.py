"""An open campaign: the one way in which a command is played and made safe.

A move runs: lock, open, read what others appended, decide, append, flush, close, reply. A look
takes no lock. No descriptor is kept between commands, since git, a sync tool or a restore may
replace the file. One thread at a time may use a Campaign.
"""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from random import Random
from typing import BinaryIO, NamedTuple

from talemill_core import play
from talemill_core.catalogue import GRAMMAR
from talemill_core.command import Access, Seat, Turn
from talemill_core.dice.rolling import Roller
from talemill_core.errors import Refusal
from talemill_core.event import Entry
from talemill_core.grammar import Request
from talemill_core.ledger import Ledger
from talemill_core.reply import Reply
from talemill_core.tables.table import Library
from talemill_core.text import counted
from talemill_saves import codec, files, frames
from talemill_saves.archive import FileArchive
from talemill_saves.errors import Unusable, refusing
from talemill_saves.follower import Follower, Stamp
from talemill_saves.locking import CampaignLock
from talemill_saves.progress import Progress, silent


class Played(NamedTuple):
    reply: Reply
    entry: Entry | None = None  # for a move


class Notice(NamedTuple):
    """Something that has befallen the file, which the player must be told."""

    text: str
    kept: Path | None = None

    def __str__(self) -> str:
        return f"{self.text} The bad tail is kept as {self.kept}" if self.kept else self.text


class Campaign:
    def __init__(
        self, path: Path, cache_path: Path, library: Library, progress: Progress = silent
    ) -> None:
        self.path = path
        self.name = path.stem
        self.library = library
        self._progress = progress
        self._follower = Follower(cache_path, progress)
        self._notices: list[Notice] = []
        self._replacements_told = 0
        self._is_new = True

    @property
    def ledger(self) -> Ledger:
        """As of the latest `refresh` or `play`, as is `archive`."""
        return self._follower.ledger

    @property
    def archive(self) -> FileArchive:
        return FileArchive(self.path, self._follower.position.end, self._progress)

    @property
    def replacements(self) -> int:
        return self._follower.replacements

    @cached_property
    def lock(self) -> CampaignLock:
        return CampaignLock(self.path)

    def has_changed(self) -> bool:
        """One `stat`, for those who poll."""
        try:
            return Stamp.of(self.path.stat()) != self._follower.stamp
        except OSError:
            return True

    @property
    def has_notices(self) -> bool:
        return bool(self._notices) or self._replacements_told != self.replacements

    def take_notices(self) -> list[Notice]:
        notices, self._notices = self._notices, []
        if self._replacements_told != self.replacements and self._follower.stamp:
            self._replacements_told = self.replacements
            held = counted(self.ledger.last_id, "entry", "entries")
            notices.append(
                Notice(f"The campaign's file was replaced. Play goes on from its {held}.")
            )
        return notices

    def refresh(self) -> None:
        """A bad tail is set aside on opening, and otherwise only by a move: while the campaign is
        open, it is more likely an append or a restore that is still under way.
        """
        if not self.has_changed():
            return
        with refusing("read the campaign"), self._opened(to_write=False) as file:
            self._follower.read_on(file)
        opening, self._is_new = self._is_new, False
        if opening and self._follower.bad_tail is not None:
            try:
                with self._writable():
                    pass
            except Unusable as refusal:
                self._notices.append(Notice(f"The file ends in an unfinished entry. {refusal}"))

    def play(
        self, request: Request, seat: Seat, dice: Random, source: bytes | None = None
    ) -> Played:
        """A `source` that has been played before gets its recorded result, and rolls nothing."""
        if request.command.access is Access.LOOK or self._follower.stamp is None:
            self.refresh()  # a long replay must not happen under the lock
        if request.command.access is Access.LOOK:
            return self._played(play.decide(request, self._turn(seat, dice)))
        with self._writable() as file:
            if source is not None and source in self.ledger.sources:
                return self._played(next(self.archive.forward(self.ledger.sources[source])))
            outcome = play.decide(request, self._turn(seat, dice), source)
            if isinstance(outcome, Entry):
                self._append(file, outcome)
        return self._played(outcome)

    def _turn(self, seat: Seat, dice: Random) -> Turn:
        now = int(time.time())
        return Turn(self.ledger, self.archive, self.library, GRAMMAR, seat, dice, Roller(dice), now)

    def _played(self, outcome: Reply | Entry) -> Played:
        if isinstance(outcome, Reply):
            return Played(outcome)
        return Played(play.answer(outcome, self.ledger.game), outcome)

    def _opened(self, *, to_write: bool) -> BinaryIO:
        try:
            # Unbuffered, so that a failed write leaves nothing behind to be written later.
            return self.path.open("r+b", buffering=0) if to_write else self.path.open("rb")
        except FileNotFoundError:
            raise Unusable(
                "The campaign's file is gone. If it was renamed, open it by its new name."
            ) from None

    @contextmanager
    def _writable(self) -> Iterator[BinaryIO]:
        with refusing("write to the campaign"):
            if self.path.parent.exists() and not os.access(self.path.parent, os.W_OK):
                raise OSError(errno.EROFS, "its folder is read-only")
            with self.lock.held(), self._opened(to_write=True) as file:
                self._follower.read_on(file)
                if self._follower.bad_tail is not None:
                    self._set_aside(file, self._follower.bad_tail)
                yield file

    def _set_aside(self, file: BinaryIO, offset: int) -> None:
        size = os.fstat(file.fileno()).st_size
        if size > offset:
            kept = files.beside(self.path, "tail")
            with files.writing(kept) as tail:
                tail.writelines(frames.chunks(file, offset, size))
            torn = counted(size - offset, "unreadable byte")
            what = f"The campaign ended in {torn}, as after a crash. Every whole entry is safe."
            self._notices.append(Notice(what, kept))
        else:
            self._notices.append(Notice("The campaign's file was empty, so it starts afresh."))
        file.truncate(offset)
        if offset == 0:
            _write_at(file, 0, frames.header())
        self._follower.read_on(file)

    def _append(self, file: BinaryIO, entry: Entry) -> None:
        body = codec.encode(entry)
        if len(body) > frames.MAX_BODY:
            raise Refusal("That is too much for one entry.")
        game = self.ledger.game
        for event in codec.parse(body).events:  # nothing is written that can't be replayed
            game = event.apply(game, entry)
        frame = frames.Frame(self._follower.position.end, frames.wrap(body))
        _write_at(file, frame.start, frame.data)
        self._follower.appended(file, entry, frame)


def _write_at(file: BinaryIO, offset: int, data: bytes) -> None:
    try:
        file.seek(offset)
        while data:
            data = data[file.write(data) :]
        files.flush(file)
    except BaseException:
        with suppress(OSError):  # failing that, the next writer sets the tail aside
            file.truncate(offset)
        raise
