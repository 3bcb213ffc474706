"""Rumors as claims, and their patrons, through the commands."""

import shutil

import pytest

from talemill_core.retelling.genres import fillers
from tests.saves.conftest import play, saga, store  # noqa: F401
from tests.saves.make_fixture import VERSION_1
from tests.support import BOB, Campaign

RATS = "exploit add Killed the rats in Widow Pell's cellar"


def test_a_deed_is_read_once_and_one_command_corrects_it():
    game = Campaign()
    assert "act: killed · object: the rats" in game(RATS).lines[1]
    assert "object: the weasels" in game("exploit correct 1: object the weasels").text
    assert "weasels" in game("rumor spread 1 1")["tellings"][0]["told"]
    assert game("charter")["exploits"][0]["truth"] == RATS.removeprefix("exploit add ")
    assert "Choose doer" in game.refusal("exploit correct 1: colour red")
    assert "organiser" in game.refusal("exploit correct 1: grave yes", BOB)


@pytest.mark.parametrize("seed", range(20))
def test_each_mouth_says_what_it_changed_and_the_patron_believes_a_standing_lie(seed):
    game = Campaign("rules genre fantasy", RATS, seed=seed)
    spread = game("rumor spread 1")
    for telling, shown in zip(spread["tellings"], spread.lines[1:], strict=False):
        assert shown.endswith(f"(changed: {telling['changed']})")
        assert telling["lies"][0] == spread["tellings"][0]["lies"][0]
    hook = game("rumor hook 1")
    assert hook["lie"] in spread["tellings"][-1]["lies"]
    assert "Killed the rats in Widow Pell's cellar" in hook["catch"]
    assert hook["way_out"] in hook.text
    assert (game("status")["npcs"], game("status")["threads"]) == (
        [hook["patron"]],
        [hook["thread"]],
    )


def test_a_true_story_has_no_lie_and_a_players_retelling_is_one():
    game = Campaign(RATS)
    assert game("rumor hook 1")["lie"] is None
    game("rumor retell 1: Slew a dragon with a spoon")
    hook = game("rumor hook 1")
    assert (hook["lie"], "Widow Pell's cellar" in hook["catch"]) == (
        "Slew a dragon with a spoon",
        True,
    )
    assert "dragon" in game("rumor spread 1 1")["tellings"][0]["told"]


@pytest.mark.parametrize("seed", range(8))
def test_another_swaps_the_patron_and_the_thread(seed):
    game = Campaign("npc add Lord Hagar", RATS, "rumor spread 1", seed=seed)
    before, first = game("status"), game("rumor hook 1")
    for _ in range(3):
        second = game("rumor another")
        assert second["patron"] != first["patron"]
        assert set(game("status")["npcs"]) == {"Lord Hagar", second["patron"]}
        assert game("status")["threads"] == [second["thread"]]
    for _ in range(4):
        game("undo")
    assert game("status") == before


def test_a_patron_who_has_entered_the_story_is_not_swapped():
    game = Campaign(RATS, "rumor hook 1", "thread pick")
    assert "part of the story" in game.refusal("rumor another")


@pytest.mark.parametrize("seed", range(20))
def test_a_story_that_goes_round_without_names_names_nobody(seed):
    game = Campaign(
        "pc add Wren", "pc add Strold", "exploit add Wren and Strold stole a bell", seed=seed
    )
    said = [game("rumor check dice: 7 / 7")["suggestion"], game("rumor another")["suggestion"]]
    assert not [told for told in said if "Wren" in told or "Strold" in told]


def test_the_millers_boast_can_come_to_straw_and_gold():
    def tale(seed):
        game = Campaign(
            "rules genre fantasy", "boast My daughter spins very fine thread", seed=seed
        )
        return game("rumor spread 1").text + game("rumor hook 1")["demand"]

    assert sum("straw into gold" in tale(seed) for seed in range(10)) >= 5


def test_the_genre_chooses_tellers_and_pictures():
    space = Campaign("rules genre sci-fi", "exploit add Won a dogfight over the station")
    assert "a bard" not in {space("gossip")["gossiper"]["who"] for _ in range(100)}
    assert space("rumor hook 1")["patron"].split()[-1] in fillers("scifi", "surname")
    fantasy = Campaign("rules genre fantasy")
    assert not [one for _ in range(600) for one in fantasy("open")["meaning"] if "truck" in one]


def test_an_unset_genre_comes_from_the_campaign_and_never_from_a_name():
    def tellers(*lines):
        game = Campaign(*lines)
        return {game("gossip")["gossiper"]["who"] for _ in range(100)}

    assert "a bard" in tellers("pc add Tamsin", "exploit add Tamsin stole a bell")
    assert "a bard" not in tellers("scene: the airlock of a starship", "note: An android waits.")


def test_how_to_set_the_genre_is_said_once():
    game = Campaign()
    said = [game(line).text for line in (RATS, "rumor spread 1", "exploit add Stole a bell")]
    assert ["rules genre" in text for text in said] == [True, False, False]
    assert "rules genre" not in Campaign("rules genre any")(RATS).text


def test_a_released_saves_story_keeps_its_words_and_spreads_further(saga):  # noqa: F811
    shutil.copyfile(VERSION_1, saga.path)
    assert play(saga, "charter")["exploits"][1]["told"] == "Freed a nation"
    assert "nation" in play(saga, "rumor spread 2 1")["tellings"][0]["told"]
    assert "Freed the captives" in play(saga, "rumor hook 2")["catch"]


def test_nobody_passes_on_a_lie_about_themselves():
    spreads = []
    for seed in range(12):
        game = Campaign("npc add Hagar", "exploit add Waved at Hagar", seed=seed)
        game("exploit giver 1: Hagar")
        spreads.append(game("rumor spread 1 9")["tellings"])
    about_hagar = [told for told in spreads if "Hagar" in told[-1]["told"]]
    assert len(about_hagar) > 6
    assert [one for told in about_hagar for one in told if "Hagar" in one["who"]] == []
