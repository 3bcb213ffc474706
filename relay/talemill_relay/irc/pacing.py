"""How fast a server may be written to: so many lines a second, and so many bytes unread."""

from collections import deque
from time import monotonic

PING = "PING :talemill"

BURST = 4
# ircu drops a client that has 1,024 bytes waiting. The rest is left for PINGs, PONGs and a QUIT.
_WINDOW = 940
_LONGEST_INTERVAL = 8.0


class Pacing:
    """The server has read a line once it answers a later PING."""

    def __init__(self, interval: float) -> None:
        self.interval = interval
        self._window = _WINDOW
        self._paid_until = 0.0
        self._unread = deque([0])  # bytes up to each unanswered PING, and since the last

    def restart(self) -> None:
        """For a new link, where registering has used up half of the burst."""
        self._paid_until = monotonic() + self.interval * (BURST - 2)
        self._unread = deque([0])

    def slow_down(self) -> None:
        self.interval = max(self.interval, min(max(self.interval * 2, 1.0), _LONGEST_INTERVAL))
        self._window //= 2

    def pause(self, *, urgent: bool) -> float:
        """Seconds until a line may go. The burst is kept for those that are urgent."""
        return self._paid_until - self.interval * (BURST - 1) * urgent - monotonic()

    def has_room_for(self, text: str) -> bool:
        unread = sum(self._unread)
        return not unread or unread + _size(text) <= self._window

    @property
    def has_sent_since_ping(self) -> bool:
        return bool(self._unread[-1])

    def sent(self, text: str) -> None:
        self._paid_until = max(self._paid_until, monotonic()) + self.interval
        self._unread[-1] += _size(text)
        if text == PING:
            self._unread.append(0)

    def ponged(self) -> None:
        if len(self._unread) > 1:
            self._unread.popleft()


def _size(text: str) -> int:
    return len(text.encode(errors="replace")) + len("\r\n")
