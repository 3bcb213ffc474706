"""Posts on IRC: their dice, their way to linked rooms, and who has been shown them."""

import json
import re

from tests.relay.conftest import HALL

INN = "#inn"


def catch_up(player):
    """All that they are sent. Their private replies come in order, so a search marks the end."""
    before = len(player.heard(player.nick))
    player.say("talemill", "catchup")
    player.say("talemill", f"find end{before}")
    player.hear(player.nick, f"end{before}")
    player.hear(player.nick, "None")
    return "\n".join(player.heard(player.nick)[before:])


def test_dice_in_a_post_roll_whether_or_not_it_is_recorded(relay, alice, bob):
    assert "14" in bob.play(HALL, "Wren climbs [[14d1]] feet of [[Ravenhall]].")
    bob.say(HALL, "See [[Ravenhall]].")
    bob.say(HALL, "((would [[2d6]] do?))")
    bob.settle(HALL)
    alice.play(HALL, "!record on")
    assert "#3" in bob.play(HALL, "Wren falls [[9d1]] feet at [[Ravenhall]].")
    bob.say(HALL, "Off to [[Saltmere]].")
    bob.settle(HALL)
    unrecorded, _, recorded, link = (entry["text"] for entry in relay.entries("saga"))
    assert "Wren" not in unrecorded
    assert recorded.startswith("Wren falls 9 feet at [[Ravenhall]].")
    assert link == "Off to [[Saltmere]]."


def test_a_post_reaches_a_linked_room_and_its_echo_goes_no_further(ngircd, alice, serve, connect):
    dana, bridge = connect(ngircd.port, "dana", INN), connect(ngircd.port, "bridge", HALL)
    relay = serve(ngircd.port, alice, {HALL: "saga", INN: "saga"})
    dana.await_bot(INN).settle(INN)
    alice.play(HALL, "!record on")
    alice.say(HALL, "Do NOT open the gate.")
    relayed = dana.hear(INN, "gate")
    assert relayed == "#2 alice in home #hall writes: Do NOT open the gate."
    bridge.say(HALL, relayed)
    bridge.say(HALL, f"<talemill> {relayed}")
    bridge.settle(HALL)
    assert len(relay.entries("saga")) == 2
    assert not [line for line in bridge.heard(HALL) if "gate" in line]


def test_a_catch_up_has_what_was_not_shown_even_after_a_move(ngircd, relay, alice, connect):
    alice.play(HALL, "!note: before he came")
    bob = connect(ngircd.port, "bob", HALL)
    alice.play(HALL, "!note: under his eyes")
    relay.terminal("saga", "note: " + "far too long to relay " * 90)
    bob.hear(HALL, "The rest")
    bob.play(HALL, "!note: his own")
    bob.quit()
    alice.expect(":bob.* QUIT")
    alice.play(HALL, "!note: while he was away")
    bob = connect(ngircd.port, "bob", HALL)
    bob.play(HALL, "!roll d6 his own")
    relay.stop()
    relay.start()
    bob.await_bot(HALL).settle(HALL)
    assert re.findall(r"^#(\d+)", catch_up(bob), re.MULTILINE) == ["1", "3", "5"]
    assert "missed nothing" in catch_up(bob)


def test_news_that_was_only_summed_up_is_still_owed(relay, alice):
    alice.settle(HALL)
    relay.stop()
    relay.terminal("saga", *(f"note: omen {number}" for number in range(7)))
    relay.start()
    alice.hear(HALL, "Much has been played")
    alice.play(HALL, "!roll d6")
    assert catch_up(alice).count("omen") == 7


def test_marks_from_before_spans_were_kept_still_serve(relay, alice, bob):
    alice.play(HALL, "!note: old news")
    bob.play(HALL, "!roll d6")
    alice.play(HALL, "!note: fresh news")
    relay.stop()
    (path,) = (relay.data_dir / "relay").glob("saga.*.json")
    released = {"seen": 3, "caught_up": {}, "last_catchup": {}, "pinged_for": [0, 0], "pinged": []}
    path.write_text(json.dumps(released))
    relay.start()
    bob.await_bot(HALL).settle(HALL)
    assert re.findall(r"\w+ news", catch_up(bob)) == ["fresh news"]


def test_no_secret_and_no_refusal_of_one_reaches_the_room(relay, alice, bob):
    for line in ("note: the miller did it", "clock add Doomsday 6", "clock add Siege 4"):
        bob.say("talemill", f"secret {line}")
    bob.hear("bob", "Secret #3")
    bob.say(HALL, "!roll 77d1 secret")
    bob.hear("bob", "Secret #4.*77")
    for _ in range(4):
        bob.hear(HALL, "A secret roll")
    assert "Not played" in bob.play(HALL, "!secret tick moon")
    bob.hear("bob", "moon.*Doomsday")
    assert "sent privately" in bob.play(HALL, "!secrets")
    bob.hear("bob", "#1 the miller did it")
    alice.say(HALL, "!secrets")
    alice.hear("alice", "no secrets")
    assert not [line for line in alice.lines if re.search("miller|Doomsday|77 ·", line)]


def test_a_step_is_answered_only_for_a_track_that_exists(relay, alice):
    alice.play(HALL, "!track hp 12/12")
    alice.say(HALL, "!karma -4")
    assert "8/12" in alice.play(HALL, "!hp -4")
    assert len(alice.heard(HALL)) == 2
    alice.say("talemill", "karma -4")
    alice.hear("alice", "in the room")


def test_a_hint_has_the_prefix_only_where_it_is_typed_with_one(relay, alice):
    assert "`!campaign open saga`" in alice.play(HALL, "!campaign new saga")
    alice.play(HALL, "!secret roll d6")
    assert "`!reveal 1`" in alice.hear("alice", "reveal")
    alice.play(HALL, "!scene: the gate")
    alice.play(HALL, "!rumor check")
    shown = "\n".join(one["text"] for one in relay.terminal("saga", "log", "status", "recap"))
    assert "the gate" in shown
    assert "`!" not in shown


def test_help_stands_in_the_channel_in_four_lines(relay, alice):
    alice.say(HALL, "!help")
    alice.play(HALL, "!roll d6")
    alice.hear(HALL, "#1")
    *told, _ = alice.heard(HALL)
    assert (len(told) <= 4, "campaign" in " ".join(told), alice.heard("alice")) == (True, True, [])
