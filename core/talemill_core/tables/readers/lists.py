"""A list: plain, bulleted, or numbered with rolls.

The hard part is that `1 Rain` is numbered and `3 goblins` is not. The list as a whole decides.
"""

import re
from fractions import Fraction
from itertools import pairwise

from msgspec import Struct

from talemill_core.tables.names import MAX_TEXT
from talemill_core.tables.readers.captions import heads_list, is_title, title_of
from talemill_core.tables.readers.draft import Draft, DraftRow, ReadingContext
from talemill_core.tables.readers.odds import dice_in, without_dice
from talemill_core.tables.readers.ranges import Numbered, RollRange, leading_span
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote

_BULLET = re.compile(r"(?:[-*+–—](?:\s+|$)|[•◦▪‣·●○■\uf0b7]\s*)(?:\[[ xX]\]\s+)?")
_PERCENT = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,3})?) ?%[-–—:\s]+(.*)")
_NEXT_COLUMN = re.compile(r"(?:\s\s|\t)(?=[0-9])")
_ADVICE = " If the numbers are not rolls, add --numbers text or --numbers weights."
_ARTICLE = re.compile(r"(?i)(?:an?|the|some|no|two|three)\b")
_PLURAL = re.compile(r"(?i)[^\W\d][^\Wsu]s\b|men\b|\b(?:mice|geese|oxen|children|people)\b")


class Item(Struct, gc=False):
    """A line that isn't blank, without its bullet."""

    line: int
    text: str
    indent: int
    bulleted: bool
    numbered: Numbered | None

    @classmethod
    def of(cls, line: int, written: str) -> "Item":
        text = written.strip()
        bullet = _BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        indent = len(written) - len(written.lstrip())
        return cls(line, text, indent, bool(bullet), leading_span(text))


def read_list(items: list[Item], context: ReadingContext) -> tuple[Draft, bool]:
    """The list, and whether bullets or numbers marked it as one."""
    items = [item for item in items if item.text]
    header = context.options.header
    body = items[1:] if header else items
    entries, notes = _with_numbers(body, context)
    marked = bool(entries) or _is_bulleted(body)
    if not entries and marked:
        entries = _by_bullet(body, from_the_top=header is False)
    elif not entries:
        first, *rows = [item.text for item in body] or [""]
        names = (context.stem, context.heading) if rows and header is None else ()
        titled = any(heads_list(first, rows, name) for name in names)
        entries = [DraftRow(item.line, item.text) for item in body[titled:]]
        notes += _about_groups(entries)
    above = [item.text for item in items if entries and item.line < entries[0].place]
    titles = [context.heading, *filter(_may_be_title, above)]
    dice = next(filter(None, map(dice_in, reversed(titles))), None)
    title = next(filter(None, map(title_of, titles)), "")
    draft = Draft(title, entries, dice, advice=_ADVICE, captions=above, notes=notes)
    draft.likely_dice = dice_in(" ".join(above))
    return draft, marked


def _about_groups(entries: list[DraftRow]) -> list[str]:
    """A few blank lines in a plain list may set off a title, or another list."""
    gaps = sum(later.place > earlier.place + 1 for earlier, later in pairwise(entries))
    note = "Took every line as a row, across the blank ones. To make one a title, end it with “:”."
    return [note] if 0 < 2 * gaps < len(entries) else []


def _may_be_title(line: str) -> bool:
    """A stat line, such as `5 HP, bite (d6)`, names dice that are not the table's."""
    return len(line) < 80 and not re.search(r"[0-9].*,|,.*[0-9]", without_dice(line))


def _with_numbers(items: list[Item], context: ReadingContext) -> tuple[list[DraftRow], list[str]]:
    """The entries if the rows' numbers are rolls or weights, and what was guessed about them."""
    said = context.options.numbers
    numbers = [item.numbered for item in items if item.numbered]
    if said in (None, "weights") and (entries := _by_percent(items)):
        return entries, []
    if not numbers or said == "text":
        return [], []
    if said == "weights":
        numbered = ((one, one.span) for one in _by_number(items))
        return [
            DraftRow(one.place, one.text, weight=Fraction(abs(span.low) if span else 1))
            for one, span in numbered
        ], []
    titled = any(is_title(items[0].text, name) for name in (context.stem, context.heading))
    believed = _is_numbered(items) or (titled and _is_numbered(items[1:]))
    example = quote(next(item.text for item in items if item.numbered))
    if said == "rolls" or (believed and not _are_counts(numbers)):
        unsure = not said and not any(number.marked for number in numbers)
        note = f"Took numbers as in {example} as rolls (or --numbers text)."
        return _side_by_side(_by_number(items)), [note] * unsure
    note = f"Kept numbers as in {example} in the results (or --numbers rolls or --numbers weights)."
    return [], [note] * (2 * len(numbers) > len(items))


def _are_counts(numbers: list[Numbered]) -> bool:
    """`1 ogre`, `2 trolls`, `3 goblins`: every noun agrees with its number."""
    return all(
        not (number.marked or _ARTICLE.match(number.text))
        and bool(_PLURAL.search(number.text)) == (number.span.low > 1)
        for number in numbers
    ) and any(number.span.low == 1 for number in numbers)


def _is_bulleted(items: list[Item]) -> bool:
    bullets = [item.bulleted for item in items]
    return any(bullets) and (bullets[0] or sum(bullets) > 1)


def _is_numbered(items: list[Item]) -> bool:
    """Punctuation and ranges are strong evidence. Bare numbers must count up to be believed."""
    numbers = [item.numbered for item in items if item.numbered]
    if not numbers or not any(item.numbered.text if item.numbered else True for item in items):
        return False
    alone = len(numbers) == len(items)
    from_one = numbers[0].span.low <= 1
    marked = sum(number.marked for number in numbers)
    bulleted = any(item.bulleted for item in items if item.numbered)
    if len(numbers) == 1:
        return alone and from_one and marked == 1
    steps = sum(b.span.follows(a.span) for a, b in pairwise(numbers))
    in_order = 2 * steps >= len(numbers) - 1
    if 2 * marked > len(numbers) or (marked and alone and from_one):
        return in_order or (2 * len(numbers) > len(items) and not bulleted)
    first = next(index for index, item in enumerate(items) if item.numbered)
    unbroken = 4 * len(numbers) > 3 * (len(items) - first)
    if marked and unbroken and (from_one or steps == len(numbers) - 1):
        return in_order
    fewest = (2 if alone and not bulleted else 3) if from_one else 5
    return in_order and unbroken and len(numbers) >= fewest


def _extend(entry: DraftRow, more: str) -> None:
    if len(entry.text) <= MAX_TEXT:  # past that it is refused, however long it gets
        entry.text += more


def _by_number(items: list[Item]) -> list[DraftRow]:
    entries: list[DraftRow] = []
    last = items[0]
    for item in items:
        nested = bool(entries) and item.bulleted and item.indent > last.indent
        if item.numbered and not nested:
            entries.append(DraftRow(item.line, item.numbered.text, item.numbered.span))
            last = item
        elif entries and (
            item.indent > last.indent or item.text[0].islower() or not entries[-1].text
        ):
            _extend(entries[-1], f" {item.text}")
        elif entries:
            raise Refusal(
                f"line {item.line} ({quote(item.text)}) has no number, unlike the rows above it. "
                "Number it, or indent it if it goes on from the line before."
            )
    if all(entry.span == RollRange(1, 1) for entry in entries):
        return [DraftRow(entry.place, entry.text) for entry in entries]  # Markdown's 1. 1. 1.
    return entries


def _by_bullet(items: list[Item], *, from_the_top: bool) -> list[DraftRow]:
    entries: list[DraftRow] = []
    indent = 0
    for item in items:
        if entries and item.indent > indent + 1:
            _extend(entries[-1], f"{';' * item.bulleted} {item.text}")
        elif entries or item.bulleted or from_the_top:
            entries.append(DraftRow(item.line, item.text))
            indent = item.indent
    return entries


def _by_percent(items: list[Item]) -> list[DraftRow]:
    """`40% Rain`, if the shares make a whole."""
    entries = []
    for item in items:
        if share := _PERCENT.fullmatch(item.text):
            entries.append(DraftRow(item.line, share[2], weight=Fraction(share[1])))
        elif entries:
            return []
    return entries if sum(entry.weight or 0 for entry in entries) == 100 else []


def _side_by_side(column: list[DraftRow]) -> list[DraftRow]:
    """A page printed in columns: each line goes on with a row from further down."""
    entries = list(column)
    while len(column) > 1 and (previous := column[-1].span):
        beside: list[tuple[DraftRow, str, DraftRow]] = []
        for entry in column:
            for gap in _NEXT_COLUMN.finditer(entry.text):
                row = leading_span(entry.text[gap.end() :])
                if row and row.text and row.span.follows(previous):
                    left = entry.text[: gap.start()]
                    beside.append((entry, left, DraftRow(entry.place, row.text, row.span)))
                    previous = row.span
                    break
            else:
                break
        for entry, left, _ in beside:
            entry.text = left
        column = [right for _, _, right in beside]
        entries += column
    return entries
