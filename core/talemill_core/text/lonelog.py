"""Lines of Lonelog's notation (github.com/zeruhur/lonelog), in which a player's text stays text.

Lonelog has no escapes. So every line starts with a symbol of ours, and what a player's text holds
of the notation is swapped for a look-alike.
"""

import re
from collections.abc import Iterable
from typing import NewType

from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, plain
from talemill_core.text.strings import tidy

Notation = NewType("Notation", str)

# What a colon turns into a tag, a meta note, a roll or a table's result.
_KEYWORD = Regex(
    r"(\[ ?#?[a-z]+|\( ?[a-z]+(?: rule)?|(?<![\w'’])(?:d|tbl|gen))( ?):", re.IGNORECASE
)
_SYMBOLS = {"->": "→", "=>": "⇒", "```": "ˋˋˋ"}
_IN_A_TAG = str.maketrans("[]|", "［］｜")


def defused(text: str) -> str:
    """On one line, and with nothing that is notation."""
    text = _KEYWORD.sub(r"\1\2：", tidy(text))
    for symbol, look_alike in _SYMBOLS.items():
        text = text.replace(symbol, look_alike)
    return text


def notation(template: str, *parts: str | Line) -> Notation:
    """Each `{}` of our template takes one part, made harmless."""
    texts = (part if isinstance(part, str) else plain(part) for part in parts)
    return Notation(template.format(*map(defused, texts)))


def tag(kind: str, *fields: str) -> Notation:
    """Such as `[N:Hagar|smith]`."""
    template = f"[{kind}:{'|'.join('{}' for _ in fields)}]"
    return notation(template, *(field.translate(_IN_A_TAG) for field in fields))


def consequences(lines: Iterable[Line]) -> list[Notation]:
    return [notation("=> {}", told) for told in lines if plain(told).strip()]


def meta_notes(kind: str, lines: Iterable[Line]) -> list[Notation]:
    return [notation(f"({kind}: {{}})", told) for told in lines if plain(told).strip()]
