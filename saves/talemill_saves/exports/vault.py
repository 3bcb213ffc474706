"""Writing notes into a folder that the player writes in too.

A hidden file lists a digest of each note as we wrote it. Only a note that still matches is ours to
replace or remove.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import NamedTuple

import msgspec

from talemill_saves import files
from talemill_saves.exports.obsidian import Note

_MANIFEST = ".talemill.json"


class Written(NamedTuple):
    notes: int
    left_alone: list[str]


def write_notes(
    folder: Path, campaign: str, notes: Iterable[Note], *, is_whole: bool, mode: int
) -> Written:
    """If these are all of the campaign's notes, ours that are no longer among them are removed."""
    folder.mkdir(parents=True, exist_ok=True)
    manifest = _read_manifest(folder)
    ours = manifest.setdefault(campaign, {})
    current, left_alone = set(), []
    try:
        for note in notes:
            name, path = str(note.path), folder / note.path
            current.add(name)
            path.parent.mkdir(exist_ok=True)
            with files.draft(path, mode) as (file, draft):
                file.writelines(piece.encode() for piece in note.pieces)
                file.close()
                new, old = _digest(draft), _digest(path)
                if old not in (None, new, ours.get(name)):
                    left_alone.append(name)
                    continue
                if old != new:
                    draft.replace(path)
                ours[name] = new or ""
        for name in ours.keys() - current if is_whole else ():
            if (
                ours.pop(name) == _digest(folder / name)
                and ".." not in name
                and not Path(name).is_absolute()
            ):
                (folder / name).unlink()
    finally:
        with files.writing(folder / _MANIFEST) as file:
            file.write(msgspec.json.encode(manifest))
    return Written(len(current) - len(left_alone), left_alone)


def _read_manifest(folder: Path) -> dict[str, dict[str, str]]:
    """Without one, every note that differs from ours counts as the player's."""
    with suppress(FileNotFoundError, ValueError, RecursionError):
        return msgspec.json.decode(
            (folder / _MANIFEST).read_bytes(), type=dict[str, dict[str, str]]
        )
    return {}


def _digest(path: Path) -> str | None:
    """None if there is nothing there. A link or a folder matches no note."""
    if not os.path.lexists(path):
        return None
    if path.is_symlink() or not path.is_file():
        return "other"
    with path.open("rb") as file:
        return file_digest(file, lambda: blake2b(digest_size=16)).hexdigest()
