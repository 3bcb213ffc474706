"""The data folder, and the campaigns in it by name."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from talemill_core.errors import Refusal
from talemill_core.text import fold, nearest, quote, tidy
from talemill_saves import files, frames
from talemill_saves.campaign import Campaign
from talemill_saves.errors import refusing
from talemill_saves.library import TableLibrary
from talemill_saves.locking import CampaignLock
from talemill_saves.progress import Progress, silent

SUFFIX = ".msgpack"
FIRST_CAMPAIGN = "game"
# Of the 255 that a file's name may have; the files kept beside it need the rest.
MAX_NAME_BYTES = 200

_UNFIT = re.compile(
    r'[/\\:*?"<>|`]|^[.\-~]|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)


def data_folder(chosen: Path | None) -> Path:
    if folder := chosen or os.environ.get("TALEMILL_DATA_DIR"):
        return Path(folder).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("talemill", appauthor=False)


def valid_name(typed: str) -> str:
    """A name that is one plain file's name on every system."""
    name = unicodedata.normalize("NFC", tidy(typed)).removesuffix(SUFFIX)
    if not name or _UNFIT.search(name):
        raise Refusal(
            f"{quote(typed)} can't name a campaign, since it names the file too. Use words, "
            "numbers, spaces and dashes, and start with a letter or a number."
        )
    if len(name.encode()) > MAX_NAME_BYTES:
        raise Refusal(f"A campaign's name can be at most {MAX_NAME_BYTES} bytes long.")
    return name


class Shelf:
    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self.folder = folder
        self.progress = progress
        self.library = TableLibrary(folder)
        self._campaigns = folder / "campaigns"
        self._last_played = folder / "last-played"

    def names(self) -> list[str]:
        paths = []
        # Not `glob`, which would pass off a folder that can't be read as an empty one.
        with refusing("read the campaigns' folder"), suppress(FileNotFoundError):
            paths = [one for one in self._campaigns.iterdir() if one.match(f"[!.]*{SUFFIX}")]
        return sorted((path.stem for path in paths), key=str.casefold)

    def path_of(self, typed: str) -> Path:
        """Letter case makes no difference, whether or not it does to the file system."""
        name = valid_name(typed)
        names = self.names()
        alike = (other for other in names if _caseless(other) == _caseless(name))
        return self._campaigns / f"{name if name in names else next(alike, name)}{SUFFIX}"

    def open(self, name: str) -> Campaign:
        """Create it if need be. Nothing is read yet, so a damaged one opens too."""
        with refusing("create the campaign"):
            path = self.path_of(name)
            if not path.exists():
                with self.lock(path).held():
                    if not path.exists():
                        with files.writing(path) as file:
                            file.write(frames.header())
        return Campaign(path, self._cache_of(path), self.library, self.progress)

    def similar_to(self, name: str) -> list[str]:
        """What a name that is new may have been meant as."""
        names = self.names()
        parts = [other for other in names if fold(name) in fold(other)]
        return parts or list(filter(None, [nearest(name, names, cutoff=0.85)]))

    def lock(self, path: Path) -> CampaignLock:
        files.make_private_folder(self._campaigns)
        return CampaignLock(path)

    def last_played(self) -> str:
        names = self.names()
        with suppress(OSError, UnicodeError):
            if (name := self._last_played.read_text("utf-8")) in names:
                return name
        return max(names, key=self.modified, default=FIRST_CAMPAIGN)

    def modified(self, name: str) -> float:
        return (self._campaigns / f"{name}{SUFFIX}").stat().st_mtime

    def remember(self, name: str) -> None:
        with suppress(OSError):  # a read-only folder can still be looked at
            if not self._last_played.exists() or self._last_played.read_bytes() != name.encode():
                with files.writing(self._last_played, durable=False) as file:
                    file.write(name.encode())

    def rename(self, old: str, new: str, *, force: bool) -> Path | None:
        """Returns where the campaign that it replaced, if any, is kept."""
        source = self.path_of(old)
        with refusing("rename the campaign"), self.lock(source).held():
            if self.path_of(new) == source:  # only its letter case changes
                source.rename(source.with_name(valid_name(new) + SUFFIX))
                return None
            kept = self.install(source, new, force=force)
        self._cache_of(source).unlink(missing_ok=True)
        return kept

    def install(self, source: Path, name: str, *, force: bool) -> Path | None:
        """Move a finished file into place. A campaign that it replaces is kept, and returned."""
        target, kept = self.path_of(name), None
        with self.lock(target).held():
            self.require_free(name, force=force)
            if target.exists():
                kept = keep_copy(target, "replaced")
            source.replace(target)
            files.sync_folder(target.parent)
        return kept

    def require_free(self, name: str, *, force: bool) -> None:
        if (path := self.path_of(name)).exists() and not force:
            raise Refusal(
                f"There is a campaign {quote(path.stem)} already. "
                "Choose another name, or end the line with --force to replace it."
            )

    def _cache_of(self, path: Path) -> Path:
        return self.folder / "cache" / f"{path.stem}.cache"


def keep_copy(path: Path, label: str) -> Path:
    kept = files.beside(path, label)
    with path.open("rb") as original, files.writing(kept) as copy:
        copy.writelines(frames.chunks(original, 0, path.stat().st_size))
    return kept


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
