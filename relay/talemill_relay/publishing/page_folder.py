"""The pages on disk, and our record of what each was made from. One thread at a time may use it."""

import os
from contextlib import ExitStack, suppress
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO

import msgspec

from talemill_relay.publishing.exporter import still_holds
from talemill_saves import files
from talemill_saves.cache import Position
from talemill_saves.follower import Stamp
from talemill_saves.store import CampaignStore

# Whatever the umask, a web server can open a page by its name, and can't list the names.
_PAGE_MODE, _FOLDER_MODE = 0o644, 0o711
_KEY_BYTES = 32
_STAND_IN = b"""<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="robots" content="noindex">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><meta http-equiv="refresh" content="5">
<title>One moment</title><p>The story is being written out. It will appear here shortly.</p></html>
"""


class PageRecord(msgspec.Struct, frozen=True):
    path: str
    source: str  # the campaign's file
    covered: Position | None = None  # None for a stand-in


class PageFolder:
    def __init__(self, store: CampaignStore) -> None:
        self._store = store
        self._key_path = store.folder / "relay" / ".story-key"
        self._records_path = store.folder / "relay" / ".story-pages"
        self._key = b""
        self._records: dict[str, PageRecord] = {}
        self._checked: dict[str, Stamp | None] = {}
        with suppress(OSError, ValueError):
            saved = self._records_path.read_bytes()
            self._records = msgspec.json.decode(saved, type=dict[str, PageRecord])

    def campaigns(self) -> set[str]:
        return set(self._records)

    def page_name(self, campaign: str) -> str:
        """It can't be worked out without the key, which is made on first use."""
        if not self._key:
            if not self._key_path.exists():
                with files.writing(self._key_path) as file:
                    file.write(os.urandom(_KEY_BYTES))
            self._key = self._key_path.read_bytes()[:_KEY_BYTES]
            if len(self._key) < _KEY_BYTES:
                self._key = b""
                raise OSError(0, f"{self._key_path} is damaged. Delete it, for new links")
        return f"{blake2b(campaign.encode(), key=self._key, digest_size=16).hexdigest()}.html"

    def has_story(self, campaign: str) -> bool:
        return campaign in self._records and self._records[campaign].covered is not None

    def review(self, campaign: str, folder: Path | None, *, is_played: bool) -> Stamp | None:
        """Take down a page that may no longer be shown, and see that a played campaign has one.

        Returns the stamp of the campaign's file, or None if there is nothing to publish.
        """
        path = folder / self.page_name(campaign) if folder else None
        record = self._records.get(campaign)
        source = Path(record.source) if record else self._store.path_of(campaign)
        stamp = _stamp(source)
        if record and (not stamp or Path(record.path) != path):
            self._take_down(campaign)
        elif record and record.covered and stamp != self._checked.get(campaign):
            if not still_holds(source, record.covered):
                self._take_down(campaign)
            self._checked[campaign] = stamp
        if not (path and stamp and is_played):
            return None
        if campaign not in self._records or not path.exists():
            self._put_stand_in(campaign, path, source)
        return stamp

    def draft(self, campaign: str, stack: ExitStack) -> tuple[BinaryIO, Path] | None:
        """A private file that lasts as long as `stack`, or until the page is taken down."""
        if (record := self._records.get(campaign)) is None:
            return None
        files.remove_drafts(Path(record.path))
        return stack.enter_context(files.draft(Path(record.path)))

    def put(self, campaign: str, draft: Path, covered: Position) -> bool:
        """False if a purge or a reload has overtaken the draft."""
        record = self._records.get(campaign)
        if not (record and draft.exists() and still_holds(Path(record.source), covered)):
            return False
        if record.covered and not still_holds(Path(record.source), record.covered):
            self._put_stand_in(campaign, Path(record.path), Path(record.source))
        # The record first: after a crash, it must cover all that the page holds.
        self._note(campaign, msgspec.structs.replace(record, covered=covered))
        draft.chmod(_PAGE_MODE)
        draft.replace(record.path)
        return True

    def _put_stand_in(self, campaign: str, path: Path, source: Path) -> None:
        with suppress(FileExistsError):
            path.parent.mkdir()
            path.parent.chmod(_FOLDER_MODE)
        with files.draft(path) as (file, draft):
            file.write(_STAND_IN)
            file.close()
            draft.chmod(_PAGE_MODE)
            draft.replace(path)
        self._note(campaign, PageRecord(str(path), str(source)))

    def _take_down(self, campaign: str) -> None:
        path = Path(self._records[campaign].path)
        path.unlink(missing_ok=True)
        files.remove_drafts(path)
        self._note(campaign, None)

    def _note(self, campaign: str, record: PageRecord | None) -> None:
        records = {name: one for name, one in (self._records | {campaign: record}).items() if one}
        with files.writing(self._records_path) as file:
            file.write(msgspec.json.encode(records))
        self._records = records
        self._checked.pop(campaign, None)


def _stamp(path: Path) -> Stamp | None:
    with suppress(OSError):
        return Stamp.of(path.stat())
    return None
