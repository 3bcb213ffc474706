"""The campaign's characters, as a story sees them."""

import re

from msgspec import Struct


class Names(Struct, frozen=True):
    """The campaign's active characters."""

    pcs: tuple[str, ...] = ()
    npcs: tuple[str, ...] = ()

    def pattern(self, text: str) -> str:
        """A regular expression for those of the names that are in the text, longest first."""
        lowered = text.lower()
        present = [name for name in self.pcs + self.npcs if name and name.lower() in lowered]
        return "|".join(map(re.escape, sorted(present, key=len, reverse=True))) or "(?!)"

    def spelled_in(self, text: str) -> str:
        """The text with “grom” as “Grom”. After an article, “wolf” is no name."""
        spelling = {name.lower(): name for name in self.pcs + self.npcs}
        mention = rf"(?i)(?<!\w)(?<!\bthe )(?<!\ba )(?:{self.pattern(text)})(?!\w)"
        return re.sub(mention, lambda name: spelling.get(name[0], name[0]), text)

    def absent_from(self, text: str) -> "Names":
        """Those whom the text does not mention, even by part of their name."""
        mentioned = _significant(text)

        def absent(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(n for n in names if n not in text and not _significant(n) & mentioned)

        return Names(absent(self.pcs), absent(self.npcs))


def _significant(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower())) - {"the"}
