"""So many lines a minute, for each player."""

from collections import deque
from enum import IntEnum, auto

_WINDOW = 60.0


class Verdict(IntEnum):
    ALLOW = auto()
    WARN = auto()  # the first over the limit
    IGNORE = auto()


class RateLimit:
    """It goes by when lines were sent, so a backlog from hours of downtime is no flood."""

    def __init__(self) -> None:
        self._recent: dict[str, deque[float]] = {}  # the least lately active first
        self._warned: dict[str, float] = {}

    def judge(self, who: str, sent_at: float, per_minute: int) -> Verdict:
        if not per_minute:
            return Verdict.ALLOW
        horizon = sent_at - _WINDOW
        self._forget_before(horizon)
        recent = self._recent[who] = self._recent.pop(who, deque())
        while recent and recent[0] <= horizon:
            recent.popleft()
        if len(recent) < per_minute:
            recent.append(sent_at)
            return Verdict.ALLOW
        if self._warned.get(who, horizon) > horizon:
            return Verdict.IGNORE
        self._warned[who] = sent_at
        return Verdict.WARN

    def _forget_before(self, horizon: float) -> None:
        while self._recent and self._recent[who := next(iter(self._recent))][-1] <= horizon:
            del self._recent[who]
            self._warned.pop(who, None)
