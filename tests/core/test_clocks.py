import pytest

from tests.support import BOB, Campaign


def filled(game):
    return [clock["filled"] for clock in game("status")["clocks"]]


def test_ticks_stay_within_the_clock():
    game = Campaign("clock add New moon 8")
    assert game("status")["clocks"] == [{"name": "New moon", "filled": 0, "size": 8}]
    for line, now in (
        ("tick moon", 1),
        ("tick moon 2", 3),
        ("tick moon -1", 2),
        ("tick moon 9", 8),
    ):
        game(line)
        assert filled(game) == [now]


def test_a_full_clock_says_what_happens_and_the_next_scene_reminds_you_once():
    game = Campaign("clock add Siege 2: the walls fall", "clock auto siege", "scene: one")
    assert "walls fall" not in game("scene end").text
    game("scene: two")
    assert "walls fall" in game("scene end").text
    assert "walls fall" in game("scene: three").text
    assert "walls fall" not in game("scene: four").text


def test_one_undo_takes_back_a_scenes_end_and_its_ticks():
    game = Campaign("clock add Siege 4", "clock auto siege", "scene: one", "scene end")
    assert filled(game) == [1]
    game("undo")
    assert filled(game) == [0]


@pytest.mark.parametrize("look", ["status", "recap", "catchup"])
def test_clocks_and_tracks_show_in_each_summary(look):
    text = Campaign("clock add Siege 4", "tick siege", "track supply 5")(look, BOB).text
    assert "Siege ▰▱▱▱" in text
    assert "supply 5" in text


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("clock add Doom", "4"),
        ("clock add Doom 25", "24"),
        ("clock add siege 6", "already"),
        ("tick seige", "Siege"),
    ],
)
def test_a_bad_clock_is_refused(line, words):
    assert words in Campaign("clock add Siege 4").refusal(line)
