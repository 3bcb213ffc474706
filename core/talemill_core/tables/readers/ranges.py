"""The rolls that a row is for, as books print them: `7`, `01–40`, `96-00`, `10+`, `6 or less`.

A row may have several, as in `5,6` or `1-2, 7`.
"""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.text.strings import ascii_punctuation

_NUMBER = r"[0-9]{1,9}"
_BELOW = r" ?(?:or|and|&) (?:less|lower|fewer|below|under)\b"
_ABOVE = r"\+| ?(?:or|and|&) (?:more|higher|greater|above|over|up)\b"
# The comma of `1,500` or `1,0` is a number's own.
_AND = r",(?!0(?![0-9])|(?!100)[0-9]{3})|,? (?:or|and|&) |, "
_SPAN = (
    rf"(?:(?P<most>≤|<=) ?|(?P<least>≥|>=) ?)?(?P<low>[-+]?{_NUMBER})"
    rf"(?:(?: ?(?:-{{1,2}}|\.\.|~) ?| to )(?P<high>[-+]?{_NUMBER})"
    rf"|(?P<below>{_BELOW}|-(?=$|[:\t]))|(?P<above>{_ABOVE}))?"
    rf"(?P<more>(?:(?:{_AND}){_NUMBER}(?: ?- ?{_NUMBER})?){{1,30}})?%?"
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
    others: "tuple[RollRange, ...]" = ()  # further rolls that don't join on

    def pieces(self) -> Iterator["RollRange"]:
        yield self
        yield from self.others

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


def with_hundreds(spans: list[RollRange]) -> list[RollRange]:
    """A lone `00` is 100, and `0` is 10, unless the rows count from it."""
    highest = max(span.high for span in spans)
    if any(span.low < 0 for span in spans):
        return spans

    def meant(span: RollRange) -> RollRange:
        top = 10**span.zeros
        if span.zeros and highest == top - 1 and (span.zeros > 1 or span is not spans[0]):
            return RollRange(top, top)
        if span.zeros and span is spans[-1] and highest > spans[0].high:
            top = 10 ** len(str(highest))  # a spreadsheet saves 00 as 0
            return RollRange(top, top)
        return span

    return [meant(span) if span.zeros else span for span in spans]


def _span(found: re.Match[str]) -> RollRange:
    spans = [_first_span(found)]
    for low, high in re.findall(r"([0-9]+)(?: ?- ?([0-9]+))?", found["more"] or ""):
        span = _between(low, high) if high else RollRange(int(low) or 100, int(low) or 100)
        if span.low == spans[-1].high + 1:
            spans[-1] = replace(spans[-1], high=span.high)
        else:
            spans.append(span)
    return replace(spans[0], others=tuple(spans[1:])) if spans[1:] else spans[0]


def _first_span(found: re.Match[str]) -> RollRange:
    low = int(found["low"])
    if found["high"] is None:
        below, above = found["most"] or found["below"], found["least"] or found["above"]
        return RollRange(low, low, bool(below), bool(above), 0 if low else len(found["low"]))
    return _between(found["low"], found["high"])


def _between(low: str, high: str) -> RollRange:
    """`96-00` ends at 100."""
    if int(high) == 0 < int(low):
        return RollRange(int(low), 10 ** max(len(high), len(low)))
    return RollRange(int(low), int(high))
