"""A place in a line of notation, and the refusal that points at it."""

import re
from functools import cache

from talemill_core.dice.expression import MAX_TOTAL
from talemill_core.dice.stray_notation import advice_at
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import ascii_punctuation, shorten, tidy

_CONTEXT = 24
_SIGNS = str.maketrans("×÷ABCDEFGHIJKLMNOPQRSTUVWXYZ", "*/abcdefghijklmnopqrstuvwxyz")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """A plain roll tries some twenty patterns, and `re`'s own cache is slower to ask."""
    return re.compile(pattern)


class Cursor:
    """Patterns are matched against `text`, which is `typed` in small letters and plain signs."""

    def __init__(self, typed: str) -> None:
        self.typed = tidy(typed).replace("≥", ">=").replace("≤", "<=")
        self.text = ascii_punctuation(self.typed).translate(_SIGNS)
        self.at = 0

    @property
    def is_at_end(self) -> bool:
        return self.at == len(self.text)

    def peek(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def number(self, found: re.Match[str], group: str | int) -> int:
        digits = found[group]
        if len(digits) > len(str(MAX_TOTAL)) or abs(int(digits)) > MAX_TOTAL:
            raise self.refusal("that number is too large", found.start(group))
        return int(digits)

    def stray(self, otherwise: str) -> Refusal:
        """For what can't be read here: our spelling of it, if it is notation that we know of."""
        self.take(" ")
        return self.refusal(advice_at(self.text, self.at) or otherwise)

    def refusal(self, cause: str, at: int | None = None) -> Refusal:
        """A pointer stands inside the line, since one below it would drift in chat."""
        at = self.at if at is None else at
        at += self.text.startswith(" ", at)
        before = shorten(self.typed[:at][::-1], _CONTEXT)[::-1]
        place = f"{before}▸{shorten(self.typed[at:], _CONTEXT)}".replace("`", "'")
        return Refusal(f"Can't roll “{place}”: {cause}.")
