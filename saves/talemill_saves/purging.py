"""Erasing an entry's words from a campaign's file, and from the other files that hold them."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from talemill_core.kernel.erasing import Eraser
from talemill_core.kernel.event import Entry
from talemill_core.text.strings import fold, tidy
from talemill_saves import codec, files, frames
from talemill_saves.archive import FileArchive
from talemill_saves.errors import Damaged

_HISTORY_ITEM = re.compile(rb"(?=\n# )")
_DICE_OR_TOTAL = re.compile(r"\[\[[^\n]{0,200}?\]\]|[-0-9, ]")
_TELLING = 8  # characters, from which a match in the middle of a line is no accident


def rewrite(archive: FileArchive, target: int, purge: Entry, data_folder: Path) -> None:
    """The new file, which ends with `purge`, takes the old one's place only once it is on disk."""
    eraser, path = Eraser(target), files.followed(archive.path)
    files.remove_drafts(path)
    with files.writing(path) as purged, archive.opened() as old:
        reached = archive.offset_shortly_before(old, target)
        purged.writelines(frames.chunks(old, 0, reached))
        for frame in frames.forward(old, reached, archive.end):
            entry, reached = codec.decode(frame.body), frame.end
            archive.progress(entry.id, "Purging", reached / archive.end)
            cleaned = eraser.clean(entry) if entry.id >= target else entry
            purged.write(frame.data if cleaned == entry else frames.wrap(codec.encode(cleaned)))
        if reached != archive.end:
            raise Damaged(reached)
        purged.write(frames.wrap(codec.encode(eraser.clean(purge))))
        # First, since after a crash only the old file could say what to look for.
        _clean_history(data_folder / "history", eraser.erased)
        (data_folder / f"draft-{archive.path.stem}-{target}.md").unlink(missing_ok=True)


def _clean_history(path: Path, erased: Collection[str]) -> None:
    """In prompt_toolkit's format: a dated comment, then each line of the item after a plus."""
    with suppress(FileNotFoundError):
        items = _HISTORY_ITEM.split(path.read_bytes())
        wanted = [fold(tidy(words)) for words in erased]
        kept = [item for item in items if not _holds_any(_typed(item), wanted)]
        if len(kept) < len(items):
            with files.writing(path) as file:
                file.writelines(kept)


def _typed(item: bytes) -> str:
    lines = item.decode(errors="replace").split("\n")
    return fold(tidy(" ".join(line[1:] for line in lines if line.startswith("+"))))


def _holds_any(typed: str, wanted: list[str]) -> bool:
    if "[[" in typed:  # the journal has totals where the line had dice
        bare = (_DICE_OR_TOTAL.sub("", words) for words in wanted)
        if any(words and words in _DICE_OR_TOTAL.sub("", typed) for words in bare):
            return True
    return any(
        words in typed
        and (len(words) >= _TELLING or re.search(rf"(?<!\w){re.escape(words)}(?!\w)", typed))
        for words in wanted
    )
