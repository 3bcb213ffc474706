import json
from pathlib import Path
from random import Random

import pytest

from talemill_core.dice.rolling import Roller
from talemill_core.text.errors import Refusal

CASES = json.loads((Path(__file__).parents[1] / "cases/dice.json").read_text("utf-8"))["cases"]


def roll(text, seed=0):
    return Roller(Random(seed)).roll(text)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["line"])
def test_rolls_that_have_broken_other_bots(case):
    text = case["line"].removeprefix("roll ")
    if case.get("refused"):
        with pytest.raises(Refusal):
            roll(text)
        return
    for seed in range(200):
        throw = roll(text, seed)
        assert len(throw.totals) == case.get("repeats", 1)
        assert all(case["min"] <= total <= case["max"] for total in throw.totals)
        assert throw.label == case.get("label")


@pytest.mark.parametrize(
    ("typed", "notation", "label"),
    [
        ("2D6 + 3", "2d6+3", None),
        ("2 d6 − 1", "2d6-1", None),
        ("d%", "1d100", None),
        ("4df", "4dF", None),
        ("d066", "1d066", None),
        ("4d6k3", "4d6kh3", None),
        ("4d6 kh3", "4d6kh3", None),
        ("4d6d1", "4d6dl1", None),
        ("2d20kl", "2d20kl1", None),
        ("4d6kh3r1", "4d6r1kh3", None),
        ("2d6rr<3", "2d6r<3", None),
        ("2d6ro", "2d6ro1", None),
        ("3d6x", "3d6!", None),
        ("3d6e5", "3d6!5", None),
        ("3d6 x 10", "3d6*10", None),
        ("3d6×10", "3d6*10", None),
        ("6d10cs>=7", "6d10>=7", None),
        ("6d10 ≥ 7", "6d10>=7", None),
        ("6d10! >=8", "6d10!10>=8", None),
        ("d20+5>=15", "1d20+5 >= 15", None),
        ("5+d20>=15", "5+1d20 >= 15", None),
        ("d20>1d20", "1d20 > 1d20", None),
        ("d20+5 adv stealth", "2d20kh1+5", "stealth"),
        ("d20+5 stealth dis", "2d20kl1+5", "stealth"),
        ("d20 adv +5", "2d20kh1+5", None),
        ("adv d20+5", "2d20kh1+5", None),
        ("d4+d20 with advantage", "1d4+2d20kh1", None),
        ("2d6 secure an advantage", "2d6", "secure an advantage"),
        ("d20 disarm", "1d20", "disarm"),
        ("d20 kick", "1d20", "kick"),
        ("d20 3 goblins", "1d20", "3 goblins"),
        ("d20 attack +5", "1d20", "attack +5"),
        ("d20 DC15", "1d20", "DC15"),
        ("d20: Éowyn’s blow", "1d20", "Éowyn’s blow"),
        ("d20#2d6 adv", "1d20", "2d6 adv"),
        ("1d8[slashing]+2d6[fire]", "1d8+2d6", "slashing, fire"),
        ("6 # 4d6dl1 # stats", "6#4d6dl1", "stats"),
    ],
)
def test_what_is_understood(typed, notation, label):
    throw = roll(typed)
    assert (throw.notation, throw.label) == (notation, label)


@pytest.mark.parametrize(
    ("typed", "total"),
    [("2+3*4", 14), ("(2+3)*4", 20), ("7/2", 3), ("-7/2", -4), ("9-3-2", 4), ("1+1=2", 1)],
)
def test_arithmetic(typed, total):
    assert roll(typed).totals == (total,)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("4d6zz3", "4d6▸zz3"),
        ("4d6 zz3", "4d6 ▸zz3"),
        ("4d6 drop lowest", "4d6 ▸drop"),
        ("2d6 d8", "2d6 ▸d8"),
        ("d20 5", "d20 ▸5"),
        ("d8 slashing + 2d6 fire", "slashing ▸+ 2d6"),
        ("d6!!", "d6!▸!"),
        ("3d6x10", "3d6▸x10"),
        ("2d6+", "2d6+▸"),
        ("(2d6", "closing parenthesis"),
        ("d6*1.5", "1▸.5"),
        ("2 dice", "2 ▸dice"),
        ("2d6 adv", "3d6kh2"),
        ("d20 adv dis", "▸dis"),
        ("2d6kh3", "can't keep 3 of 2"),
        ("2d6d2", "can't drop 2 of 2"),
        ("d6r<7", "never end"),
        ("d6!>0", "never end"),
        ("d2r1r2", "never end"),
        ("d6r<4!>3", "never end"),
        ("d66r>10", "never end"),
        ("d1000001", "1,000,000 sides"),
        ("1001d6", "1,000 dice"),
        ("3#400d6", "too many dice"),
        ("0#d6", "repeated"),
        ("d6/0", "divided by zero"),
        ("9" * 5000, "too large"),
        ("(" * 500 + "1" + ")" * 500, "20 deep"),
        ("-" * 500 + "1", "20 deep"),
        ("1+" * 500 + "1", "100 parts"),
        ("", "which dice"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_names_its_cause_before_any_die_is_rolled(typed, told):
    dice = Random(0)
    with pytest.raises(Refusal) as refusal:
        Roller(dice).roll(typed)
    assert told in str(refusal.value)
    assert len(str(refusal.value)) < 200
    assert dice.getstate() == Random(0).getstate()
