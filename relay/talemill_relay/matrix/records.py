"""What is kept of each room across restarts: whose it is, how far it is read, what is unsent."""

import logging
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from talemill_core.features.sharing import ExportOrder
from talemill_relay.matrix import folder
from talemill_relay.matrix.worker import Worker

log = logging.getLogger(__name__)


class Origin(Struct, frozen=True):
    """A player's message, as far as a reply needs to know it."""

    room_id: str
    event_id: str
    sender: str
    sent_at: float
    by_organiser: bool  # when it was sent
    thread: str | None = None
    is_reply: bool = False
    amends: str | None = None  # the event that it edits or redacts


class Undecrypted(Struct):
    """A message whose key has not come."""

    origin: Origin
    session_id: str
    ciphertext: str
    since: float
    reported: bool = False


class Reading(Struct):
    """A look that is taking long, which later messages do not wait for."""

    origin: Origin
    text: str


class OutgoingMessage(Struct, omit_defaults=True):
    id: str  # its transaction id
    body: str
    html: str
    origin: Origin | None = None  # what it answers
    reader: str = ""  # for a private one
    pings: list[str] = []
    is_news: bool = False
    export: tuple[str, ExportOrder] | None = None  # of a campaign, to be sent in place of words
    attachment: dict[str, Any] | None = None  # that export, once it is uploaded


class RoomRecord(Struct, omit_defaults=True):
    room_id: str
    label: str = ""
    setting: str = ""  # its key in the config's `rooms`, which it keeps through upgrades
    invited: bool = False  # to play
    campaign: str = ""  # its own, if invited
    partner: str = ""  # for a direct room
    false_successor: str = ""
    cursor: str = ""  # a token from before every message that is not done
    has_arrived: bool = False  # the cursor has passed the bot's own join
    done: list[str] = []  # the latest messages dealt with
    undecrypted: list[Undecrypted] = field(name="sealed", default=[])
    readings: list[Reading] = []
    outgoing: list[OutgoingMessage] = field(name="letters", default=[])

    @property
    def is_game(self) -> bool:
        return bool(self.setting or self.invited)


def read_all(path: Path) -> dict[str, RoomRecord]:
    records = {}
    for file in sorted(path.glob("*.json")):
        if record := folder.read(file, RoomRecord):
            records[record.room_id] = record
        else:
            log.error("matrix: %s is damaged. Restore it, or name its room in `rooms`", file)
    return records


class RoomRecords:
    def __init__(self, path: Path, disk: Worker) -> None:
        self.by_room = read_all(path)
        self._path = path
        self._disk = disk
        self._written: dict[str, bytes] = {}

    def all(self) -> list[RoomRecord]:
        return list(self.by_room.values())

    async def save(self, record: RoomRecord) -> None:
        """A failure stops no game: the campaign and the homeserver still refuse repeats."""
        room_id, encoded = record.room_id, msgspec.json.encode(record)
        if self.by_room.get(room_id) is not record:
            return

        def write() -> None:
            if self._written.get(room_id) != encoded:
                folder.write(self._file(room_id), encoded)
                self._written[room_id] = encoded

        try:
            await self._disk.do(write)
        except OSError as error:
            log.warning("matrix: can't save %s: %s", self._file(room_id), error.strerror)

    async def forget(self, record: RoomRecord) -> None:
        def remove() -> None:
            self._written.pop(record.room_id, None)
            self._file(record.room_id).unlink(missing_ok=True)

        self.by_room.pop(record.room_id, None)
        await self._disk.do(remove)

    def _file(self, room_id: str) -> Path:
        return self._path / f"{blake2b(room_id.encode(), digest_size=8).hexdigest()}.json"
