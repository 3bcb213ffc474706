"""Putting back together a long line that the sender's client cut into several."""

import asyncio
from collections.abc import Callable, Hashable
from typing import NamedTuple

from talemill_core.features.group.recording import is_out_of_character
from talemill_core.text.strings import MAX_LINE

# Clients cut at 350 to 480 bytes, and back up from there to the end of a word.
_MAY_BE_CUT = 320
_PATIENCE = 3.0  # seconds; clients and servers pace the pieces by up to 2
_LONGEST_WORD = 40


class _Held(NamedTuple):
    text: str
    deliver: Callable[[str], None]
    timer: asyncio.TimerHandle


class LineJoiner:
    """A piece that is long enough to have been cut waits a moment for the next."""

    def __init__(self) -> None:
        self._held: dict[Hashable, _Held] = {}

    def hear(
        self, sender: Hashable, piece: str, deliver: Callable[[str], None], *, starts_anew: bool
    ) -> None:
        """`starts_anew` is for a piece that can't be a continuation, such as a command."""
        text = piece
        if starts_anew or is_out_of_character(piece):
            self._release(sender)
        elif held := self._held.pop(sender, None):
            held.timer.cancel()
            # Past the limit, only enough is kept for the line to be refused.
            text, deliver = _joined(held.text, piece)[: MAX_LINE + 100], held.deliver
        if len(piece.encode()) < _MAY_BE_CUT or piece.rstrip().endswith("))"):
            deliver(text)
        else:
            timer = asyncio.get_running_loop().call_later(_PATIENCE, self._release, sender)
            self._held[sender] = _Held(text, deliver, timer)

    def release_all(self) -> None:
        for sender in list(self._held):
            self._release(sender)

    def _release(self, sender: Hashable) -> None:
        if held := self._held.pop(sender, None):
            held.timer.cancel()
            held.deliver(held.text)


def _joined(start: str, rest: str) -> str:
    """A client cuts at a space, which it drops, unless there is none to cut at."""
    return f"{start} {rest}" if " " in start[-_LONGEST_WORD:] else start + rest
