"""Backups out, and backups or JSON exports back in."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec.structs import astuple

from talemill_core.dice.expression import MAX_TOTAL
from talemill_core.kernel.event import Entry, Event
from talemill_core.kernel.ledger import Ledger
from talemill_core.kernel.record import Record
from talemill_core.text.errors import Orphaned, Refusal
from talemill_core.text.strings import MAX_LINE
from talemill_saves import codec, files, frames, history_json
from talemill_saves.archive import FileArchive
from talemill_saves.campaign import Campaign
from talemill_saves.errors import Damaged, refusing
from talemill_saves.store import CampaignStore

_LARGEST = MAX_TOTAL
_LONGEST = 100 * MAX_LINE  # a note grows by the totals of its dice


class Imported(NamedTuple):
    entries: int
    replaced: Path | None


def backup(campaign: Campaign, target: BinaryIO) -> None:
    """Whole frames up to the last one known. Later appends change none of them, so no lock."""
    archive = campaign.archive
    end, progress = archive.end, archive.progress
    reached = target.write(frames.header())
    with archive.opened() as file:
        for entry_id, frame in enumerate(frames.forward(file, reached, end), 1):
            progress(entry_id, "Backing up", reached / end)
            reached += target.write(frame.data)
    if reached != end:
        raise Damaged(reached)


def import_campaign(store: CampaignStore, source: Path, name: str, *, force: bool) -> Imported:
    """All or nothing: every entry is replayed before the campaign takes its name."""
    store.require_free(name, force=force)
    with refusing("import that file"), source.open("rb") as file:
        size = source.stat().st_size
        files.make_private_folder(store.path_of(name).parent)
        with files.draft(store.path_of(name)) as (draft, draft_path):
            draft.write(frames.header())
            for entry in _entries(file, size):
                store.progress(entry.id, "Importing", file.tell() / size)
                _require_possible(entry)
                draft.write(frames.wrap(codec.encode(entry)))
            files.flush(draft)
            draft.close()
            written = draft_path.stat()
            count = _replay(
                FileArchive(draft_path, written.st_size, written.st_ino, store.progress)
            )
            return Imported(count, store.install(draft_path, name, force=force))


def _entries(file: BinaryIO, size: int) -> Iterator[Entry]:
    is_json = file.read(256).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    file.seek(0)
    try:
        if is_json:
            yield from history_json.read(io.TextIOWrapper(file, "utf-8-sig"))
            return
        reached = frames.HEADER_SIZE if frames.has_header(file, size) else 0
        for frame in frames.forward(file, reached, size):
            reached = frame.end
            yield codec.decode(frame.body)
        if reached != size or not size:
            raise Damaged(reached)
    except UnicodeError:
        raise Refusal("That JSON is not in UTF-8. Save it as UTF-8, and import it again.") from None
    except Damaged:
        raise Refusal(
            "That backup is damaged or cut off. To save what can be read, copy it into the "
            "campaigns folder as NAME.msgpack and run `campaign repair NAME`."
        ) from None


def _require_possible(entry: Entry) -> None:
    """The file may have been edited, so its entries must prove that they can be played on from."""
    try:
        culprit = next(_impossible(entry), None)
        if culprit is None:
            return
    except (ArithmeticError, LookupError, TypeError, ValueError):
        culprit = entry.event
    tag = culprit.__struct_config__.tag
    where = f", in its “{tag}” event" if tag else ""
    raise Refusal(
        f"Entry #{entry.id} of that file holds an impossible value{where}. Nothing was imported."
    )


def _impossible(record: Record) -> Iterator[Record]:
    values = list(astuple(record))
    while values:
        value = values.pop()
        if isinstance(value, tuple):
            values += value
        elif isinstance(value, Record):
            yield from (one if isinstance(one, Event) else record for one in _impossible(value))
        elif (isinstance(value, int) and abs(value) > _LARGEST) or (
            isinstance(value, str) and len(value) > _LONGEST
        ):
            yield record
    if not record.is_possible():
        yield record
    if isinstance(record, Event):  # which raises, if it can't be told
        record.tell()
        record.fields()


def _replay(archive: FileArchive) -> int:
    reached = 0

    def read() -> Iterator[Entry]:
        nonlocal reached
        for entry in archive.forward(0):
            reached = entry.id
            yield entry

    try:
        return Ledger.replay(read).last_id
    except Orphaned:
        raise Refusal(
            f"Entry #{reached} of that file does not follow from those before it. "
            "Nothing was imported."
        ) from None
