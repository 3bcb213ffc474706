from collections import Counter

import pytest

from talemill_core.features.starter_tables import STARTERS
from talemill_core.retelling.setting import GENRES
from tests.support import BOB, Campaign


def results(game, line, times):
    return [game(line)["result"] for _ in range(times)]


@pytest.mark.parametrize("options", ["Maud, the rider, a hound", "Maud, the rider or a hound?"])
def test_pick(options):
    assert set(results(Campaign(), f"pick {options}", 40)) == {"Maud", "the rider", "a hound"}


@pytest.mark.parametrize("genre", GENRES)
def test_a_long_campaign_seldom_repeats(genre):
    game = Campaign(f"rules genre {genre}")
    game.library.clear()
    for line in ("name", "name place", *(f"table {name}" for name in STARTERS)):
        assert len(set(results(game, line, 40))) >= 33
    for _ in range(40):
        game("npc random")
        game("place random")
    assert len(game("status")["npcs"]) == len(game("status")["places"]) == 40


def test_a_players_own_table_wins_over_a_starter():
    game = Campaign()
    assert set(results(game, "table weather", 20)) == {"Rain", "Fog"}
    game("table add Weather: hail, sleet")
    assert set(results(game, "table weather", 20)) == {"hail", "sleet"}
    game("table remove weather", BOB)
    assert game("table weather")["result"] in ("Rain", "Fog")


def test_a_one_line_table_rolls_dice_and_calls_tables():
    game = Campaign("table add fen: [[2d1]] wisps; {omens}, low")
    assert set(results(game, "table fen", 40)) == {"2 wisps", "A crow, low", "A comet, low"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("pick Maud", "commas"),
        ("table add fen", "table add fen: "),
        ("table add fen: {fen}, fog", "No other table"),
        ("table add fen: [[d6+]], fog", "belong here"),
        ("table add fen: roll twice, roll again", "never end"),
        ("thread weight eohric 11", "1 to 10"),
    ],
)
def test_bad_input_is_refused(line, words):
    assert words in Campaign("thread add Find Eohric").refusal(line)


def test_a_weight_makes_a_thread_come_up_more_often():
    game = Campaign("thread add Find Eohric", "thread add Mend it", "thread weight eohric 3")
    picked = Counter("Eohric" in game("thread pick").text for _ in range(400))
    assert picked[True] / 400 == pytest.approx(0.75, abs=0.06)


def test_asking_for_a_name_points_to_name():
    assert "`name`" in Campaign()("What's his name?").text


def test_twists_can_come_on_any_pair():
    line = "ask: is it so? dice: 1 2 3 6 6"
    assert not Campaign()(line)["twist"]
    assert Campaign("rules twists often")(line)["twist"]


def test_an_altered_scene_says_how():
    assert "Perhaps" in Campaign()("scene: the gate dice: 1 1 1 3 5").text


def test_each_new_thing_is_explained_once():
    game = Campaign()
    assert [len(game("open: why?").lines) for _ in range(2)] == [2, 1]
