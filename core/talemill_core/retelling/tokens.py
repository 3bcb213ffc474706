"""A deed cut into words, with each of the campaign's names kept in one piece."""

import re

from msgspec import Struct

from talemill_core.retelling.english import words
from talemill_core.retelling.names import Names
from talemill_core.retelling.nouns import nouns

POSSESSIVE = "'s"
TITLE = r"\b(?i:Mrs?|Ms|Dr|St|Mt|Prof|Sgt|Lt|Capt)\."
_WORD = TITLE + r"|\d+(?:[,.]\d+)+|\w+(?:-\w+|['’](?![sS]\b)\w+)*"


class Token(Struct, frozen=True):
    text: str
    word: str  # in lower case; empty for a name, which must never be read as a word
    start: int
    end: int

    @property
    def is_name(self) -> bool:
        return not self.word

    @property
    def is_mark(self) -> bool:
        """Punctuation, an emoji or the end of the text."""
        return not self.is_name and not self.word[0].isalnum()


class Tokens:
    """Reading past the last token gives a full stop."""

    def __init__(self, text: str, names: Names) -> None:
        pattern = (
            rf"(?<!\w)(?P<name>(?i:{names.pattern(text)}))(?![\w-])"
            rf"|(?P<owns>(?<=\S)['’][sS]\b|(?<=s)['’](?= \w))|{_WORD}|\S"
        )
        self.text = text
        self._tokens = [
            Token(match[0], _reading(match, names), *match.span())
            for match in re.finditer(pattern, text)
        ]

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, index: int) -> Token:
        if index < len(self._tokens):
            return self._tokens[index]
        return Token("", ".", len(self.text), len(self.text))

    def between(self, start: int, stop: int) -> list[Token]:
        return self._tokens[start:stop]

    def phrase(self, start: int, stop: int) -> str:
        return " ".join(self[index].word or "?" for index in range(start, stop))

    def source(self, start: int, stop: int) -> str:
        return self.text[self[start].start : self[stop - 1].end] if start < stop else ""


def _reading(match: re.Match[str], names: Names) -> str:
    if match["owns"]:
        return POSSESSIVE
    word = match[0].lower()
    if not match["name"]:
        return word
    # "strold" is Strold, but "a wolf" is an animal even if somebody is called Wolf.
    common = word in nouns() or word in words("determiners", "prepositions", "pasts")
    return word if common and match[0] not in names.pcs + names.npcs else ""
