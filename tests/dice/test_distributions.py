"""Every way that the dice can fall, through the real roller, against icepool's exact odds."""

from collections import Counter
from fractions import Fraction

import pytest
from icepool import Die, d

from talemill_core.dice.rolling import Roller
from tests.dice.loaded import Loaded, OutOfFaces

FUDGE = Die([-1, 0, 1])


def enumerated(notation, most_dice):
    """Each total's chance, and the chance of the falls that take more than `most_dice`."""
    chances, beyond = Counter(), Fraction(0)
    falls = [((), Fraction(1))]
    while falls:
        faces, chance = falls.pop()
        try:
            chances[Roller(Loaded(*faces)).roll(notation).totals[0]] += chance
        except OutOfFaces as wanted:
            (choices,) = wanted.args
            if len(faces) == most_dice:
                beyond += chance
            else:
                falls += [((*faces, face), chance / len(choices)) for face in choices]
    return chances, beyond


def exact(die):
    return {int(total): Fraction(count, die.denominator()) for total, count in die.items()}


FINITE = {
    "2d6+3": 2 @ d(6) + 3,
    "d%": d(100),
    "d66": 10 * d(6) + d(6),
    "d666": 100 * d(6) + 10 * d(6) + d(6),
    "d066": d(66),
    "4dF": 4 @ FUDGE,
    "4d6k3": d(6).highest(4, 3),
    "4d6d1": d(6).highest(4, 3),
    "3d6kl2": d(6).lowest(3, 2),
    "3d6dh1": d(6).lowest(3, 2),
    "3d8dl1dh1": d(8).middle(3),
    "d20+5 adv": d(20).highest(2) + 5,
    "d20 dis": d(20).lowest(2),
    "d20-d4": d(20) - d(4),
    "(d6-4)*3/d4": (d(6) - 4) * 3 // d(4),
    "2d6ro<3": 2 @ d(6).reroll([1, 2], depth=1),
    "3d10>=7": 3 @ (d(10) >= 7),
    "3d6>4": 3 @ (d(6) > 4),
    "2d6=6+2d4<2": 2 @ d(6).map(lambda face: face == 6) + 2 @ (d(4) < 2),
    "2d6+1>=8": 2 @ d(6) + 1 >= 8,
    "(2d6)>=7": 2 @ d(6) >= 7,
    "2d6>=7": 2 @ d(6) >= 7,
    "3d8mi3": 3 @ d(8).clip(3, None),
    "3d6max4kh2": d(6).clip(None, 4).highest(3, 2),
    "d20+d4>=15": d(20) + d(4) >= 15,
}
UNBOUNDED = {
    "d6!": d(6).explode(depth=30),
    "2d6!>=5": 2 @ d(6).explode([5, 6], depth=30),
    "2d6!!kh1": d(6).explode(depth=30).highest(2),
    "2d6!!6>=8": 2 @ (d(6).explode(depth=30) >= 8),
    "2d6r1": 2 @ d(6).reroll([1], depth="inf"),
    "3d4r1k2": d(4).reroll([1], depth="inf").highest(3, 2),
    "d6r1!": d(6).reroll([1], depth="inf").explode(depth=30),
}


@pytest.mark.parametrize("notation", FINITE)
def test_odds_are_exact(notation):
    assert enumerated(notation, most_dice=4) == (exact(FINITE[notation]), 0)


@pytest.mark.parametrize("notation", UNBOUNDED)
def test_odds_of_rolls_with_no_last_die_are_exact_but_for_the_longest_falls(notation):
    chances, beyond = enumerated(notation, most_dice=9)
    expected = exact(UNBOUNDED[notation])
    assert beyond < Fraction(1, 500)
    assert all(chance <= expected[total] for total, chance in chances.items())
