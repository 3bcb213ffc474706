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
        ("ask I shot it, so very likely: is it dead?", 2),
        ("oracle likely: is it dead?", 1),
        ("ask I shot it twice. Likely. Is it dead?", 1),
        ("ask Is it dead? (likely, since I shot it)", 1),
        ("ask long shot is it dead?", -2),
        ("ask is it dead /unlikely", -1),
        ("ask Is it dead? I doubt it", -1),
        ("ask is the tank 25% full?", 0),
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
    "rest",
    [
        "7d1 secret",
        "secret 7d1",
        "7d1 luck, secret",
        "7d1 luck in secret",
        "7d1 (hidden)",
        "7d1 secret; d4",
        "luck secret",
    ],
)
def test_a_roll_called_secret_is_secret(rest):
    game = Campaign()
    game("macro add luck: 7d1", BOB)
    assert game(f"roll {rest}", BOB) == {"id": 2}
    assert "7 ·" in game("reveal 2", BOB).text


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


def haunted():
    return Campaign(
        *("pc add Wren: Spot Hidden 45%", "npc add Ghoul: AC 13", "npc add Ghoul King: AC 1"),
        *("track Wren hp 12/12", "track Ghoul hp 9", "clock add Dawn 6", "table add fen: a, b"),
        *("go Carrow", "go Fen", "exploit add Held the gate", "thread add The bell", "scene: one"),
        "macro add knife: d1 vs ghoul ac; 2d1",
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ask is it dead (25%)?", "in words"),
        ("ask 70/30 is it dead?", "in words"),
        ("ask is it dead, 1 in 6?", "in words"),
        ("ask is it dead -1?", "the odds?"),
        ("scene likely: the gallows", "50/50"),
        ("rumor check with Ghoul", "no place or factor"),
        ("rumor check Wren", "no place or factor"),
        ("roll d20 vs ghol ac", "whose"),
        ("roll d100 vs spot hidden", "d100<=45"),
        ("roll d% under 45", "d100<=45"),
        ("roll 2#axe", "`macros`"),
        ("hp -3 to ghoul", "name first"),
        ("hp -2d6 half", "change nothing"),
        ("hp -1 and supply -1", "change nothing"),
        ("hp -2 d6", "change nothing"),
        ("hp minus 2", "one track"),
        ("track hp max 20", "12/20"),
        ("go to the bar", "`place add`"),
        ("knife vs 17", "`roll knife`"),
        ("dawn +1", "`tick dawn +1`"),
        ("pick 2 of a, b, c", "one at a time"),
        ("table add fen: c, d", "--force"),
        ("table add bog: 1-3 leeches, 5 fog", "no gap"),
        ("thread weight bell +1", "1 to 10"),
    ],
)
def test_a_doubtful_line_is_refused(line, words):
    assert words in haunted().refusal(line)


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("roll knife vs 1", {"outcome": "success", "label": None}),
        ("roll 2#knife", {"totals": [1, 2, 1, 2]}),
        ("roll d1 vs ghoul ac", {"outcome": "failure"}),
        ("roll d1 tn 1", {"outcome": "success"}),
        ("roll d1<=spot hidden", {"totals": [1]}),
        ("roll initiative d1+3", {"totals": [4], "label": "initiative"}),
        ("roll d1 vs 1, 2d1+3", {"totals": [1, 5]}),
        ("/r 2d1", {"totals": [2]}),
        ("hp -3 from ghoul", {"owner": "Wren", "value": 9}),
        ("track blood 3 of 10", {"value": 3, "max": 10}),
        ("tick 2 dawn", {"filled": 2}),
        ("rumor check at Carrow, distance dice: 4 / 7 2", {"place": "Carrow"}),
        ("rumor check carrow 1 dice: 4 / 7 2", {"place": "Carrow"}),
        ("rumor check Carrow +1 dice: 4 / 7 2", {"place": "Carrow"}),
        ("pick who dies: Maud, and Maud", {"result": "Maud"}),
        ("pick 1,000 rats, 1,000 rats", {"result": "1,000 rats"}),
    ],
)
def test_a_plain_line_is_played(line, fields):
    assert haunted()(line).items() >= fields.items()


@pytest.mark.parametrize("rows", ["1-3 leeches, 4 fog", "leeches x3, fog"])
def test_a_one_line_table_takes_ranges_and_weights(rows):
    shown = Campaign(f"table add bog: {rows}")("table show bog")["rows"]
    assert [tuple(row.values()) for row in shown] == [(1, 3, "leeches"), (4, 4, "fog")]


@pytest.mark.parametrize(
    ("ending", "chaos"), [("it falls to -1", 1), ("chaos +1", 2), ("out of hand", 2)]
)
def test_a_summary_moves_chaos_only_if_it_means_to(ending, chaos):
    assert Campaign("chaos 1", "scene: one", f"scene end: {ending}").game.chaos == chaos


def test_an_open_question_may_start_with_and():
    assert "meaning" in Campaign()("And who is there?")


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("where am I?", "status"),
        ("what do they say about us?", "listen"),
        ("have they heard of us?", "rumor check"),
    ],
)
def test_a_question_that_a_command_answers_points_to_it(line, command):
    assert f"`{command}`" in Campaign()(line).text
