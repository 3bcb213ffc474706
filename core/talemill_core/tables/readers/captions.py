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
# A column with one of these in its header describes another, or is described by the others.
_DETAIL = {
    "description",
    "effect",
    "note",
    "detail",
    "cost",
    "price",
    "damage",
    "meaning",
    "rarity",
}
_SUBJECT = {"monster", "creature", "beast", "foe", "enemy", "npc", "weapon", "spell", "treasure"}
_SENTENCE_OPENING = (":", "...", "…")


def _words(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+|[#%]", fold(without_dice(text[:200])))
    return {word.removesuffix("s") for word in words}


def is_title(line: str, name: str) -> bool:
    """Whether a first line only says what the file's name says, or which dice to roll."""
    words, named = _words(line) - _FILLER, _words(name) - _FILLER
    if not words:
        return bool(dice_in(line)) or _words(line) == _words(name) != set()
    return words in (named, {"result"}) or line.endswith(":")


def heads_list(first: str, rows: list[str], name: str) -> bool:
    """Whether the line over plain rows is their title, and not one of them."""
    dice = dice_in(first)
    if dice and not any(dice_in(row[:8]) for row in rows[:200]):
        counts_the_rows = dice.removeprefix("1") == f"d{len(rows)}"
        if counts_the_rows or first.endswith(_SENTENCE_OPENING) or f"({dice})" in first.lower():
            return True
    asks = first.endswith("?") and not any(row.endswith("?") for row in rows[:200])
    if asks or first.lower().startswith("table:"):
        return True
    if not is_title(first, name):
        return False
    words = _words(first) - _FILLER
    if first.endswith(":") or dice or words != _words(name) - _FILLER or _words(first) & _FILLER:
        return True
    # In bandits.txt, `Bandit` is one of them, and so is `Bandits` above `Bandit chief`.
    echoed = 2 * sum(words <= _words(row) for row in rows[:200]) > len(rows[:200])
    return not echoed and (fold(first).endswith("s") or not fold(name).endswith("s"))


def heads_column(first: str, rows: list[str], name: str) -> bool:
    """The same for a spreadsheet of one column, where `Name` or `Value` is a header too."""
    if _words(first) & _RESULT:
        return bool(header_score([first], name))
    return heads_list(first, rows, name)


def is_generic(title: str) -> bool:
    """Whether a column's header says nothing of what the table is for."""
    return _words(title) <= _FILLER | _RESULT


def heads_details(cell: str) -> bool:
    words = _words(cell)
    return bool(words & _DETAIL) or words <= _RESULT | _COLUMN | _SUBJECT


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
