"""Letting a command past a long reading of the journal.

Threads share one interpreter. A roll gives it up at each of its system calls, and would then wait
for a search to hand it back, dozens of times over.

Nor can the event loop count on getting it, to hear of the roll at all. Python takes it from a
thread only after a whole slice in which that thread never let go. A reader lets go at each read of
the file, and has it back before the loop can wake. So it must pause now and then, unasked.
"""

from time import monotonic, sleep

_LASTS = 0.025  # seconds: enough to play a command and send its reply
_EVERY = 32  # entries, so that even in constant play a reading goes on
_PAUSE = 0.001
_LONGEST_RUN = 0.001  # of a reading, with no command in hand
_BREATH = 0.00005  # long enough for a waiting thread to wake


class RightOfWay:
    def __init__(self) -> None:
        self._until = 0.0
        self._paused_at = 0.0

    def claim(self) -> None:
        self._until = monotonic() + _LASTS

    def give(self, entry_id: int, doing: str, done: float) -> None:
        """A campaign's `Progress`, which hears of each entry that is read."""
        if entry_id % _EVERY:
            return
        now = monotonic()
        if now < self._until or now > self._paused_at + _LONGEST_RUN:
            sleep(_PAUSE if now < self._until else _BREATH)
            self._paused_at = monotonic()


RIGHT_OF_WAY = RightOfWay()  # one, as there is one interpreter
