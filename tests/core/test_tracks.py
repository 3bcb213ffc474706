import pytest

from talemill_core.features.tracks import commands
from talemill_core.kernel.grammar import Unknown
from tests.support import ALICE, BOB, Campaign


def party():
    return Campaign("pc add Wren: Bold", "track Wren hp 12/12", "track supply 5")


def values(game):
    return {(one["owner"], one["name"]): one["value"] for one in game("status")["tracks"]}


@pytest.mark.parametrize(
    ("line", "hp"),
    [
        ("hp -4", 8),
        ("HP-4", 8),
        ("wren hp -4", 8),
        ("Wren's hp −4 arrow", 8),
        ("track Wren hp -4", 8),
        ("hp -3d1", 9),
        ("hp 5", 5),
        ("hp = 5", 5),
    ],
)
def test_ways_to_change_a_track(line, hp):
    game = party()
    game(line)
    assert values(game) == {("Wren", "hp"): hp, (None, "supply"): 5}


def test_a_step_stops_at_each_end_and_says_so():
    game = party()
    assert "stops" in game("hp +1").text
    assert "stops" in game("hp -20").text
    assert "stops" not in game("supply +20").text
    assert values(game) == {("Wren", "hp"): 0, (None, "supply"): 25}


def test_a_bare_name_is_your_own_characters():
    game = party()
    for line in ("pc add Grom", "track Grom hp 20/20"):
        game(line)
    assert "Grom" in game.refusal("hp -1")
    game("iam Grom", BOB)
    game("hp -1", BOB)
    assert (values(game)["Wren", "hp"], values(game)["Grom", "hp"]) == (12, 19)


def test_another_player_cannot_change_your_track():
    game = party()
    game("iam Wren", ALICE)
    assert "tracks" in game.refusal("wren hp -4", BOB)


def test_a_word_that_is_no_track_may_be_another_bots():
    with pytest.raises(Unknown) as caught:
        party()("karma +1", BOB)
    assert not caught.value.near_miss


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("track chaos 3", "command"),
        ("track d6 3", "dice"),
        ("track Wren hp 15/12", "0 to 12"),
        ("track Wrne hp 3", "Wren"),
        ("track Wren", "number"),
        ("track step supply", "No track has changed"),
        ("track luck -1", "no track"),
    ],
)
def test_a_bad_track_is_refused(line, words):
    assert words in party().refusal(line)


def test_tracks_have_a_limit(monkeypatch):
    monkeypatch.setattr(commands, "MAX_TRACKS", 2)
    assert "2 tracks" in party().refusal("track luck 3")


def test_undo_takes_back_a_step_and_a_removal():
    game = party()
    before = values(game)
    for line in ("hp -4", "track remove supply", "undo", "undo"):
        game(line)
    assert values(game) == before


def test_a_sheet_has_every_note():
    game = party()
    for line in ("pc note wren: owes Pell", "pc note wren: fears dogs"):
        game(line)
    assert all(part in game("sheet").text for part in ("Bold", "hp 12/12", "Pell", "dogs"))


@pytest.mark.parametrize("kind", ["track", "clock add"])
def test_undoing_a_removal_never_overwrites_what_came_later(kind):
    remove = f"{kind.split()[0]} remove luck"
    game = Campaign(f"{kind} luck 5", remove, f"{kind} doom 3", "undo 2")
    assert all(name in game("status").text for name in ("luck", "doom"))
    game = Campaign(f"{kind} luck 5", remove, f"{kind} luck 3")
    assert "#3" in game.refusal("undo 2")
