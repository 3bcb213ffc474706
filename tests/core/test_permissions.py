"""Whose a character, an exploit and an entry are."""

import pytest

from tests.support import ALICE, BOB, CAROL, OWNER, Campaign, chat_caller

OPERATOR = chat_caller("~mallory", organiser=True, nick_token="first to rejoin", provisional=True)


@pytest.mark.parametrize(
    "line",
    [
        "iam strold",
        "pc rename strold: Fool",
        "pc retire strold",
        "pc qualities strold: none",
        "pc note strold: a coward",
        "pc share strold: carol",
    ],
)
@pytest.mark.parametrize("allowed", [BOB, ALICE])
def test_a_played_character_is_its_players(line, allowed):
    game = Campaign()
    game("iam Strold", BOB)
    assert "played by “bob”" in game.refusal(line, CAROL)
    assert game(line, allowed)["id"] == 2


def test_a_character_that_nobody_plays_is_anyones():
    game = Campaign("pc add Strold")
    game("iam strold", BOB)
    game("iam nobody", BOB)
    game("pc rename strold: Wren", CAROL)
    assert "Now playing Wren" in game("iam wren", CAROL).text


@pytest.mark.parametrize("consenting", [BOB, ALICE, OWNER])
def test_one_character_is_played_from_two_networks_by_consent(consenting):
    game = Campaign()
    game("iam Strold", BOB)
    game("pc share strold: work/bob", consenting)
    elsewhere = chat_caller("bob", network="work")
    game("iam strold", elsewhere)
    assert [game("pc note strold: tired", caller)["id"] for caller in (BOB, elsewhere)] == [4, 5]
    assert "played by" in game.refusal("iam strold", CAROL)


@pytest.mark.parametrize("allowed", [BOB, ALICE, OWNER])
def test_an_exploits_truth_is_its_authors(allowed):
    game = Campaign()
    game("exploit add Slew a wolf", BOB)
    game("exploit add Freed a bear", CAROL)
    for line in ("exploit edit 1: Slew a cub", "exploit retire 1", "exploit return cub"):
        assert "organiser" in game.refusal(line, CAROL)
        game(line, allowed)
    assert [one["truth"] for one in game("charter")["exploits"]] == ["Slew a cub", "Freed a bear"]


def test_an_exploit_returns_only_if_there_is_room():
    game = Campaign("exploit add One", "exploit retire 1", "exploit add Two", "rules cap 1")
    assert "full" in game.refusal("exploit return one")


@pytest.mark.parametrize(
    "line", ["undo", "undo 1", "edit 1: forged", "purge 1", "exploit edit 1: Fled", "redo"]
)
def test_a_bare_nicks_entries_do_not_pass_to_its_next_bearer(line):
    bob, impostor = (chat_caller("~bob", nick_token=token) for token in ("first", "second"))
    game = Campaign()
    game("note: mine", bob)
    game("exploit add Slew a wolf", bob)
    game("roll d6", bob)
    game("undo", bob)
    assert "earlier visit" in game.refusal(line, impostor)
    if line != "undo 1":
        assert game(line, bob)["id"] == 5


def test_an_operator_organises_but_neither_reveals_nor_purges():
    game = Campaign()
    game("secret ask: is it poisoned?", BOB)
    for line in ("reveal 1", "purge 1"):
        assert "operator is not enough" in game.refusal(line, OPERATOR)
    game("players add carol", OPERATOR)
    game("secret roll d6", OPERATOR)
    assert "rolled it" in game("reveal 3", OPERATOR).text


def test_the_terminal_can_do_all_that_an_organiser_can():
    game = Campaign()
    game("secret roll 7d1", BOB)
    game("players add carol", OPERATOR)
    for line in ("players add bob @dana:example.org home/~Eve", "players remove carol"):
        game(line)
    assert [one.id for one in game.game.group.players] == [
        "home/bob",
        "@dana:example.org",
        "home/~eve",
    ]
    assert "home/~bob" in game.refusal("players add zed")
    assert "7" in game("reveal 1").text
    for line in ("record on", "turn bob", "turn off", "players anyone"):
        assert "id" in game(line)


def test_one_who_may_no_longer_play_can_still_purge_their_own():
    game = Campaign()
    game("note: private", CAROL)
    game("players add bob", ALICE)
    assert "Purged" in game("purge 1", CAROL).text
