"""A roll as it was understood. `str` of any part is notation that means the same again."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from msgspec import Struct

MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_TOTAL = 10**15  # exact even in a JSON reader that has only floats

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}

FUDGE = "F"
_SPECIAL_FACES: dict[str, Sequence[int]] = {
    FUDGE: range(-1, 2),
    "66": [int("".join(digits)) for digits in product("123456", repeat=2)],
    "666": [int("".join(digits)) for digits in product("123456", repeat=3)],
}


def plain_die(sides: int) -> str:
    """What follows the `d` for faces from 1 to `sides`. A zero tells d066 from d66."""
    return f"0{sides}" if str(sides) in _SPECIAL_FACES else str(sides)


class Condition(Struct, frozen=True):
    comparison: str
    target: int

    def holds(self, face: int) -> bool:
        return COMPARISONS[self.comparison](face, self.target)

    def __str__(self) -> str:
        bare = self.comparison == "=" and self.target >= 0
        return f"{'' if bare else self.comparison}{self.target}"


class Selection(Struct, frozen=True):
    """Keep or drop the highest or lowest dice."""

    keep: bool
    highest: bool
    count: int

    def __str__(self) -> str:
        return f"{'k' if self.keep else 'd'}{'h' if self.highest else 'l'}{self.count}"


class Pool(Struct):
    """Dice of one kind, and what is done with them, in the order in which it is done."""

    count: int
    die: str
    rerolls: list[Condition] = []
    rerolls_once: list[Condition] = []
    explosion: Condition | None = None
    compounds: bool = False  # an explosion adds to its die, and is no die of its own
    minimum: int | None = None
    maximum: int | None = None
    selections: list[Selection] = []
    success: Condition | None = None

    @property
    def faces(self) -> Sequence[int]:
        return _SPECIAL_FACES.get(self.die) or range(1, int(self.die) + 1)

    @property
    def kept(self) -> int:
        """How many dice count, explosions aside."""
        count = self.count
        for selection in self.selections:
            count = selection.count if selection.keep else count - selection.count
        return count

    @property
    def endless(self) -> bool:
        """Whether every face calls for another die."""
        again = [*self.rerolls, *filter(None, [self.explosion])]
        if not again:
            return False
        return all(any(each.holds(face) for each in again) for face in self.faces_near(*again))

    def faces_near(self, *conditions: Condition) -> Sequence[int]:
        """Enough faces to show every way in which the conditions can hold or fail."""
        faces = self.faces
        if not isinstance(faces, range):
            return faces
        edges = {faces[0], *(each.target + step for each in conditions for step in (0, 1))}
        return [face for face in edges if face in faces]

    def divides_faces(self, condition: Condition) -> bool:
        """Whether one die can both meet the condition and miss it."""
        if self.compounds and condition.target > self.faces[0]:
            return True
        return len({condition.holds(face) for face in self.faces_near(condition)}) == 2

    def bounded(self, face: int) -> int:
        face = face if self.minimum is None else max(face, self.minimum)
        return face if self.maximum is None else min(face, self.maximum)

    def __str__(self) -> str:
        parts = [f"{self.count}d{self.die}"]
        parts += [f"r{condition}" for condition in self.rerolls]
        parts += [f"ro{condition}" for condition in self.rerolls_once]
        if self.explosion:
            usual = self.explosion == Condition("=", self.faces[-1]) and not self.success
            parts += ["!!" if self.compounds else "!", "" if usual else str(self.explosion)]
        bounds = {"min": self.minimum, "max": self.maximum}
        parts += [f"{word}{bound}" for word, bound in bounds.items() if bound is not None]
        parts += map(str, self.selections)
        if self.success:
            parts.append(f"{self.success.comparison}{self.success.target}")
        return "".join(parts)


class Signed(Struct):
    sign: str
    inner: "Expression"

    def __str__(self) -> str:
        return f"{self.sign}{self.inner}"


class Bracketed(Struct):
    inner: "Expression"

    def __str__(self) -> str:
        return f"({self.inner})"


class Operation(Struct):
    """Arithmetic, or a comparison of two totals."""

    left: "Expression"
    symbol: str
    right: "Expression"

    def __str__(self) -> str:
        gap = " " if self.symbol in COMPARISONS else ""
        return f"{self.left}{gap}{self.symbol}{gap}{self.right}"


Expression = int | Pool | Signed | Bracketed | Operation


def pools(expression: Expression) -> Iterator[Pool]:
    match expression:
        case Pool():
            yield expression
        case Signed(inner=inner) | Bracketed(inner=inner):
            yield from pools(inner)
        case Operation(left, _, right):
            yield from pools(left)
            yield from pools(right)


class Roll(Struct, frozen=True):
    repeats: int
    expression: Expression
    label: str | None

    @property
    def notation(self) -> str:
        return f"{self.repeats}#{self.expression}" if self.repeats > 1 else str(self.expression)

    @property
    def fewest_dice(self) -> int:
        return self.repeats * sum(pool.count for pool in pools(self.expression))
