"""The rolls that a row is for, as books print them: `7`, `01–40`, `96-00`, `10+`, `6 or less`."""

import re

from msgspec import Struct

from talemill_core.text.strings import ascii_punctuation

_NUMBER = r"[0-9]{1,9}"
_BELOW = r" ?(?:or|and|&) (?:less|lower|fewer|below|under)\b"
_ABOVE = r"\+| ?(?:or|and|&) (?:more|higher|greater|above|over|up)\b"
_SPAN = (
    rf"(?:(?P<most>≤|<=) ?|(?P<least>≥|>=) ?)?(?P<low>[-+]?{_NUMBER})"
    rf"(?:(?: ?(?:-{{1,2}}|\.\.|~) ?| to )(?P<high>[-+]?{_NUMBER})"
    rf"|(?P<below>{_BELOW}|-(?=$|[:\t]))|(?P<above>{_ABOVE}))?(?P<percent>%)?"
)
# Spreadsheets add the `.0`, and people add the quotes to keep a range from becoming a date.
_CELL = re.compile(rf"""(?:'|=")?{_SPAN}(?:[.,]0+|[.:)])?"?""", re.IGNORECASE)
_LEADING = re.compile(
    rf"\(?{_SPAN}(?:(?P<mark>[.:),;](?![0-9])\)?|\s*[|=]>?|\s+-+\s|\s*\t|$)|\s|-(?![0-9]))\s*",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"[0-9]{1,2}\.?[-/ ]?{month}(?:[-/ ][0-9]{2,4})?|{month}[-/ ][0-9]{1,4}"
    r"|[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}(?:[ T][0-9:]+)?".replace(
        "{month}",
        r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yig]|ju[nli]|giu|lug|a[ugo][gouû]|se[pt]"
        r"|o[cktu]t|nov|d[eéi][cz])[a-z]?\.?",
    ),
    re.IGNORECASE,
)


class RollRange(Struct, frozen=True, gc=False):
    """An open end reaches as far as the dice do. `zeros` counts the digits of a lone `00`."""

    low: int
    high: int
    open_below: bool = False
    open_above: bool = False
    zeros: int = 0

    def follows(self, previous: "RollRange") -> bool:
        """Whether this could be the next row, on ordinary dice or on dice read as digits."""
        low = 10**self.zeros if self.zeros else self.low
        last = previous.high
        return low == last + 1 or (
            last > 10 and last % 10 in (6, 8) and low == last // 10 * 10 + 11
        )


class Numbered(Struct, frozen=True, gc=False):
    """A line that opens with a number. `marked` if it is more than `3 goblins` would have."""

    span: RollRange
    text: str
    marked: bool


def cell_span(cell: str) -> RollRange | None:
    found = _CELL.fullmatch(ascii_punctuation(cell))
    return _span(found) if found else None


def leading_span(line: str) -> Numbered | None:
    found = _LEADING.match(ascii_punctuation(line))
    if not found:
        return None
    padded = len(found["low"]) > 1 and found["low"].startswith("0")
    marked = padded or any(found[part] for part in ("mark", "high", "below", "above"))
    if found["low"][0] in "+-" and not marked:
        return None  # +1 sword
    return Numbered(_span(found), line[found.end() :], marked)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def _span(found: re.Match[str]) -> RollRange:
    low = int(found["low"])
    if found["high"] is None:
        below, above = found["most"] or found["below"], found["least"] or found["above"]
        return RollRange(low, low, bool(below), bool(above), 0 if low else len(found["low"]))
    high = int(found["high"])
    if high == 0 < low:
        high = 10 ** max(len(found["high"]), len(found["low"]))
    return RollRange(low, high)
