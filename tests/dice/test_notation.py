import json
from pathlib import Path
from random import Random
from statistics import mean

import pytest

from talemill_core.dice.rolling import Roller
from talemill_core.text.errors import Refusal


def cases(file):
    return json.loads((Path(__file__).parents[1] / "cases" / file).read_text("utf-8"))["cases"]


def roll(text, seed=0):
    return Roller(Random(seed)).roll(text)


@pytest.mark.parametrize("case", cases("dice.json"), ids=lambda case: case["line"])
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


@pytest.mark.parametrize("case", cases("dice-dialects.json"), ids=lambda case: case["line"])
def test_rolls_as_players_of_other_dialects_type_them(case):
    text, dice = case["line"].removeprefix("roll "), Random(0)
    try:
        throws = [Roller(dice).roll(text) for _ in range(1_000)]
    except Refusal:
        assert case.get("or_refused")
        return
    totals = [total for throw in throws for total in throw.totals]
    assert len(throws[0].totals) == case.get("repeats", 1)
    if "mean" in case:
        assert mean(totals) == pytest.approx(case["mean"], rel=0.06)
    else:
        assert case["min"] <= min(totals) <= max(totals) <= case["max"]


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
        ("d20 # sword +1", "1d20", "sword +1"),
        ("d20 room 3-4", "1d20", "room 3-4"),
        ("d20 floor trap", "1d20", "floor trap"),
        ("d20 drop the rope", "1d20", "drop the rope"),
        ("d20 half-orc", "1d20", "half-orc"),
        ("d20+2 (adv)", "2d20kh1+2", None),
        ("d20[dis]", "2d20kl1", None),
        ("d20 stealth (advantage)", "2d20kh1", "stealth"),
        ("d20 stealth, dis", "2d20kl1", "stealth"),
        ("4d6 dl", "4d6dl1", None),
        ("3d8mi3ma7", "3d8min3max7", None),
        ("5d6!!6>=8", "5d6!!6>=8", None),
        ("[[d20+5 attack]]", "1d20+5", "attack"),
        ("[[d20]]+5 attack", "(1d20)+5", "attack"),
        ("6x 4d6kh3", "6#4d6kh3", None),
        ("2d6>=7", "2d6 >= 7", None),
        ("3d6<=10", "3d6 <= 10", None),
        ("2d6>=6", "2d6>=6", None),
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
    ("typed", "spelling"),
    [
        ("d20 attack +5", "d20+5 attack"),
        ("d20: attack-2", "d20+5 attack"),
        ("d20 to hit (+5)", "d20+5 attack"),
        ("d6 plus 2", "d20+5 attack"),
        ("d6 and d8", "d8+2d6"),
        ("d20 attack d6 damage", "d8+2d6"),
        ("d20 attack >= 15", "d20+5>=15"),
        ("d20 stealth advantage", "d20+5 adv"),
        ("2d6 fire x2", "2d6*3"),
        ("8d6 half", "8d6/2"),
        ("6 x 4d6", "6#4d6"),
        ("6 4d6", "6#4d6"),
        ("4d6-L", "4d6dl1"),
        ("4d6 stats kh3", "4d6kh3"),
        ("2d20 take highest", "4d6kh3"),
        ("d20+5 d6", "4d6dl1+2"),
        ("4d6 r2", "2d6r1"),
        ("4d6 e6", "3d6!"),
        ("3d6!p", "3d6!!"),
        ("6d10 t7", "6d10>=7"),
        ("6d10>7f1", "6d10>=7"),
        ("2d8!=4", "2d8=4"),
        ("{4d6,3d8}kh1", "2d20kh1"),
        ("floor(d8/2)", "d8/2"),
    ],
)
def test_stray_notation_is_refused_with_our_spelling_and_never_made_a_label(typed, spelling):
    with pytest.raises(Refusal) as refusal:
        roll(typed)
    advice = str(refusal.value).partition("”: ")[2]
    assert spelling in advice
    assert "put #" not in advice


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
        ("d6!!!", "d6!!▸!"),
        ("4dF!!", "can't compound"),
        ("3d6!>=8", "no face fits"),
        ("2d6min7", "for each die"),
        ("2d6min5max2", "above the maximum"),
        ("4d10>=7+2d6>=7", "count alike"),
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
