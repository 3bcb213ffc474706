"""Waiting longer after each failure."""

from random import uniform


class Backoff:
    def __init__(self, first: float = 1.0, longest: float = 300.0, factor: float = 2.0) -> None:
        self._first = self._next = first
        self._longest = longest
        self._factor = factor

    def delay(self) -> float:
        """Jittered, so that bots which a server dropped together don't return together."""
        delay, self._next = self._next, min(self._next * self._factor, self._longest)
        return delay * uniform(0.75, 1.25)

    def reset(self) -> None:
        self._next = self._first
