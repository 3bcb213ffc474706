"""From a draft to a table: the one way through for every format."""

import re
from fractions import Fraction
from math import lcm

from talemill_core.dice.notation import inline_rolls
from talemill_core.kernel.table import CALL, Row, Table
from talemill_core.tables.links import LINK
from talemill_core.tables.names import MAX_TEXT
from talemill_core.tables.readers.coverage import cite, placed_rows
from talemill_core.tables.readers.draft import Draft, DraftRow, ReadingContext
from talemill_core.tables.readers.odds import even_dice, understood
from talemill_core.tables.roll_again import rolls_asked
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import counted, quote, tidy

_DOUBLE_BRACES = re.compile(r"\{(\{[^{}]*\})\}")


def checked(draft: Draft, name: str, context: ReadingContext) -> Table:
    """Adds to the draft's notes whatever had to be guessed."""
    if draft.fault or not draft.entries:
        raise Refusal(draft.fault or "it has no rows.")
    options = context.options
    draft.dice = options.dice or draft.dice
    for entry in context.reporting(draft.entries):
        entry.text = _cleaned(draft, entry, literal=options.literal)
    _find_rolls_again(draft, literal=options.literal)

    first = draft.entries[0]
    place = _weighted if first.weight is not None else placed_rows if first.span else _in_order
    dice, placed = place(draft)
    rows = (Row(low, high, one.text, one.again or 0, one.distinct) for low, high, one in placed)
    return Table(name, dice, tuple(rows), tuple(draft.keys))


def _cleaned(draft: Draft, entry: DraftRow, *, literal: bool) -> str:
    text = tidy(entry.text)
    if not text:
        raise Refusal(f"{draft.unit} {entry.place} has no result.")
    if len(text) > MAX_TEXT:
        raise Refusal(f"{cite(draft, entry)} is over {MAX_TEXT:,} characters long.")
    if "{" in text:
        text = _DOUBLE_BRACES.sub(r"\1", text)
        text = CALL.sub(_as_text, text) if literal else text
        if CALL.search(CALL.sub("x", text)):
            raise Refusal(f"{cite(draft, entry)} has braces within braces. Make one a table.")
    try:
        if "[[" in text:
            list(inline_rolls(text))
    except Refusal as refusal:
        raise Refusal(f"{draft.unit} {entry.place}: {refusal}") from None
    return text


def _find_rolls_again(draft: Draft, *, literal: bool) -> None:
    guessed = [entry for entry in draft.entries if entry.again is None]
    for entry in guessed:
        entry.again = rolls_asked(entry.text)
    if literal or all(entry.again for entry in draft.entries):
        for entry in draft.entries:
            entry.again = 0
    if example := next((entry for entry in guessed if entry.again), None):
        more = counted(example.again or 0, "more roll")
        draft.notes.append(f"Took {quote(example.text)} as {more} on this table (or --literal).")


def _as_text(braces: re.Match[str]) -> str:
    return braces[0] if braces[1].startswith(LINK) else f"({braces[1]})"


def _weighted(draft: Draft) -> tuple[str, list[tuple[int, int, DraftRow]]]:
    weights = [entry.weight or Fraction(0) for entry in draft.entries]
    if not any(weights):
        raise Refusal("every row's weight is 0.")
    scale = lcm(*(weight.denominator for weight in weights))
    placed, total = [], 0
    for weight, entry in zip(weights, draft.entries, strict=True):
        if weight:
            placed.append((total + 1, total := total + int(weight * scale), entry))
    return even_dice(total), placed


def _in_order(draft: Draft) -> tuple[str, list[tuple[int, int, DraftRow]]]:
    count = len(draft.entries)
    dice, totals = understood(draft.dice or even_dice(count))
    if len(totals) != count:
        if not re.fullmatch(r"d[0-9]+", dice):
            raise Refusal(f"{dice} takes {len(totals):,} rows or ranges; it has {count:,} rows.")
        draft.notes.append(f"It names {dice} but has {counted(count, 'row')}, all equally likely.")
        dice, totals = understood(even_dice(count))
    return dice, [(total, total, entry) for total, entry in zip(totals, draft.entries, strict=True)]
