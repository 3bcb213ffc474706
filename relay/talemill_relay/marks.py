"""What a room remembers across restarts that is no part of the story."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import msgspec

from talemill_relay.spans import Spans, between, united
from talemill_saves import files

log = logging.getLogger(__name__)


class Marks(msgspec.Struct):
    seen: int | None = None  # the last entry that the room has been shown, or has made
    caught_up: dict[str, int] = {}  # by person
    last_catchup: dict[str, tuple[str, int]] = {}  # by person: its source, and where it began
    pinged_for: tuple[int, int] = (0, 0)  # the id and time of a `turn`
    pinged: list[str] = []
    displayed: Spans = []  # the entries that have stood in the room in full
    present: dict[str, int] = {}  # by member: the last that was displayed before they came
    shown: dict[str, Spans] | None = None  # by person: what they have read; None until first kept

    def rewind_to(self, last_id: int) -> None:
        """For a new room, or a file that has been restored from a backup."""
        self.seen = last_id
        self.caught_up = {who: min(mark, last_id) for who, mark in self.caught_up.items()}
        self.displayed = between(self.displayed, 0, last_id)
        self.present = {who: min(mark, last_id) for who, mark in self.present.items()}
        if self.shown:
            self.shown = {who: between(spans, 0, last_id) for who, spans in self.shown.items()}

    def note_present(self, members: Iterable[str]) -> None:
        """Call before anything is displayed, which is the only time that it matters."""
        latest = self.displayed[-1][1] if self.displayed else 0
        self.present = {who: self.present.get(who, latest) for who in members}

    def display(self, entry_id: int) -> None:
        self.displayed = united([*self.displayed, (entry_id - 1, entry_id)])

    def has_read_the_room(self, who: str, last_id: int) -> None:
        """Being there proves nothing, as a client may idle for weeks. Making a move does."""
        shown = self.shown or {}
        witnessed = between(self.displayed, self.present.get(who, last_id), last_id)
        self.shown = shown | {who: united([*shown.get(who, ()), *witnessed])}

    def catch_up(self, who: str, source: str | None, since: int, last_id: int) -> int:
        """Move their mark, and say where to begin: for a repeated message, where it did."""
        if source:
            earlier, began = self.last_catchup.get(who, ("", 0))
            since = began if earlier == source else since
            self.last_catchup[who] = (source, since)
        self.caught_up[who] = last_id
        return since

    def take_back_catch_up(self, who: str, since: int) -> None:
        self.caught_up[who] = min(since, self.caught_up.get(who, since))


def has_served(data_dir: Path, campaign: str) -> bool:
    """Whether any room has played a campaign of this name."""
    names = (path.name.rsplit(".", 2)[0] for path in data_dir.glob("relay/*.*.json"))
    return campaign.casefold() in map(str.casefold, names)


class MarksFile:
    """Losing it loses nothing but a ping or a bookmark, so its failures stop no game."""

    def __init__(self, data_dir: Path, campaign: str, place: str) -> None:
        self._path = data_dir / "relay" / f"{campaign}.{crc32(place.encode()):08x}.json"
        self.marks = Marks()
        with suppress(OSError, msgspec.DecodeError, RecursionError):
            self.marks = msgspec.json.decode(self._path.read_bytes(), type=Marks)
        self._saved = msgspec.json.encode(self.marks)

    def save(self, *, durable: bool) -> None:
        if (encoded := msgspec.json.encode(self.marks)) == self._saved:
            return
        self._saved = encoded
        try:
            files.make_private_folder(self._path.parent)
            with files.writing(self._path, durable=durable) as file:
                file.write(encoded)
        except OSError as error:
            log.warning("can't save %s: %s", self._path, error.strerror)
