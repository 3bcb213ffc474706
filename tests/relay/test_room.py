"""What a room answers, and how much of it the table sees. These need no server."""

from contextlib import closing
from random import Random

import pytest

from tests.relay.hall import Hall


@pytest.fixture
def hall(tmp_path, monkeypatch):
    monkeypatch.setattr("talemill_relay.turn._DICE", Random(1))
    with closing(Hall(tmp_path)) as hall:
        hall.say("alice", "!record on")
        hall.say("bob", "!iam Wren")
        yield hall


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("talemill: 2d1", "2 · 2d1"),
        ("talemill: thanks", "not a command"),
        ("talemill: karma +1", "not a command"),
        ("talemill: join", "`iam NAME`"),
        ("talemill: ???", "`ask`"),
        ("talemill:", "`help WORD`"),
        ("! roll d6", "Leave out the space"),
    ],
)
def test_what_is_meant_for_the_bot_is_answered(hall, text, words):
    assert words in hall.say("bob", text).replace("`!", "`")


@pytest.mark.parametrize("text", ["!seen bob", "!karma +1", "!8ball will it rain?", "!join", "!hp"])
def test_what_may_be_another_bots_is_not(hall, text):
    assert (hall.say("bob", text), hall.ledger.last_id) == ("", 2)


def test_another_bot_cannot_keep_it_talking(hall):
    answers = [hall.say("carol", "talemill: Error: no such command") for _ in range(7)]
    assert list(map(bool, answers)) == [True] * 6 + [False]
    assert hall.say("carol", "talemill: roll d6")


def test_a_tracks_name_shows_it(hall):
    hall.say("bob", "!track hp 8/8")
    for text in ("!hp", "!my hp", "!wren hp?"):
        assert hall.say("bob", text) == "Wren (bob): Wren: hp 8/8"
    for text in ("!Wren takes 2 damage", "!heal Wren 2"):
        assert "No track has changed" in hall.say("bob", text)


def test_a_post_that_ends_a_turn_says_so_and_can_be_taken_back(hall):
    hall.say("alice", "!turn bob")
    assert hall.say("carol", "hello") == ""
    assert "ends your turn" in hall.say("bob", "one sec")
    hall.say("bob", "!undo")
    assert "waited on bob" in hall.say("bob", "!waiting")


def test_a_private_move_is_told_how_to_be_secret(hall):
    hall.say("bob", "tick doom", privately=True)
    assert "`!secret tick doom`" in hall.private
    hall.say("bob", "go Carrow", privately=True)
    assert "commands that change nothing" in hall.private


def test_the_table_sees_a_visitor_however_long_the_reply(hall):
    for line in ("go Carrow", "npc add Hagar", "thread add Find Eohric", "clock add Flood 24"):
        hall.say("alice", f"!{line}")
    for beast in ("wolf", "bear", "troll", "boar"):
        hall.say("alice", f"!exploit add Slew a {beast}")
    hall.say("alice", "!clock auto flood")
    hall.say("alice", "!go Saltmere")
    while not hall.ledger.game.visitor:
        hall.say("alice", "!scene: a day")
        seen = hall.say("alice", "!scene end")
    assert "(in full privately) Scene" in seen
    assert "A visitor: " in seen
    assert "NPCs: Hagar" in hall.private


def test_a_recap_passes_over_purged_words(hall):
    for text in ("Wren hides.", "My number is 555 0199.", "!purge 4", "!recap"):
        seen = hall.say("bob", text)
    assert "Lately: Wren hides." in seen + hall.private


def test_a_long_arrival_shows_its_first_story(hall):
    hall.say("alice", "!go Carrow")
    for beast in ("wolf", "bear", "troll", "boar"):
        hall.say("alice", f"!exploit add Slew a {beast}")
    for line in ("place add Saltmere", "place link Carrow, Saltmere", *["scene: a day"] * 8):
        hall.say("alice", f"!{line}")
    first, story, *others = hall.say("alice", "!go Saltmere").split("\n")
    assert "(in full privately) You come to Saltmere" in first
    assert "they say" in story
    assert len(others) <= 2


def test_no_page_is_recommended_where_there_is_none(hall):
    assert "story" not in hall.say("bob", "!export")
    hall.hub.settings.has_pages = lambda: True
    assert "`!story`" in hall.say("bob", "!export")
