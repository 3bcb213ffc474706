"""Knowing the bot's own words when a bridge brings them back."""

import re
from collections import deque
from collections.abc import Iterable

from talemill_core.text.reply import Line, plain
from talemill_core.text.strings import tidy

_ROWS_KEPT = 500
_SPEAKER = re.compile(r"(?:\[[^\]]*\] )?(?:<[^>]*> |[\w@]\S*: )?")  # as a bridge names one
_DISTINCTIVE = re.compile(r"#\d|.{40}")  # a player may well say anything shorter


class Echoes:
    """Between rooms that are both linked and bridged, a relayed post would go round for ever."""

    def __init__(self) -> None:
        self._said: deque[int] = deque(maxlen=_ROWS_KEPT)  # hashes, which no purge need erase

    def remember(self, rows: Iterable[Line], prefix: str) -> None:
        texts = (_bare(plain(row, prefix)) for row in rows)
        self._said.extend(hash(text) for text in texts if _DISTINCTIVE.search(text))

    def has(self, text: str) -> bool:
        first = tidy(text.strip().partition("\n")[0])
        unsigned = _SPEAKER.sub("", first, count=1)
        texts = map(_bare, {first, unsigned})
        return any(hash(one) in self._said for one in texts if _DISTINCTIVE.search(one))


def _bare(text: str) -> str:
    return tidy(text).removeprefix("| ")
