"""Checking a campaign's file from end to end, and saving what can be saved of a damaged one."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.kernel.event import Actor, Entry
from talemill_core.kernel.journal_events import Lost
from talemill_core.kernel.ledger import Ledger, undone_ids
from talemill_core.text.errors import Orphaned
from talemill_saves import codec, files, frames
from talemill_saves.campaign import Campaign
from talemill_saves.errors import Damaged, refusing
from talemill_saves.locking import Busy, CampaignLock
from talemill_saves.losses import find_loss
from talemill_saves.progress import Progress
from talemill_saves.store import keep_copy


class Report(Struct):
    entries: int = 0  # that can be read
    findings: list[str] = []
    original: Path | None = None  # where a repair kept it


def check(campaign: Campaign, progress: Progress) -> Report:
    """Changes nothing, and holds up no player."""
    path, last_played = campaign.path, campaign.last_played.read()
    with refusing("read the campaign"), files.followed(path).open("rb") as file:
        size = path.stat().st_size
        # Under the lock, the size can't be that of an append half done.
        with suppress(OSError, Busy), CampaignLock(path).held():
            size = os.fstat(file.fileno()).st_size
        return _Salvage(lambda entry: None, progress).run(file, size, last_played)


def repair(campaign: Campaign, progress: Progress) -> Report:
    path = campaign.path
    if not (report := check(campaign, progress)).findings:
        return report
    with refusing("repair the campaign"), CampaignLock(path).held():
        original = keep_copy(path, "damaged")
        with original.open("rb") as file, files.writing(path) as mended:
            mended.write(frames.header())
            salvage = _Salvage(
                lambda entry: mended.write(frames.wrap(codec.encode(entry))), progress
            )
            report = salvage.run(file, original.stat().st_size, campaign.last_played.read())
    return replace(report, original=original)


class _Salvage:
    """Every id keeps its place, so that later edits and undos still mean what they meant."""

    def __init__(self, keep: Callable[[Entry], object], progress: Progress) -> None:
        self._keep = keep
        self._progress = progress
        self._ledger = Ledger()
        self._void: set[int] = set()
        self._undone: set[int] = set()
        self._report = Report()
        self._tail: int | None = None

    def run(self, file: BinaryIO, size: int, last_played: int) -> Report:
        self._undone = undone_ids(
            codec.decode(frame.body) for frame in self._readable_frames(file, size)
        )
        self._report, time = Report(), 0  # that pass could not yet say which entries are lost
        for frame in self._readable_frames(file, size):
            entry = codec.decode(frame.body)
            self._progress(entry.id, "Checking the campaign", frame.end / size)
            if entry.id <= self._ledger.last_id:
                self._report.findings.append(
                    f"At byte {frame.start:,} is a second entry #{entry.id}, which has no place "
                    f"in the journal: {entry.gist}"
                )
                continue
            self._fill_gap(entry.id, time := entry.time)
            self._add(entry)
            self._report.entries += 1
        if self._tail is not None and (
            loss := find_loss(file, self._tail, self._ledger.last_id, last_played)
        ):
            if not loss.is_estimate:
                self._fill_gap(last_played + 1, time)
            elif loss.entries > 1:
                self._report.findings.append(
                    f"About {loss.entries:,} entries are lost there. New ones are numbered from "
                    f"#{loss.last_id + 1}, so those ids will be used again."
                )
        return self._report

    def _readable_frames(self, file: BinaryIO, size: int) -> Iterator[frames.Frame]:
        try:
            offset = frames.HEADER_SIZE if frames.has_header(file, size) else 0
        except Damaged:
            offset = 0
        while offset < size:
            found = frames.next_frame(file, offset, size)
            if found is None or found.start > offset:
                last = (found.start if found else size) - 1
                where = f"after entry #{self._ledger.last_id}" if offset else "in the header"
                self._report.findings.append(
                    f"Bytes {offset:,} to {last:,} are unreadable, {where}"
                    + ("." if found else ", at the end of the file.")
                )
            if found is None:
                self._tail = offset
                return
            for frame in frames.forward(file, found.start, size):
                offset = frame.end
                yield frame

    def _fill_gap(self, next_id: int, time: int) -> None:
        lost = range(self._ledger.last_id + 1, next_id)
        if lost:
            span = (
                f"Entry #{lost[0]} is"
                if len(lost) == 1
                else f"Entries #{lost[0]} to #{lost[-1]} are"
            )
            self._report.findings.append(f"{span} lost.")
        for entry_id in lost:
            self._void.add(entry_id)
            self._accept(Entry(entry_id, time, Actor(), (Lost(readable=False),)))

    def _add(self, entry: Entry) -> None:
        try:
            if getattr(entry.events[0], "target", None) in self._void:
                raise Orphaned
            self._accept(entry)
        except Orphaned:
            self._void.add(entry.id)
            self._report.findings.append(
                f"Entry #{entry.id} relied on a lost one, so it stays in the log without effect: "
                + entry.gist
            )
            self._accept(replace(entry, events=(Lost(readable=True), *entry.events)))

    def _accept(self, entry: Entry) -> None:
        self._ledger.add(entry, self._undone)
        self._keep(entry)
