"""Epic's fate roll, and its exact odds.

The pool is five d6, and one more for each point by which odds plus chaos stray from 0. The hand is
five of them, and its evens are the answer. The last two dice of the pool are the twist dice.
"""

from collections.abc import Sequence
from enum import IntEnum
from math import comb
from typing import TYPE_CHECKING

from talemill_core.kernel.game import Game

if TYPE_CHECKING:
    from fractions import Fraction

HAND = 5
ODDS = {
    -3: "no way",
    -2: "very unlikely",
    -1: "somewhat unlikely",
    0: "50/50",
    1: "somewhat likely",
    2: "very likely",
    3: "sure thing",
}


class Answer(IntEnum):
    """By the number of evens in the hand."""

    NO_AND = 0
    NO = 1
    NO_BUT = 2
    YES_BUT = 3
    YES = 4
    YES_AND = 5

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", ", ")

    @property
    def is_qualified(self) -> bool:
        return self not in _PLAIN_ANSWERS

    @property
    def is_yes(self) -> bool:
        return self >= Answer.YES_BUT


_PLAIN_ANSWERS = (Answer.NO, Answer.YES)


def pool_size(odds: int, game: Game) -> int:
    net = odds + game.chaos
    extra = game.rules.extra_die and net == 0 and game.chaos > 0
    return HAND + abs(net) + extra


def hand(dice: Sequence[int], net: int) -> list[int]:
    """The positions of the five dice that are kept."""
    favoured = 0 if net >= 0 else 1
    best: list[int] = []
    others: list[int] = []
    for at, face in enumerate(dice):
        (best if face % 2 == favoured else others).append(at)
    return (best + others)[:HAND]


def answer_of(dice: Sequence[int], net: int) -> Answer:
    return Answer(sum(dice[at] % 2 == 0 for at in hand(dice, net)))


def twists(dice: Sequence[int], game: Game) -> bool:
    return dice[-1] == dice[-2] <= _highest_twisting_face(game)


def chances(odds: int, game: Game) -> "dict[Answer, Fraction]":
    from fractions import Fraction  # it brings `decimal`, which start-up can do without

    pool = pool_size(odds, game)
    result = dict.fromkeys(reversed(Answer), Fraction(0))
    for evens in range(pool + 1):
        dice = [2] * evens + [1] * (pool - evens)
        result[answer_of(dice, odds + game.chaos)] += Fraction(comb(pool, evens), 2**pool)
    return result


def chance_of_yes(odds: int, game: Game) -> float:
    return float(sum(chance for answer, chance in chances(odds, game).items() if answer.is_yes))


def twist_chance(game: Game) -> float:
    return _highest_twisting_face(game) / 36


def _highest_twisting_face(game: Game) -> int:
    return 6 if game.rules.twists == "often" else game.chaos + 1
