"""The data folder, and the campaigns in it by name."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import fold, nearest, printable, quote, tidy
from talemill_saves import cache, files, frames
from talemill_saves.campaign import Campaign
from talemill_saves.errors import refusing
from talemill_saves.library import TableLibrary
from talemill_saves.locking import CampaignLock
from talemill_saves.progress import Progress, silent

SUFFIX = ".msgpack"
FIRST_CAMPAIGN = "game"
# Of the 255 that a file's name may have; the files kept beside it need the rest.
MAX_NAME_BYTES = 200

_UNFIT = Regex(r'[/\\:*?"<>|`]|^[.\-~]|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
_SUFFIXES = Regex(r"(?: ?\.msgpack)+$", re.IGNORECASE)
# What talemill keeps in the data folder, where the player may keep other things too.
_OWN_FILES = ("campaigns", "tables", "cache", "relay", "matrix", "history", "last-played")


def data_folder(chosen: Path | None) -> Path:
    if folder := chosen or os.environ.get("TALEMILL_DATA_DIR"):
        return Path(folder).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("talemill", appauthor=False)


def valid_name(typed: str) -> str:
    """A name that is one plain file's name on every system."""
    name = unicodedata.normalize("NFC", tidy(typed))
    if len(name) <= 2 * MAX_NAME_BYTES:
        name = _SUFFIXES.sub("", name)
    if not name or _UNFIT.search(name):
        raise Refusal(
            f"{quote(typed)} can't name a campaign, since it names the file too. Use words, "
            "numbers, spaces and dashes, and start with a letter or a number."
        )
    if len(name.encode()) > MAX_NAME_BYTES:
        raise Refusal(f"A campaign's name can be at most {MAX_NAME_BYTES} bytes long.")
    return name


class CampaignStore:
    """The campaigns and the table library in one data folder."""

    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self.folder = folder
        self.progress = progress
        self.library = TableLibrary(folder)
        self._campaigns = folder / "campaigns"
        self._last_played = folder / "last-played"

    def names(self) -> list[str]:
        """With those whose links point to nothing, and those named by other means than ours."""
        names = (path.stem for path in self._files() if not path.is_dir())
        return sorted((name for name in names if printable(name) == name), key=str.casefold)

    def _files(self) -> list[Path]:
        # Not `glob`, which would pass off a folder that can't be read as an empty one.
        with refusing("read the campaigns' folder"), suppress(FileNotFoundError):
            folder = files.followed(self._campaigns)
            return [one for one in folder.iterdir() if one.match(f"[!.]*{SUFFIX}")]
        return []

    def path_of(self, typed: str) -> Path:
        """Letter case makes no difference, whether or not it does to the file system."""
        names = self.names()
        name = typed if typed in names else valid_name(typed)
        alike = (other for other in names if _caseless(other) == _caseless(name))
        return self._campaigns / f"{name if name in names else next(alike, name)}{SUFFIX}"

    def has(self, name: str) -> bool:
        return os.path.lexists(self.path_of(name))

    def is_own_file(self, path: Path) -> bool:
        """Whether writing there would replace or add to what talemill keeps, through any link."""
        own = [*(self.folder / name for name in _OWN_FILES), self.folder / "relay.toml"]
        own += [*self._files(), self.library.path]
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(os.path.realpath(one)) for one in own)

    def get(self, name: str) -> Campaign:
        """Nothing is read or made yet, so it may be damaged or gone."""
        return Campaign(self.path_of(name), self.folder, self.library, self.progress)

    def open(self, name: str) -> Campaign:
        """Create it if need be."""
        with refusing("create the campaign"):
            campaign = self.get(name)
            if not os.path.lexists(campaign.path):
                with self.lock(campaign.path).held():
                    if not os.path.lexists(campaign.path):
                        _forget(campaign)
                        with files.writing(campaign.path) as file:
                            file.write(frames.header())
        return campaign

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
        """0 for a link that points to nothing."""
        with suppress(OSError):
            return (self._campaigns / f"{name}{SUFFIX}").stat().st_mtime
        return 0

    def remember(self, name: str) -> None:
        with suppress(OSError):  # a read-only folder can still be looked at
            if not self._last_played.exists() or self._last_played.read_bytes() != name.encode():
                with files.writing(self._last_played, durable=False) as file:
                    file.write(name.encode())

    def rename(self, old: str, new: str, *, force: bool) -> Path | None:
        """Returns where the campaign that it replaced, if any, is kept."""
        campaign = self.get(old)
        source = campaign.path
        with refusing("rename the campaign"), self.lock(files.followed(source)).held():
            if self.path_of(new) == source:  # only its letter case changes
                source.rename(source.with_name(valid_name(new) + SUFFIX))
                kept = None
            elif self.has(new) and self.path_of(new).resolve() == source.resolve():
                raise Refusal(f"{quote(old)} and {quote(new)} are linked to one file.")
            else:
                kept = self.install(source, new, force=force)
            _forget(campaign)
        return kept

    def install(self, source: Path, name: str, *, force: bool) -> Path | None:
        """Move a finished file into place. A campaign that it replaces is kept, and returned."""
        campaign, kept = self.get(name), None
        target = campaign.path
        with self.lock(files.followed(target)).held():
            self.require_free(name, force=force)
            if target.exists():
                if source.stat().st_size <= frames.HEADER_SIZE < target.stat().st_size:
                    raise Refusal(f"That campaign is empty, so it won't replace {quote(name)}.")
                kept = keep_copy(target, "replaced")
            _forget(campaign)
            if target.is_symlink():  # its file may be on another drive
                _copy(source, target)
                source.unlink()
            else:
                source.replace(target)
            files.sync_folder(target.parent)
        return kept

    def require_free(self, name: str, *, force: bool) -> None:
        if self.has(name) and not force:
            raise Refusal(
                f"There is a campaign {quote(self.path_of(name).stem)} already. "
                "Choose another name, or end the line with --force to replace it."
            )


def keep_copy(path: Path, label: str) -> Path:
    kept = files.beside(path, label)
    _copy(path, kept)
    return kept


def _copy(source: Path, target: Path) -> None:
    with source.open("rb") as original, files.writing(target) as copy:
        copy.writelines(frames.chunks(original, 0, source.stat().st_size))


def _forget(campaign: Campaign) -> None:
    """What was kept under its name is about to be of another campaign, or of none."""
    cache.remove(campaign.cache_path)
    campaign.last_played.path.unlink(missing_ok=True)


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
