"""A play-by-post group on IRC."""

import re

from tests.relay.conftest import HALL
from tests.servers.process import wait_for

INN = "#inn"


def test_recording_keeps_posts_silently(relay, alice, bob):
    bob.say(HALL, "not yet")
    bob.settle(HALL)
    assert "Recording is on" in alice.play(HALL, "!record on")
    bob.play(HALL, "!iam Strold")
    for text in ("I bar the door.", "((brb))", "\x01ACTION waits\x01", "!otherbot hi"):
        bob.say(HALL, text)
    assert "recording is on" in bob.play(HALL, "!status")
    posts = [(entry["actor"], entry["text"]) for entry in relay.entries("saga")[2:]]
    assert posts == [("Strold (bob)", "I bar the door."), ("Strold (bob)", "* waits")]
    assert not [line for line in alice.heard(HALL) if "door" in line]


def test_catchup_is_private_and_remembered_across_a_restart(relay, alice, bob):
    alice.play(HALL, "!thread add Find Eohric")
    assert "privately" in bob.play(HALL, "!catchup")
    bob.hear("bob", "Find Eohric")
    relay.stop()
    relay.start()
    bob.await_bot(HALL).say("talemill", "catchup")
    bob.hear("bob", "missed nothing")


def test_linked_places_see_each_other_once_and_a_restart_does_not_flood(
    ngircd, alice, serve, connect
):
    bob = connect(ngircd.port, "bob", INN)
    relay = serve(ngircd.port, alice, {HALL: "saga", INN: "Saga"})
    bob.await_bot(INN).settle(INN)
    alice.play(HALL, "!roll d1 first")
    assert bob.hear(INN, "first").startswith("#1 alice in home #hall: 1")
    relay.terminal("saga", "note: second")
    alice.hear(HALL, "#2 terminal writes: second")
    bob.hear(INN, "second")
    for missed in (2, 50):
        relay.kill()
        alice.expect(":talemill.* QUIT")
        relay.terminal("saga", *[f"note: one of {missed}"] * missed)
        relay.start()
        alice.hear(HALL, "#4 .*one of 2" if missed == 2 else "log from 5")
        bob.hear(INN, "#4 .*one of 2" if missed == 2 else "log from 5")
    alice.settle(HALL)
    bob.settle(INN)
    for heard in (alice.heard(HALL), bob.heard(INN)):
        assert re.findall(r"first|(?<=: )second|one of \d+", " ".join(heard)) == [
            "first",
            "second",
            "one of 2",
            "one of 2",
        ]


def test_a_deadline_pings_once_across_restarts(relay, alice, bob):
    alice.play(HALL, "!turn bob 1s")
    relay.kill()
    relay.start()
    assert bob.hear(HALL, "nudge").startswith("bob")
    relay.kill()
    relay.start().await_log("joined", 3)
    relay.terminal("saga", "note: shown only once the table has been tended")
    bob.hear(HALL, "tended")
    assert "Overdue" in bob.play(HALL, "!waiting")
    assert sum("nudge" in line for line in bob.heard(HALL)) == 1


def test_a_secret_reaches_only_its_roller(relay, alice, bob):
    assert "A secret roll was made.  #1" in bob.play(HALL, "!secret roll 77d1")
    assert "77" in bob.hear("bob", "Secret #1")
    bob.say("talemill", f"secret {HALL} ask: is Alice the traitor?")
    assert "traitor" in bob.hear("bob", "Secret #2")
    alice.hear(HALL, "secret roll was made.  #2")
    alice.play(HALL, "!log")
    alice.settle(HALL)
    assert not [line for line in alice.lines if "traitor" in line or "77 ·" in line]
    bob.say(HALL, "!reveal 2")
    assert "traitor" in alice.hear(HALL, "as bob rolled it")


def test_whoever_takes_the_nick_later_cannot_read_it(ngircd, relay, bob, connect):
    bob.play(HALL, "!secret ask: is it poisoned?")
    password = re.search(r"reveal 1 (\w+)", bob.hear("bob", "reconnected"))[1]
    bob.rename("robert")
    successor = connect(ngircd.port, "bob", HALL)
    for line in ("!reveal 1", "!again", "!more", "!undo", "!redo"):
        successor.play(HALL, line)
    assert not [line for line in successor.lines if "poisoned" in line]
    bob.quit()
    assert "poisoned" in connect(ngircd.port, "rob", HALL).play(HALL, f"!reveal 1 {password}")


def test_a_secret_that_is_still_queued_follows_its_roller(ngircd, alice, serve, connect):
    relay = serve(ngircd.port, alice, send_interval=0.3)
    bob, successor = connect(ngircd.port, "bob", HALL), connect(ngircd.port, "eve", HALL)
    for _ in range(4):
        bob.say("talemill", "help")  # a queue for the secret to wait behind
    bob.say(HALL, "!secret ask: is it poisoned?")
    wait_for(lambda: relay.entries("saga"), "the secret")
    bob.rename("robert")
    successor.rename("bob")
    bob.hear("robert", ".")
    bob.quit()
    successor.settle(HALL)
    assert not [line for line in successor.heard("bob") if "poisoned" in line]


def test_a_campaign_is_shown_only_to_members_of_its_rooms(ngircd, alice, serve, connect):
    outsider, neighbour = connect(ngircd.port, "eve"), connect(ngircd.port, "bob", INN)
    serve(ngircd.port, alice, {HALL: "saga", INN: "other"})
    alice.play(HALL, "!note: hidden lore")
    outsider.say("talemill", "log")
    outsider.say(HALL, "!log")
    neighbour.await_bot(INN).say("talemill", f"secret {HALL} roll d6")
    neighbour.hear("bob", "both in")
    neighbour.say("talemill", "log")
    neighbour.hear("bob", "empty")
    assert outsider.heard("eve") == []
    alice.join(INN).say("talemill", "secret roll d6")
    assert "home #hall or home #inn" in alice.hear("alice")
    alice.say("talemill", f"chaos {HALL} 4")
    alice.hear("alice", "in the room")
