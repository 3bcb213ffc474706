from random import Random

import pytest

from talemill_core.dice.notation import parse
from talemill_core.dice.rolling import Roller
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Role, plain
from tests.dice.loaded import Loaded


@pytest.mark.parametrize(
    ("typed", "faces", "told"),
    [
        ("4d6kh3+2 strength", (5, 1, 4, 3), "14 · strength · 4d6kh3+2 [5 (1) 4 3]"),
        ("d20-d4", (12, 3), "9 · 1d20-1d4 [12] [3]"),
        ("2d6r1", (1, 1, 4, 2), "6 · 2d6r1 [1→1→4 2]"),
        ("2d6ro1", (1, 1, 4), "5 · 2d6ro1 [1→1 4]"),
        ("2d6!", (6, 6, 1, 2), "15 · 2d6! [6! 6! 1 2]"),
        ("2d6!!kh1", (6, 6, 1, 2), "13 · 2d6!!kh1 [13! (2)]"),
        ("2d6min2max5", (1, 6), "7 · 2d6min2max5 [1→2 6→5]"),
        ("3d10>=7", (7, 2, 10), "2 successes · 3d10>=7 [7* 2 10*]"),
        ("d20+5>=15", (10,), "1 (success) · 1d20+5 >= 15 [10]"),
        ("4dF", (1, 0, -1, 1), "1 · 4dF [+ 0 - +]"),
        ("2#d20 dis", (3, 18, 9, 2), "3, 2 · 2#2d20kl1 [3 (18)], [(9) 2]"),
        ("60d6", (2,) * 60, "120 · 60d6"),
    ],
)
def test_how_a_throw_is_told(typed, faces, told):
    (line,) = Roller(Loaded(*faces)).roll(typed).tell()
    assert plain(line) == told
    assert line[0].role is Role.ANSWER


def test_a_dropped_die_has_its_own_role():
    (line,) = Roller(Loaded(3, 18)).roll("d20 adv").tell()
    assert Role.SPARE_DIE("(3)") in line
    assert Role.DIE("18") in line


def test_one_budget_covers_every_roll_of_a_command():
    roller = Roller(Random(0))
    roller.roll("600d6")
    roller.expand("[[400d6]]")
    with pytest.raises(Refusal, match="too many dice"):
        roller.roll("d6")


@pytest.mark.parametrize("typed", ["1000d6!", "1000d6ro1", "d1000000r<1000000"])
def test_explosions_and_rerolls_spend_the_budget(typed):
    with pytest.raises(Refusal, match="too many dice"):
        Roller(Random(0)).roll(typed)


@pytest.mark.parametrize(
    ("typed", "cause"), [("6/(d1-1)", "by zero"), ("999999999*999999999", "too large")]
)
def test_totals_that_cannot_be(typed, cause):
    with pytest.raises(Refusal, match=cause):
        Roller(Random(0)).roll(typed)


def test_inline_rolls_leave_their_totals_and_labels():
    text, throws = Roller(Loaded(3, 4, 2)).expand("[[2d6]] wolves and [[ d4+1 bats ]]!")
    assert text == "7 wolves and 3 bats!"
    assert [throw.notation for throw in throws] == ["2d6", "1d4+1"]


@pytest.mark.parametrize("text", ["[[Prince Hagar]]", "[[Room D4]]", "[[2024-01-05]]", "[[d6"])
def test_wiki_links_stay_text(text):
    assert Roller(Loaded()).expand(text) == (text, ())


def test_bad_inline_notation_is_refused_before_any_of_the_text_is_rolled():
    with pytest.raises(Refusal, match="2d6▸zz"):
        Roller(Loaded()).expand("[[d6]] and [[2d6zz]]")


@pytest.mark.parametrize("text", ["2d6+1 climbing", "d20 adv", "4d6r1!kh3", "6d10>=7", "3d6!!min2"])
def test_rolling_leaves_the_shared_reading_of_a_roll_as_it_was(text):
    Roller(Random(1)).roll(text)
    assert parse(text) == parse.__wrapped__(text)
