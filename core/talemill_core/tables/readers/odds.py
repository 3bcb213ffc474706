"""Which dice a table is rolled with, and which totals those dice can show."""

import re
from collections.abc import Sequence
from itertools import product

from talemill_core.dice.expression import (
    ARITHMETIC,
    MAX_DICE,
    MAX_SIDES,
    Bracketed,
    Expression,
    Operation,
    Pool,
    Signed,
    plain_die,
    pools,
)
from talemill_core.dice.notation import parse
from talemill_core.tables.readers.ranges import RollRange
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import ascii_punctuation, quote

_DIE = r"[0-9]{0,2}d(?:[0-9]{1,7}|%|f)(?:k[hl]?[0-9]?)?"
_DICE = re.compile(rf"(?<!\w){_DIE}(?: ?[-+] ?{_DIE}| ?\+ ?[0-9]+|-[0-9]+)*(?!\w)", re.IGNORECASE)
_MOST_PAIRS = 100_000


def dice_in(caption: str) -> str | None:
    """The dice that a title or a header names: `Weather (2d6)`."""
    found = _DICE.search(ascii_punctuation(caption))
    return re.sub(r"^d0+$", "d100", found[0].lower()) if found else None


def without_dice(caption: str) -> str:
    return " ".join(re.sub(r"[(\[]\s*[)\]]", "", _DICE.sub("", caption)).split())


def even_dice(count: int) -> str:
    if count > MAX_SIDES:
        raise Refusal(f"it needs a die of {count:,} sides, and {MAX_SIDES:,} is the most.")
    return f"d{plain_die(count)}"


def dice_for(spans: Sequence[RollRange], named: str | None) -> str:
    """The dice for these rows: the `named` ones, or those that the numbers imply."""
    low, high = min(span.low for span in spans), max(span.high for span in spans)
    ends = {digit for span in spans for digit in f"{span.low}{span.high}"}
    if named:
        return _as_meant(named, low, high, ends)
    if any(span.open_below or span.open_above for span in spans):
        raise Refusal("an open range such as 10+ needs its dice named above it, or --dice 2d6.")
    if low in (11, 111) and ends <= set("123456") and len(str(high)) == len(str(low)):
        return "d66" if low == 11 else "d666"
    if low in (2, 3, 4) and high / low in (4, 6, 8, 10, 12):
        return f"{low}d{high // low}"
    if low <= 0:
        return f"{even_dice(high - low + 1)}-{1 - low}"
    # Ranges that stop at 90 have lost their last row: nobody owns a d90.
    ranged = any(span.low != span.high for span in spans)
    return even_dice(100 if ranged and 30 < high < 100 else high)


def fits(dice: str, spans: Sequence[RollRange]) -> bool:
    """Whether the rows start and end where the dice do."""
    try:
        _, totals = understood(dice)
    except Refusal:
        return False
    first, last = min(spans, key=lambda span: span.low), max(spans, key=lambda span: span.high)
    starts = first.low == totals[0] or (first.open_below and first.low in totals)
    return starts and (last.high == totals[-1] or (last.open_above and last.high in totals))


def _as_meant(named: str, low: int, high: int, ends: set[str]) -> str:
    single = re.fullmatch(r"1?d([0-9]+)", named.strip().lower())
    if not single:
        return named
    sides = single[1]
    if low == 0 and high == int(sides) - 1:
        return f"{even_dice(high + 1)}-1"
    if low == 1:
        return even_dice(int(sides))
    if low == 11 and sides != "66" and re.fullmatch("[2-8][468]", sides) and "0" not in ends:
        return f"d{sides[0]}*10+d{sides[1]}"
    return named


def understood(dice: str) -> tuple[str, Sequence[int]]:
    """The dice as a table keeps them, and every total that they can show, in order."""
    roll = parse(dice)
    if roll.repeats > 1 or roll.label or not 0 < roll.fewest_dice <= MAX_DICE:
        raise Refusal(f"{quote(dice)} is not one roll of dice.")
    if any(pool.explosion or pool.rerolls or pool.success for pool in pools(roll.expression)):
        raise Refusal(f"a table's dice can't explode, reroll or count, as {quote(dice)} does.")
    if any(pool.minimum or pool.maximum for pool in pools(roll.expression)):
        raise Refusal(f"a table's dice can't have a minimum or maximum, as {quote(dice)} does.")
    return re.sub(r"\b1d", "d", roll.notation), _totals(roll.expression)


def _totals(expression: Expression) -> Sequence[int]:
    match expression:
        case int():
            return range(expression, expression + 1)
        case Bracketed(inner):
            return _totals(inner)
        case Signed(sign, inner):
            return _combined(range(1), sign, _totals(inner))
        case Operation(left, symbol, right):
            return _combined(_totals(left), symbol, _totals(right))
        case Pool():
            totals = expression.faces
            for _ in range(expression.kept - 1):
                totals = _combined(totals, "+", expression.faces)
            return totals


def _combined(left: Sequence[int], symbol: str, right: Sequence[int]) -> Sequence[int]:
    if isinstance(left, range) and isinstance(right, range):
        if symbol == "+":
            return range(left[0] + right[0], left[-1] + right[-1] + 1)
        if symbol == "-":
            return range(left[0] - right[-1], left[-1] - right[0] + 1)
    divides_by_zero = symbol == "/" and 0 in right
    if symbol not in ARITHMETIC or divides_by_zero or len(left) * len(right) > _MOST_PAIRS:
        raise Refusal("its dice are too involved to check against its rows.")
    return sorted({ARITHMETIC[symbol](*pair) for pair in product(left, right)})
