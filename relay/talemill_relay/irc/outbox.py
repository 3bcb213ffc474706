"""What waits to be said on a network: paced, fair between players, and kept across a dropped link.

Each asker has a lane, and lanes take turns line by line, urgent lines first, so a flood or a long
reply delays nobody else by more than a line. A line counts as delivered once the server answers a
later PING; until then it is kept, and is sent again if the link turns out to have been dead.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from time import monotonic
from typing import Protocol

from talemill_relay.irc.pacing import BURST, PING, Pacing
from talemill_relay.irc.refusals import MessageRefusal

_MOST_IN_LANE = 1_000
_MOST_WAITING = 10_000
_CONFIRM_EVERY = 8  # lines, when there is no pause to do it in
_CONFIRM_AFTER = 0.05  # seconds of pause
_MOST_LINKS = 3  # that may die with one line unconfirmed, which is perhaps what kills them
_MOST_REFUSALS = 20  # about a quarter of an hour's worth
_FIRST_RETRY, _SLOWEST_RETRY = 4.0, 60.0  # seconds
_REFUSED_WITHIN = 60.0  # seconds; a bouncer answers a PING itself, ahead of the server's refusal
_RECENT_LINES = 64


class NoTarget(Enum):
    WAIT = auto()  # the bot is not in the channel yet
    DROP = auto()  # the reader has gone


class Recipient(Protocol):
    def target(self) -> str | NoTarget:
        """Asked at the last moment, since nicks change hands."""

    def delayed(self) -> None:
        """The server has refused a line for now, and it will be tried again."""

    def refused(self, refusal: MessageRefusal) -> None:
        """Its lines have been given up."""


@dataclass(eq=False, slots=True)
class Outgoing:
    lane: Hashable
    recipient: Recipient
    text: str
    is_urgent: bool
    lost_links: int = 0
    refusals: int = 0
    due: float = 0.0
    sent_to: str = ""
    sent_at: float = 0.0


class IrcOutbox:
    """The queue of one network. `pump` sends whatever the pacing allows."""

    def __init__(self, interval: float, dropped_notice: str) -> None:
        self.pacing = Pacing(interval)
        self._dropped_notice = dropped_notice
        self._lanes: dict[Hashable, deque[Outgoing]] = {}
        self._waiting = 0
        self._commands: deque[str] = deque()
        self._unconfirmed: deque[list[Outgoing]] = deque([[]])  # divided at each unanswered PING
        self._recent: deque[Outgoing] = deque(maxlen=_RECENT_LINES)
        self._send: Callable[[str], None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._last_sent = 0.0
        self.pinged_at: float | None = None  # of the oldest PING that is still unanswered
        self.seems_to_flood = False  # two links running have died on the same rush of lines

    @property
    def is_busy(self) -> bool:
        """Whether there is something that can be sent now, or soon."""
        return self._send is not None and self._next_line() is not None

    def connect(self, send: Callable[[str], None]) -> None:
        self._send = send
        self.pacing.restart()

    def disconnect(self) -> None:
        self._send = self.pinged_at = None
        self._commands.clear()
        self._recent.clear()
        unconfirmed = [item for items in self._unconfirmed for item in items]
        self._unconfirmed = deque([[]])
        told = set()
        for item in reversed(unconfirmed):
            item.lost_links += 1
            if item.lost_links < _MOST_LINKS:
                self._put_back(item)
            elif item.lost_links == _MOST_LINKS and item.lane not in told:
                item.text = self._dropped_notice
                told.add(item.lane)
                self._put_back(item)
        self.seems_to_flood = sum(item.lost_links == 2 for item in unconfirmed) > BURST

    def put(self, lane: Hashable, recipient: Recipient, texts: Iterable[str], urgent: int) -> None:
        """The first `urgent` of them go ahead of every other lane's lines that are not so."""
        for at, text in enumerate(texts):
            queue = self._lanes.get(lane, deque())
            if len(queue) >= _MOST_IN_LANE or (queue and self._waiting >= _MOST_WAITING):
                queue[-1] = Outgoing(lane, recipient, self._dropped_notice, is_urgent=False)
            elif self._waiting < 2 * _MOST_WAITING:
                queue.append(Outgoing(lane, recipient, text, is_urgent=at < urgent))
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
            self._unconfirmed.append([])
            self.pinged_at = self.pinged_at or monotonic()
            self._write(PING)

    def ponged(self) -> None:
        self.pacing.ponged()
        if len(self._unconfirmed) > 1:
            self._unconfirmed.popleft()
        self.pinged_at = monotonic() if len(self._unconfirmed) > 1 else None
        self.pump()

    def refused(self, refusal: MessageRefusal, fold: Callable[[str], str]) -> None:
        """A refusal names no line, so it stands for all that went to its target lately."""
        since, target = monotonic() - _REFUSED_WITHIN, fold(refusal.target)
        items = [one for one in self._recent if fold(one.sent_to) == target and one.sent_at > since]
        for item in reversed(items):
            self._recent.remove(item)
            item.due = monotonic() + min(_FIRST_RETRY * 2**item.refusals, _SLOWEST_RETRY)
            item.refusals += 1
            self._put_back(item)
        for unconfirmed in self._unconfirmed:
            unconfirmed[:] = [one for one in unconfirmed if one not in items]
        for recipient, first in {one.recipient: one for one in reversed(items)}.items():
            if not refusal.will_pass or first.refusals >= _MOST_REFUSALS:
                self._drop_lines_for(recipient)
                recipient.refused(refusal)
            elif first.refusals == 1:
                recipient.delayed()

    def pump(self) -> None:
        while self._send and self._send_one():
            pass

    def _send_one(self) -> bool:
        """False if there is nothing more to do for now."""
        if self._commands:
            text, item = self._commands[0], None
        elif item := self._next_line():
            if not isinstance(target := item.recipient.target(), str):
                self._take(item)
                return True
            text, item.sent_to = f"PRIVMSG {target} :{item.text}", target
        else:
            quiet_in = self._last_sent + _CONFIRM_AFTER - monotonic()
            if self._unconfirmed[-1] and self._is_time(quiet_in, self.pacing.pause(urgent=False)):
                self.ping()
            return False
        is_urgent = item is None or item.is_urgent
        if not self._is_time(self.pacing.pause(urgent=is_urgent)):
            return False
        is_long_run = self.pacing.interval and len(self._unconfirmed[-1]) >= _CONFIRM_EVERY
        if is_long_run or not self.pacing.has_room_for(text):
            if not self.pacing.has_sent_since_ping:
                return False
            self.ping()
        elif item:
            self._take(item)
            self._last_sent = item.sent_at = monotonic()
            self._unconfirmed[-1].append(item)
            self._recent.append(item)
            self._write(text)
        else:
            self._write(self._commands.popleft())
        return True

    def _next_line(self) -> Outgoing | None:
        now, first = monotonic(), None
        for queue in self._lanes.values():
            item = queue[0]
            if item.due <= now and item.recipient.target() is not NoTarget.WAIT:
                if item.is_urgent:
                    return item
                first = first or item
        return first

    def _take(self, item: Outgoing) -> None:
        """From the head of its lane, which then goes to the back."""
        queue = self._lanes.pop(item.lane)
        queue.popleft()
        self._waiting -= 1
        if queue:
            self._lanes[item.lane] = queue

    def _put_back(self, item: Outgoing) -> None:
        self._lanes.setdefault(item.lane, deque()).appendleft(item)
        self._waiting += 1

    def _drop_lines_for(self, recipient: Recipient) -> None:
        kept = {
            lane: deque(item for item in queue if item.recipient is not recipient)
            for lane, queue in self._lanes.items()
        }
        self._lanes = {lane: queue for lane, queue in kept.items() if queue}
        self._waiting = sum(map(len, kept.values()))

    def _write(self, text: str) -> None:
        assert self._send is not None
        self.pacing.sent(text)
        self._send(text)

    def _is_time(self, *pauses: float) -> bool:
        """If it is not, `pump` runs again when it is."""
        if (pause := max(pauses)) <= 0:
            return True
        loop = asyncio.get_running_loop()
        if self._timer is None or self._timer.when() > loop.time() + pause:
            if self._timer:
                self._timer.cancel()
            self._timer = loop.call_later(pause, self._wake)
        return False

    def _wake(self) -> None:
        self._timer = None
        self.pump()
