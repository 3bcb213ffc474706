"""When the bot last listened in each channel of a network, so that it can say what it missed."""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from talemill_core.features.group.turns import duration
from talemill_core.text.reply import Line, line
from talemill_saves import files

log = logging.getLogger(__name__)

_SAVE_EVERY = 60  # seconds; after a crash, an absence seems to start up to this much sooner


class Absences:
    """Losing its file loses only a notice, so its failures stop no game."""

    def __init__(self, data_dir: Path, network: str) -> None:
        self._path = data_dir / "relay" / "irc" / f"{network.lower()}.json"
        self._heard_at: dict[str, int] = {}  # by channel's label
        self._save_due = 0.0
        with suppress(OSError, msgspec.DecodeError, RecursionError):
            self._heard_at = msgspec.json.decode(self._path.read_bytes(), type=dict[str, int])

    @property
    def needs_saving(self) -> bool:
        return bool(self._heard_at) and time.monotonic() >= self._save_due

    def listening(self, labels: Iterable[str], heard_at: float) -> None:
        self._heard_at = self._heard_at | dict.fromkeys(labels, int(heard_at))

    def arrived(self, label: str) -> list[Line]:
        """What to tell the channel, unless this is the bot's first time there."""
        left, now = self._heard_at.get(label), int(time.time())
        self.listening([label], now)
        self._save_due = 0.0
        if left is None or not 0 <= left <= now:
            return []
        span = f"from {_moment(left)} to {_moment(now)} UTC ({duration(now - left)})"
        return [line(f"I was away {span}. Please repost anything that was meant for me then.")]

    def save(self) -> None:
        self._save_due = time.monotonic() + _SAVE_EVERY
        try:
            files.make_private_folder(self._path.parent)
            with files.writing(self._path, durable=False) as file:
                file.write(msgspec.json.encode(self._heard_at))
        except OSError as error:
            log.warning("can't save %s: %s", self._path, error.strerror)


def _moment(seconds: int) -> str:
    return time.strftime("%d %b %H:%M", time.gmtime(seconds)).lstrip("0")
