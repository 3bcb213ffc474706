"""Cleaning up after a vandal."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talemill_core.kernel import ledger
from talemill_core.kernel.ledger import UNDO_DEPTH, Ledger
from talemill_core.text.errors import Refusal
from tests.support import ALICE, BOB, CAROL, MOVES, OWNER, Campaign, chat_caller


def undone(game):
    return [entry["id"] for entry in game("log all")["entries"] if entry["undone"]]


@pytest.mark.parametrize("posts", [UNDO_DEPTH + 1, 1_500])
def test_posts_do_not_use_up_undos_reach(posts):
    game = Campaign("record on")
    game("chaos 3", BOB)
    for number in range(posts):
        game.post(f"spam {number}", CAROL)
    assert "Undid #2" in game("undo", BOB).text
    assert game.game.chaos == 0
    game("redo", BOB)
    assert game.game.chaos == 3


def test_a_player_takes_back_only_their_latest_move():
    game = Campaign()
    game("roll d6", BOB)
    game("roll d6", BOB)
    assert "organiser" in game.refusal("undo 1", BOB)
    assert "Undid #2" in game("undo 2", BOB).text


def test_a_players_reach_ends_where_a_replay_would_begin():
    game = Campaign()
    for line in ["roll d6"] * UNDO_DEPTH + ["roll d6"] + ["undo"] * UNDO_DEPTH:
        game(line, BOB)
    assert "organiser" in game.refusal("undo", BOB)


@pytest.mark.parametrize("caller", [ALICE, OWNER])
def test_an_organiser_takes_back_any_entry_however_old(caller):
    game = Campaign()
    game("npc add Rude Name", CAROL)
    for line in ["npc add Hagar", *["roll d6"] * 300]:
        game(line, BOB)
    game("undo 1", caller)
    assert (game("status")["npcs"], undone(game)) == (["Hagar"], [1])
    assert "already" in game.refusal("undo 1", caller)
    game("redo", caller)
    assert (game("status")["npcs"], undone(game)) == (["Rude Name", "Hagar"], [])


@pytest.mark.parametrize(
    "lines",
    [
        ["npc add Hagar", "npc note hagar: proud"],
        ["npc add Hagar", "npc pick"],
        ["thread add Find Eohric", "thread close eohric"],
        ["exploit add Slew a wolf", "rumor check dice: 5 / 1"],
        ["scene: a hall", "scene end"],
        ["scene: a hall", "scene: a cellar"],
        ["npc add Hagar", "npc rename hagar: Idraf", "npc add Hagar"],
        ["exploit add Slew a wolf", "rumor check dice: 1 / 1", "rumor accept"],
        ["exploit add Slew a wolf", "rumor hook 1", "npc pick"],
        ["exploit add Slew a wolf", "exploit retire 1", "exploit return wolf", "rumor spread 1"],
    ],
)
def test_an_entry_that_a_later_one_rests_on_stays(lines):
    game, last = Campaign(*lines, "roll d6"), len(lines)
    assert f"#{last} rests on #{last - 1}" in game.refusal(f"undo {last - 1}")
    game(f"undo {last}")
    game(f"undo {last - 1}")
    assert undone(game) == [last - 1, last]


def test_undo_all_by_takes_one_persons_entries_and_redo_restores_them():
    game = Campaign("record on", "thread add Find Eohric")
    game("thread close eohric", CAROL)
    game("roll d6", BOB)
    for number in range(200):
        game(f"npc add Spam {number}", CAROL)
    game("players add bob", ALICE)
    before = game.game
    assert "organiser" in game.refusal("undo all by carol", BOB)
    assert "Undid 201 entries by carol" in game("undo all by carol", ALICE).text
    assert undone(game) == [3, *range(5, 205)]
    assert (game("status")["npcs"], game("status")["threads"]) == ([], ["Find Eohric"])
    assert game.game.group.players == before.group.players
    game("redo", ALICE)
    assert (game.game, undone(game)) == (before, [])


def test_undo_all_by_names_what_has_to_stay():
    game = Campaign()
    game("npc add Hagar", CAROL)
    game("npc add Spam", CAROL)
    game("npc note hagar: proud", BOB)
    assert "#1 (#3 rests on it)" in game("undo all by carol").text
    assert undone(game) == [2]


def test_undo_all_by_follows_a_vandal_from_nick_to_nick():
    game = Campaign()
    game("note: honest", chat_caller("~bob", nick_token="bob's"))
    game("note: spam", chat_caller("~mallory", nick_token="mallory's"))
    game("note: forged", chat_caller("~bob", nick_token="mallory's"))
    game("undo all by mallory")
    assert undone(game) == [2, 3]
    game("redo")
    assert "from 3" in game("undo all by bob").text
    game("redo")
    game("undo all by bob from 3")
    assert undone(game) == [3]


def test_undo_and_redo_show_the_latest_wording():
    game = Campaign("record on")
    game.post("my door code is 4711", BOB)
    game("edit 2: good evening", BOB)
    said = game("undo 2", BOB).text + game("redo", BOB).text
    assert (said.count("good evening"), "4711" in said) == (2, False)


steps = st.sampled_from([*MOVES, "post", "post", "turn bob carol", "redo", "undo all by bob"])
steps |= st.integers(1, 30).map("undo {}".format)


@given(st.lists(st.tuples(steps, st.sampled_from([ALICE, BOB, CAROL])), max_size=50))
def test_any_undo_leaves_the_game_that_the_standing_entries_make(script):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ledger, "UNDO_DEPTH", 6)
        game = Campaign("record on")
        for line, caller in script:
            with suppress(Refusal):
                game.post("hello", caller) if line == "post" else game(line, caller)
        assert vars(Ledger.replay(game.entries.forward)) == vars(game.ledger)
        assert game("status").lines
