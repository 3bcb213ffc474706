"""Letting a command past a long reading of the journal.

Threads share one interpreter. A roll gives it up at each of its system calls, and would then wait
for a search to hand it back, dozens of times over.
"""

from time import monotonic, sleep

_LASTS = 0.025  # seconds: enough to play a command and send its reply
_EVERY = 32  # entries, so that even in constant play a reading goes on
_PAUSE = 0.001


class RightOfWay:
    def __init__(self) -> None:
        self._until = 0.0

    def claim(self) -> None:
        self._until = monotonic() + _LASTS

    def give(self, entry_id: int, doing: str, done: float) -> None:
        """A campaign's `Progress`, which hears of each entry that is read."""
        if not entry_id % _EVERY and monotonic() < self._until:
            sleep(_PAUSE)


RIGHT_OF_WAY = RightOfWay()  # one, as there is one interpreter
