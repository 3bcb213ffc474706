"""Prose and commands in one message."""

import shutil

from talemill_relay.parts import MOST_COMMANDS
from tests.matrix.support import (
    account_folder,
    answers,
    await_nothing_owed,
    edit,
    holds,
    redact,
    settle,
    texts,
)

POST = "Wren lisens.\n!roll 5d1 ears\n!ask: is it lokced?\nShe waits."


def test_prose_and_commands_are_played_in_order_and_answered_once(serve, alice, encrypted):
    relay, room = serve(encrypted=encrypted)
    assert "#1" in alice.play(room, "Not recorded.\n!roll d1\n!record on")
    post = alice.say(room, "!roll 3d1 ears\nWren listens.\n\n((brb))\nHard.\n!rol d6\n!chaos")
    settle(alice, room)
    (answer,) = answers(alice, room, post)
    assert answer.index("#3") < answer.index("Did you mean `!roll`") < answer.index("Chaos")
    _, _, rolled, prose = texts(relay)
    assert ("Wren" in rolled, prose) == (False, "Wren listens.\n\nHard.")


def test_a_message_over_a_limit_says_so(serve, alice):
    relay, room = serve(commands_per_minute=3)
    assert f"{MOST_COMMANDS} commands" in alice.play(room, "!roll d6\n" * (MOST_COMMANDS + 1))
    assert alice.play(room, "!roll d6\n" * 5).count("Slow down") == 1
    assert len(texts(relay)) == 2


def test_a_message_that_comes_again_plays_only_what_is_left(serve, alice, proxy, tmp_path):
    """A crash between two parts can't be timed from outside, so its files are made by hand."""
    relay, room = serve(url=proxy.url)
    await_nothing_owed(relay)
    rooms, saga = account_folder(relay) / "rooms", relay.data_dir / "campaigns" / "saga.msgpack"
    shutil.copytree(rooms, tmp_path / "before")
    stall = proxy.add("PUT .*/send/")
    post = alice.say(room, "!undo\nOff the record.\n!record on\n!roll d1000000\nShe waits.")
    stall.await_hits()
    relay.kill()
    stall.lift()
    whole = texts(relay)
    shutil.copytree(tmp_path / "before", rooms, dirs_exist_ok=True)
    saga.write_bytes(saga.read_bytes()[:-5])  # the last append was torn
    relay.start()
    settle(alice, room)
    assert (texts(relay), len(whole)) == (whole, 3)
    (answer,) = answers(alice, room, post)
    assert "`!undo` was not played" in answer


def test_an_edit_rewords_each_part_and_a_redaction_purges_them_all(serve, alice):
    relay, room = serve()
    alice.play(room, "!record on")
    post = alice.say(room, POST)
    edit(alice, room, post, POST.replace("lisens", "listens").replace("lokced", "locked"))
    settle(alice, room)
    _, first, rolled, asked, last, *edits = texts(relay)
    assert (first, "locked" in asked, last) == ("Wren listens.", True, "She waits.")
    assert ("5" in rolled, len(edits)) == (True, 2)
    redact(alice, room, post)
    assert alice.hear(room, "Purged").body.count("Purged") == 4
    assert not any(holds(relay, words) for words in ("Wren", "ears", "is it", "waits"))


def test_an_edit_brings_back_nothing_purged_and_leaves_dice_alone(serve, alice):
    relay, room = serve()
    alice.play(room, "!record on")
    text = "My code is 4711.\n!roll d6\nShe falls [[d1000]] feet.\n!roll d6\nOw"
    post = alice.say(room, text)
    alice.play(room, "!purge 2")
    before = texts(relay)
    change = edit(alice, room, post, text + "!\n!roll d8\nAgain.")
    settle(alice, room)
    assert texts(relay) == [*before[:5], "Ow!\nAgain.", before[6], "Reworded #6."]
    assert (answers(alice, room, change), holds(relay, "4711")) == ([], False)
    edit(alice, room, post, text.replace("falls", "flies"))
    alice.hear(room, "#4 keeps its words")


def test_a_redaction_reaches_a_campaign_that_the_room_has_left(serve, alice):
    relay, room = serve()
    note = alice.say(room, "!note: my code is 4711")
    assert "by itself" in alice.play(room, "!campaign new Heist\n!roll d6")
    alice.play(room, "!campaign new Heist")
    redact(alice, room, note)
    alice.hear(room, "Purged the words of #1")
    assert not holds(relay, "4711")
