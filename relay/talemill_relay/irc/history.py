"""Telling replayed history from what is said now, so that no old command is played again."""

from datetime import UTC, datetime, timedelta

from talemill_relay.irc.wire import Incoming

_CLOCK_SLACK = timedelta(seconds=30)
_MOST_BATCHES = 1_000


class HistoryFilter:
    """For one connection. It goes by batches, then by timestamps, then by the server's own word."""

    def __init__(self) -> None:
        self._batches: dict[str, None] = {}
        self._since = {"": _now() - _CLOCK_SLACK}  # by folded channel; "" for private messages
        self._replaying: set[str] = set()

    def joined(self, channel: str, message: Incoming) -> None:
        self._since[channel] = _time_of(message) or _now() - _CLOCK_SLACK

    def batch(self, reference: str, kind: str) -> None:
        if reference.startswith("-"):
            self._batches.pop(reference[1:], None)
        elif ("history" in kind or "playback" in kind) and len(self._batches) < _MOST_BATCHES:
            self._batches[reference[1:]] = None

    def announced(self, channel: str) -> None:
        """An unmarked replay follows. It is over by the time that the server answers a PING."""
        self._replaying.add(channel)

    def ponged(self) -> None:
        self._replaying.clear()

    def is_replay(self, channel: str, message: Incoming) -> bool:
        if message.tags.get("batch") in self._batches:
            return True
        if sent := _time_of(message):
            return sent < self._since.get(channel, sent)
        return channel in self._replaying


def _now() -> datetime:
    return datetime.now(UTC)


def _time_of(message: Incoming) -> datetime | None:
    try:
        return datetime.fromisoformat(message.tags.get("time") or "").replace(tzinfo=UTC)
    except ValueError:
        return None
