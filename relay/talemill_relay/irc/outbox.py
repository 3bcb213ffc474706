"""What waits to be said on a network: paced, fair between players, and kept across a dropped link.

Each asker has a lane, and lanes take turns line by line, so a flood or a long reply delays nobody
else by more than a line. A line counts as delivered once the server answers a later PING; until
then it is kept, and is sent again if the link turns out to have been dead.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from enum import Enum, auto
from time import monotonic
from typing import NamedTuple

_BURST = 4
_MOST_IN_LANE = 1_000
_MOST_WAITING = 10_000
_CONFIRM_EVERY = 8  # lines, when there is no pause to do it in
_CONFIRM_AFTER = 0.05  # seconds of pause
_MOST_UNCONFIRMED = 256


class NoTarget(Enum):
    WAIT = auto()  # the bot is not in the channel yet
    DROP = auto()  # the reader has gone


class Outgoing(NamedTuple):
    lane: Hashable
    target: Callable[[], str | NoTarget]  # asked at the last moment, since nicks change hands
    text: str


class IrcOutbox:
    """The queue of one network. `pump` sends whatever the pacing allows."""

    def __init__(self, interval: float, overflow_notice: str) -> None:
        self._interval = interval
        self._overflow_notice = overflow_notice
        self._lanes: dict[Hashable, deque[Outgoing]] = {}
        self._waiting = 0
        self._commands: deque[str] = deque()
        self._unconfirmed: deque[Outgoing] = deque()
        self._pings: deque[int] = deque()  # how many lines each PING under way will confirm
        self._send: Callable[[str], None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._paid_until = 0.0
        self._last_sent = 0.0
        self.pinged_at: float | None = None  # of the oldest PING that is still unanswered

    @property
    def is_busy(self) -> bool:
        """Whether there is something that can be sent now, or soon."""
        heads = (queue[0] for queue in self._lanes.values())
        return self._send is not None and any(item.target() is not NoTarget.WAIT for item in heads)

    def connect(self, send: Callable[[str], None]) -> None:
        self._send = send
        # Registering has used up the server's patience for a burst.
        self._paid_until = monotonic() + self._interval * (_BURST - 2)

    def disconnect(self) -> None:
        self._send = self.pinged_at = None
        self._commands.clear()
        self._pings.clear()
        while self._unconfirmed:
            item = self._unconfirmed.pop()
            self._lanes.setdefault(item.lane, deque()).appendleft(item)
            self._waiting += 1

    def put(
        self, lane: Hashable, target: Callable[[], str | NoTarget], texts: Iterable[str]
    ) -> None:
        for text in texts:
            queue = self._lanes.get(lane, deque())
            if len(queue) >= _MOST_IN_LANE or (queue and self._waiting >= _MOST_WAITING):
                queue[-1] = Outgoing(lane, target, self._overflow_notice)
            elif self._waiting < 2 * _MOST_WAITING:
                queue.append(Outgoing(lane, target, text))
                self._lanes[lane] = queue
                self._waiting += 1
        self.pump()

    def command(self, text: str) -> None:
        """JOIN, NICK and their kin: paced too, but first in line."""
        if self._send and text not in self._commands:
            self._commands.append(text)
        self.pump()

    def ping(self) -> None:
        if self._send:
            self._pings.append(len(self._unconfirmed) - sum(self._pings))
            self.pinged_at = self.pinged_at or monotonic()
            self._write("PING :talemill")

    def ponged(self) -> None:
        for _ in range(self._pings.popleft() if self._pings else 0):
            self._unconfirmed.popleft()
        self.pinged_at = monotonic() if self._pings else None
        self.pump()

    def pump(self) -> None:
        while self._send:
            pause = self._paid_until - self._interval * (_BURST - 1) - monotonic()
            if pause > 0:
                self._wake_in(pause)
                return
            if not self._send_one():
                return

    def _send_one(self) -> bool:
        unasked = len(self._unconfirmed) - sum(self._pings)
        if self._commands:
            self._write(self._commands.popleft())
        elif unasked >= (_CONFIRM_EVERY if self._interval else _MOST_UNCONFIRMED // 2):
            self.ping()
        elif len(self._unconfirmed) < _MOST_UNCONFIRMED and self._send_reply():
            self._last_sent = monotonic()
        elif unasked and monotonic() >= self._last_sent + _CONFIRM_AFTER:
            self.ping()
        else:
            if unasked:
                self._wake_in(_CONFIRM_AFTER)
            return False
        return True

    def _send_reply(self) -> bool:
        for lane, queue in self._lanes.items():
            if (target := queue[0].target()) is not NoTarget.WAIT:
                item = queue.popleft()
                self._waiting -= 1
                del self._lanes[lane]
                if queue:
                    self._lanes[lane] = queue
                if isinstance(target, str):
                    self._unconfirmed.append(item)
                    self._write(f"PRIVMSG {target} :{item.text}")
                return True
        return False

    def _write(self, text: str) -> None:
        assert self._send is not None
        self._paid_until = max(self._paid_until, monotonic()) + self._interval
        self._send(text)

    def _wake_in(self, seconds: float) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._wake)

    def _wake(self) -> None:
        self._timer = None
        self.pump()
