"""Regular expressions that cost nothing until they are used."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

Match = re.Match[str]


class Regex:
    """Compiled at its first use. The commands have about ninety, and a run needs a handful."""

    def __init__(self, source: str, flags: int = 0) -> None:
        self._source, self._flags = source, flags

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self._source, self._flags)

    def search(self, text: str, start: int = 0) -> Match | None:
        return self.compiled.search(text, start)

    def match(self, text: str, start: int = 0) -> Match | None:
        return self.compiled.match(text, start)

    def fullmatch(self, text: str, start: int = 0) -> Match | None:
        return self.compiled.fullmatch(text, start)

    def finditer(self, text: str, start: int = 0) -> Iterator[Match]:
        return self.compiled.finditer(text, start)

    def findall(self, text: str) -> list[Any]:
        return self.compiled.findall(text)

    def split(self, text: str, maxsplit: int = 0) -> list[str]:
        return self.compiled.split(text, maxsplit)

    def sub(self, replacement: str | Callable[[Match], str], text: str, count: int = 0) -> str:
        return self.compiled.sub(replacement, text, count)

    def subn(self, replacement: str, text: str) -> tuple[str, int]:
        return self.compiled.subn(replacement, text)
