"""Writing notes into a folder that the player writes in too.

A hidden file lists a digest of each note as we wrote it. Only a note that still matches is ours to
replace or remove.
"""

import os
from collections.abc import Container, Iterable
from contextlib import suppress
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import NamedTuple

import msgspec

from talemill_saves import files
from talemill_saves.exports.note import Note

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
    # Whatever their names, since some file systems take `wren.md` and `Wren.md` for one file.
    known = set(ours.values())
    written, left_alone = set(), []
    try:
        for note in notes:
            name = str(note.path)
            if digest := _write(folder / name, note.pieces, known, mode):
                ours[name] = digest
                written.add(name)
            else:
                left_alone.append(name)
        for name in sorted(ours.keys() - written - set(left_alone)) if is_whole else ():
            path = folder / name
            if path.resolve().is_relative_to(folder.resolve()) and _digest(path) == ours[name]:
                path.unlink()
            elif os.path.lexists(path):
                left_alone.append(name)
            del ours[name]
    finally:
        with files.writing(folder / _MANIFEST) as file:
            file.write(msgspec.json.encode(manifest))
    return Written(len(written), left_alone)


def _write(path: Path, pieces: Iterable[str], known: Container[str], mode: int) -> str | None:
    """Returns the note's digest, or None if the player's own is there."""
    path.parent.mkdir(exist_ok=True)
    with files.draft(path, mode) as (file, draft):
        file.writelines(piece.encode() for piece in pieces)
        file.close()
        new, old = _digest(draft), _digest(path)
        if old != new:  # or a sync tool would send every note again
            if old and old not in known:
                return None
            draft.replace(path)
    return new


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
