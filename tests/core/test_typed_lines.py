"""Lines as players typed them, each of which is easy to misread."""

from statistics import mean

import pytest

from talemill_core.text.errors import Refusal
from tests.support import BOB, Campaign, cases


@pytest.mark.parametrize("case", cases("lines"), ids=lambda case: case["line"])
def test_a_line_is_read_as_it_was_meant_or_refused(case):
    game = Campaign(*case.get("given", ()))
    try:
        result = game(case["line"])
    except Refusal:
        assert case.get("or_refused")
        return
    assert result.items() >= case.get("want", {}).items()
    assert game("status").items() >= case.get("status", {}).items()
    if case.keys() & {"min", "mean"}:
        rolls = [game(case["line"])["totals"] for _ in range(1_500)]
        totals = [total for roll in rolls for total in roll]
        assert len(rolls[0]) == case.get("repeats", 1)
        assert case.get("min", 0) <= min(totals) <= max(totals) <= case.get("max", 1_000)
        assert mean(totals) == pytest.approx(case.get("mean", mean(totals)), rel=0.06)


@pytest.mark.parametrize(
    ("line", "odds"),
    [
        ("Is it? (maybe)", 0),
        ("ask probably is it?", 1),
        ("ask almost certain: is it dark?", 3),
        ("unlikely, is he here?", -1),
        ("is he here, very unlikely", -2),
        ("ask is it likely to rain?", 0),
    ],
)
def test_odds_count_wherever_they_stand(line, odds):
    assert Campaign()(line)["odds"] == odds


def test_an_either_or_question_points_to_pick():
    assert "`pick" in Campaign()("Does he go left or right?").text
    assert "`pick" not in Campaign()("Does he go left?").text


def test_bare_dice_roll_only_outside_chat():
    assert Campaign()("3d1+1")["totals"] == [4]
    assert "not a command" in Campaign().refusal("3d1+1", BOB)


@pytest.mark.parametrize(
    "rest", ["7d1 secret", "secret 7d1", "7d1 luck, secret", "7d1 luck in secret", "7d1 (hidden)"]
)
def test_a_roll_called_secret_is_secret(rest):
    game = Campaign()
    assert game(f"roll {rest}", BOB) == {"id": 1}
    assert "7 ·" in game("reveal 1", BOB).text


def test_a_label_that_may_ask_for_secrecy_is_refused_in_chat():
    game = Campaign()
    assert "`secret roll" in game.refusal("roll d20 secret perception", BOB)
    assert game("roll d20 # secret door", BOB)["label"] == "secret door"
    assert game("roll d20 find secret door", BOB)["label"] == "find secret door"


def test_an_ending_keeps_its_reason():
    game = Campaign("npc add Tamlin", "thread add Find Tamlin")
    assert "he burned" in game("thread close Tamlin: he burned").text
    assert "to ash" in game("npc retire Tamlin: burnt to ash").text


def test_scene_and_a_number_reads_that_scene():
    game = Campaign("scene: the ford", "note: mud", "scene: the hall", "note: mead")
    for line in ("scene 1", "log scene 1"):
        text = game(line).text
        assert ("mud" in text, "mead" in text) == (True, False)
    assert "2. the hall" in game("scenes").text
