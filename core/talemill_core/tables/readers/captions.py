"""Telling a title or a header from a row, where nothing in the file marks it."""

import re

from talemill_core.tables.readers.odds import dice_in, without_dice
from talemill_core.text.strings import fold

_FILLER = {"a", "the", "of", "my", "random", "table", "list", "roll", "on"}
_RESULT = {"result", "name", "text", "entry", "entrie", "value", "outcome", "description", "word"}
# These head a column, but might be the first row of a list.
_COLUMN = {"item", "event", "effect", "note", "type", "title", "detail", "encounter", "option"}
_ROLL = {"roll", "die", "dice", "range", "no", "nr", "number", "#", "d", "id", "index"}
_WEIGHT = {"weight", "chance", "odd", "frequency", "freq", "probability", "likelihood", "%"}


def _words(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+|[#%]", fold(without_dice(text[:200])))
    return {word.removesuffix("s") for word in words}


def is_title(line: str, name: str) -> bool:
    """Whether a first line only says what the file's name says, or which dice to roll."""
    words, named = _words(line) - _FILLER, _words(name) - _FILLER
    if not words:
        return bool(dice_in(line)) or _words(line) == _words(name) != set()
    return words in (named, {"result"}) or line.endswith(":")


def header_score(cells: list[str], name: str) -> int:
    """How many of the cells read as a column's name."""
    known = _RESULT | _COLUMN | _WEIGHT | _ROLL if len(cells) > 1 else _RESULT
    named = _words(name)
    return sum(
        is_title(cell, name) or bool((words := _words(cell)) & known and words <= known | named)
        for cell in cells
    )


def heads_rolls(cell: str) -> bool:
    words = _words(cell)
    return bool(dice_in(cell) or (words and words <= _ROLL))


def heads_weights(cell: str) -> bool:
    words = _words(cell)
    return bool(words) and words <= _WEIGHT


def title_of(caption: str) -> str:
    return without_dice(caption).strip(" :-–—*#")
