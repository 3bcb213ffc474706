"""Rolling what was understood, within one budget for the whole command."""

from collections.abc import Iterator
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.dice import throw
from talemill_core.dice.expression import (
    ARITHMETIC,
    COMPARISONS,
    FUDGE,
    MAX_DICE,
    MAX_TOTAL,
    Bracketed,
    Expression,
    Operation,
    Pool,
    Roll,
    Signed,
)
from talemill_core.dice.notation import inline_rolls, parse, parse_notation
from talemill_core.dice.throw import Handful, Throw
from talemill_core.text.errors import Refusal

MOST_DICE_SHOWN = 50


class _Die(Struct):
    face: int
    fate: str = throw.KEPT
    exploded: bool = False


class Roller:
    """Make one for each command: every roll that it makes spends the same budget."""

    def __init__(self, dice: Random) -> None:
        self._dice = dice
        self._left = MAX_DICE

    def roll(self, text: str) -> Throw:
        return self.throw(parse(text))

    def repeat(self, made: Throw) -> Throw:
        return self.throw(replace(parse_notation(made.notation), label=made.label))

    def expand(self, text: str) -> tuple[str, tuple[Throw, ...]]:
        """The text with each `[[2d6]]` replaced by its total, and those throws."""
        rolls = list(inline_rolls(text))
        self._afford(sum(roll.fewest_dice for _, roll in rolls))
        throws = tuple(self.throw(roll) for _, roll in rolls)
        pieces, done = [], 0
        for (place, _), made in zip(rolls, throws, strict=True):
            pieces += [text[done : place.start], ", ".join(map(str, made.totals))]
            if made.label:
                pieces.append(f" {made.label}")
            done = place.stop
        return "".join([*pieces, text[done:]]), throws

    def _afford(self, count: int) -> None:
        if count > self._left:
            raise Refusal(
                f"That takes too many dice: one command can roll {MAX_DICE:,}, "
                "counting repeats, explosions, rerolls and tables."
            )

    def throw(self, roll: Roll) -> Throw:
        self._afford(roll.fewest_dice)
        before = self._left
        repeats: list[list[Handful]] = [[] for _ in range(roll.repeats)]
        totals = tuple(self._total(roll.expression, handfuls) for handfuls in repeats)
        shown = tuple(map(tuple, repeats)) if 0 < before - self._left <= MOST_DICE_SHOWN else ()
        return Throw(roll.notation, roll.label, totals, shown, _measure(roll.expression))

    def _total(self, expression: Expression, handfuls: list[Handful]) -> int:
        match expression:
            case int():
                return expression
            case Bracketed(inner):
                return self._total(inner, handfuls)
            case Signed(sign, inner):
                return _operate(0, sign, self._total(inner, handfuls))
            case Operation(left, symbol, right):
                return _operate(self._total(left, handfuls), symbol, self._total(right, handfuls))
            case Pool():
                dice = list(_settled(expression, self._cast(expression)))
                total = _score(expression, dice)
                fates = "".join(die.fate.upper() if die.exploded else die.fate for die in dice)
                faces = tuple(die.face for die in dice)
                handfuls.append(Handful(faces, fates, expression.die == FUDGE))
                return total

    def _cast(self, pool: Pool) -> list[_Die]:
        dice: list[_Die] = []
        owed, fresh = pool.count, True
        while owed:
            self._afford(1)
            self._left -= 1
            die = _Die(self._dice.choice(pool.faces))
            dice.append(die)
            rerolls = pool.rerolls + pool.rerolls_once if fresh else pool.rerolls
            fresh = not any(condition.holds(die.face) for condition in rerolls)
            if not fresh:
                die.fate = throw.REROLLED
            elif pool.explosion and pool.explosion.holds(die.face):
                die.exploded = True
            else:
                owed -= 1
        return dice


def _settled(pool: Pool, dice: list[_Die]) -> Iterator[_Die]:
    """Compound the explosions, and bring each die within its bounds, keeping what it showed."""
    carried: list[int] = []
    for die in dice:
        if die.fate == throw.REROLLED:
            yield die
        elif pool.compounds and die.exploded:
            carried.append(die.face)
        else:
            face, exploded = die.face + sum(carried), die.exploded or bool(carried)
            carried = []
            if pool.bounded(face) == face:
                yield _Die(face, exploded=exploded)
            else:
                yield from (_Die(face, throw.REROLLED, exploded), _Die(pool.bounded(face)))


def _score(pool: Pool, dice: list[_Die]) -> int:
    """Mark the dice that are dropped or succeed, and give the pool's total."""
    kept = [die for die in dice if die.fate == throw.KEPT]
    for selection in pool.selections:
        kept.sort(key=lambda die: die.face, reverse=selection.highest)
        chosen, others = kept[: selection.count], kept[selection.count :]
        kept, dropped = (chosen, others) if selection.keep else (others, chosen)
        for die in dropped:
            die.fate = throw.DROPPED
    if not pool.success:
        return sum(die.face for die in kept)
    successes = [die for die in kept if pool.success.holds(die.face)]
    for die in successes:
        die.fate = throw.SUCCESS
    return len(successes)


def _operate(left: int, symbol: str, right: int) -> int:
    if symbol in COMPARISONS:
        return int(COMPARISONS[symbol](left, right))
    if symbol == "/" and right == 0:
        raise Refusal("That roll divides by zero.")
    total = ARITHMETIC[symbol](left, right)
    if abs(total) > MAX_TOTAL:
        raise Refusal(f"That total is too large: the limit is {MAX_TOTAL:,}.")
    return total


def _measure(expression: Expression) -> str:
    match expression:
        case Bracketed(inner):
            return _measure(inner)
        case Pool() if expression.success:
            return throw.SUCCESSES
        case Operation(symbol=symbol) if symbol in COMPARISONS:
            return throw.TEST
        case Operation(left, "+" | "-") if _measure(left) == throw.SUCCESSES:
            return throw.SUCCESSES
    return throw.SUM
