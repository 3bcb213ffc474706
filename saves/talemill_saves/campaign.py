"""An open campaign: the one way in which a command is played and made safe.

A move runs: lock, open, read what others appended, decide, append, flush, close, reply. A look
takes no lock. No descriptor is kept between commands, since git, a sync tool or a restore may
replace the file. One thread at a time may use a Campaign.
"""

import errno
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from random import Random
from typing import BinaryIO, NamedTuple

from msgspec import Struct

from talemill_core.catalogue import FEATURES, GRAMMAR
from talemill_core.kernel import play
from talemill_core.kernel.command import Access, Request
from talemill_core.kernel.context import Caller, Context
from talemill_core.kernel.event import Entry
from talemill_core.kernel.journal_events import Purged, Reversal
from talemill_core.kernel.ledger import Ledger
from talemill_core.kernel.table import Library
from talemill_core.text.errors import Orphaned, Refusal
from talemill_core.text.reply import Reply
from talemill_core.text.strings import counted
from talemill_saves import cache, codec, files, frames
from talemill_saves.archive import FileArchive
from talemill_saves.errors import Gone, Unusable, refusing
from talemill_saves.follower import Follower, Stamp
from talemill_saves.locking import CampaignLock
from talemill_saves.losses import LastId, Loss, find_loss
from talemill_saves.progress import Progress, silent


class Played(NamedTuple):
    reply: Reply
    entry: Entry | None = None  # for a move


class Notice(Struct, frozen=True):
    """Something that has befallen the file, which the player must be told."""

    text: str
    kept: Path | None = None

    def __str__(self) -> str:
        return f"{self.text} The bad tail is kept as {self.kept}" if self.kept else self.text


class Campaign:
    """One campaign's file, and the ledger that follows it."""

    def __init__(
        self, path: Path, data_folder: Path, library: Library, progress: Progress = silent
    ) -> None:
        self.path = path
        self.name = path.stem
        self.loss: Loss | None = None  # as of the latest `refresh` or `play`
        self.cache_path = data_folder / "cache" / f"{self.name}.cache"
        self.last_played = LastId(self.cache_path.with_suffix(".last"))
        self._folder = path.parent
        self._data_folder = data_folder
        self.library = library
        self._progress = progress
        self._follower = Follower(self.cache_path, progress)
        self._notices: list[Notice] = []
        self._replacements_told = 0
        self._inode = 0

    @property
    def ledger(self) -> Ledger:
        """As of the latest `refresh` or `play`, as is `archive`."""
        return self._follower.ledger

    @property
    def archive(self) -> FileArchive:
        return FileArchive(self.path, self._follower.position.end, self._inode, self._progress)

    @property
    def replacements(self) -> int:
        return self._follower.replacements

    @property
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
            replaced = f"The campaign's file was replaced. Play goes on from its {held}."
            notices.insert(0, Notice(replaced))
        return notices

    def refresh(self) -> None:
        """It never changes the file, whose bad tail may be a copy that is still under way."""
        if self.has_changed():
            with refusing("read the campaign"), self._read(to_write=False):
                pass

    def look(self, request: Request, caller: Caller, dice: Random) -> Callable[[], Reply]:
        """What makes a look's reply, as of now. Any thread may call that, while play goes on."""
        self.refresh()
        context = self._context(self.ledger.copy(), caller, dice)

        def reply() -> Reply:
            outcome = play.decide(request, context, FEATURES)
            assert isinstance(outcome, Reply), "a look records nothing"
            return outcome

        return reply

    def play(
        self, request: Request, caller: Caller, dice: Random, source: bytes | None = None
    ) -> Played:
        """A `source` that has been played before gets its recorded result, and rolls nothing."""
        if request.command.access is Access.LOOK:
            return Played(self.look(request, caller, dice)())
        self.refresh()  # a long replay must not happen under the lock
        with self._writable() as file:
            if source is not None and source in self.ledger.sources:
                return self._played(next(self.archive.forward(self.ledger.sources[source])), caller)
            outcome = play.decide(
                request, self._context(self.ledger, caller, dice), FEATURES, source
            )
            if isinstance(outcome, Entry):
                self._save(file, outcome)
        return self._played(outcome, caller)

    def _context(self, ledger: Ledger, caller: Caller, dice: Random) -> Context:
        now = int(time.time())
        return Context(ledger, self.archive, self.library, caller, dice, now, GRAMMAR.command_words)

    def _played(self, outcome: Reply | Entry, caller: Caller) -> Played:
        if isinstance(outcome, Reply):
            return Played(outcome)
        return Played(play.answer(outcome, self.ledger.game, caller.venue), outcome)

    @contextmanager
    def _read(self, *, to_write: bool) -> Iterator[BinaryIO]:
        """The file, with the ledger brought up to its end."""
        # Before the file, so that another's move in between can't pass for a loss.
        last_played = self.last_played.read() if self.has_changed() else None
        try:
            # Unbuffered, so that a failed write leaves nothing behind to be written later.
            file = self.path.open("r+b", buffering=0) if to_write else self.path.open("rb")
        except FileNotFoundError:
            raise Gone(is_link=self.path.is_symlink()) from None
        with file:
            follower, is_opening = self._follower, not self._inode
            follower.read_on(file)
            assert follower.stamp is not None
            self._inode = follower.stamp.identity[1]
            if last_played is not None or (follower.bad_tail is not None and not self.loss):
                known = self.loss
                self.loss = find_loss(
                    file, follower.bad_tail, self.ledger.last_id, last_played or 0
                )
                self._tell_of_loss(known, is_opening=is_opening)
            yield file

    def _tell_of_loss(self, known: Loss | None, *, is_opening: bool) -> None:
        """Once, however a file grows as it is copied in. An append under way is no news."""
        loss = self.loss
        if loss is None or (loss.unreadable and not loss.needs_repair and not is_opening):
            return
        is_settled = known and known.unreadable and not loss.unreadable
        if not known or is_settled or (loss.needs_repair and not known.needs_repair):
            self._notices.append(Notice(str(loss)))

    def _take_back_notice(self, loss: Loss | None) -> None:
        """The move itself is about to say it."""
        self._notices = [notice for notice in self._notices if notice != Notice(str(loss))]

    @contextmanager
    def _writable(self) -> Iterator[BinaryIO]:
        with refusing("write to the campaign"):
            if not os.access(self._folder, os.W_OK) and self._folder.exists():
                raise OSError(errno.EROFS, "its folder is read-only")
            with self.lock.held(), self._read(to_write=True) as file:
                if self.loss and self.loss.needs_repair:
                    self._take_back_notice(self.loss)
                    raise Unusable(str(self.loss))
                if self._follower.bad_tail is not None:
                    self._set_aside(file, self._follower.bad_tail)
                yield file

    def _set_aside(self, file: BinaryIO, offset: int) -> None:
        size = os.fstat(file.fileno()).st_size
        if size > offset:
            kept = files.beside(self.path, "tail")
            with files.writing(kept) as tail:
                tail.writelines(frames.chunks(file, offset, size))
            self._take_back_notice(self.loss)
            self._notices.append(Notice(str(self.loss), kept))
        else:
            self._notices.append(Notice("The campaign's file was empty, so it starts afresh."))
        file.truncate(offset)
        if offset == 0:
            _write_at(file, 0, frames.header())
        self._follower.read_on(file)
        self.last_played.write(self.ledger.last_id)
        self.loss = None

    def _save(self, file: BinaryIO, entry: Entry) -> None:
        body = codec.encode(entry)
        if len(body) > frames.MAX_BODY:
            raise Refusal("That is too much for one entry.")
        replayed = self._rehearse(codec.parse(body))
        if isinstance(entry.event, Purged):
            from talemill_saves import purging  # which few runs need

            file.close()  # Windows can't replace a file that is open
            cache.remove(self.cache_path)
            purging.rewrite(self.archive, entry.event.target, entry, self._data_folder)
            self.refresh()
        else:
            frame = frames.Frame.at(self._follower.position.end, frames.wrap(body))
            _write_at(file, frame.start, frame.data)
            self._follower.appended(file, entry, frame, replayed)
        self.last_played.write(entry.id)
        self.loss = None

    def _rehearse(self, entry: Entry) -> Ledger | None:
        """Nothing is written that can't be read back. If that took a replay, this returns it."""
        if not isinstance(entry.event, Reversal):
            game = self.ledger.game
            for event in entry.events:
                game = event.apply(game, entry)
            return None
        with suppress(Orphaned):
            self.ledger.copy().add(entry)
            return None
        try:
            return Ledger.replay(lambda: chain(self.archive.forward(), [entry]))
        except Orphaned:
            raise Refusal("That would leave an entry without one that it rests on.") from None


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
