"""Starting and switching campaigns from chat."""

from talemill_relay.campaign_list import MOST_CAMPAIGNS
from tests.relay.conftest import HALL

INN = "#inn"


def files(relay):
    return sorted((relay.data_dir / "campaigns").glob("*.msgpack"))


def test_a_one_shot_survives_a_restart_and_linked_rooms_are_told(ngircd, alice, serve, connect):
    dana = connect(ngircd.port, "dana", INN)
    relay = serve(ngircd.port, alice, {HALL: "saga", INN: "saga"})
    dana.await_bot(INN).settle(INN)
    for line in ("!note: main game", "!campaign new Salt Marsh", "!note: one-shot"):
        alice.say(HALL, line)  # without waiting for the answers
    alice.hear(HALL, "This room now plays Salt Marsh")
    dana.hear(INN, "home #hall has left this campaign for Salt Marsh")
    alice.settle(HALL)
    relay.kill()
    relay.start().await_log("joined", 4)
    alice.say(HALL, "!log")
    alice.hear(HALL, "#1.*one-shot")
    alice.say(HALL, "!campaign list")
    alice.hear(HALL, r"saga; Salt Marsh \(in play\)")
    dana.play(INN, "!note: meanwhile")
    alice.say(HALL, "!campaign open saga")
    dana.hear(INN, "home #hall is back")
    alice.hear(HALL, "dana in home #inn writes: meanwhile")
    assert [entry["text"] for entry in relay.entries("saga")] == ["main game", "meanwhile"]


def test_a_room_reaches_only_its_own_campaigns(ngircd, alice, serve, connect):
    dana = connect(ngircd.port, "dana", INN)
    relay = serve(ngircd.port, alice, {HALL: "saga", INN: "epic"})
    dana.await_bot(INN).play(INN, "!note: hidden lore")
    dana.play(INN, "!campaign new Heist")
    for name in ("epic", "Heist", files(relay)[1].stem, "../campaigns/epic"):
        assert "No campaign matches" in alice.play(HALL, f"!campaign open {name}")
    assert "can't name" in alice.play(HALL, "!campaign new ../epic")
    assert "replaced" in alice.play(HALL, "!campaign new saga --force")
    assert "now plays epic" in alice.play(HALL, "!campaign new epic")
    assert "empty" in alice.play(HALL, "!log")
    assert alice.play(HALL, "!campaign list").endswith(": saga; epic (in play)")


def test_only_organisers_switch_and_only_aloud(relay, alice, bob):
    for line in ("!campaign new Mine", "!campaign open saga", "!campaign list"):
        assert "Only an organiser" in bob.play(HALL, line)
    alice.say("talemill", "campaign new Quiet")
    alice.hear("alice", "in the room")
    assert "Name it" in alice.play(HALL, "!campaign new")
    assert len(files(relay)) == 1


def test_a_full_list_has_room_again_when_the_host_deletes_a_file(relay, alice):
    for number in range(1, MOST_CAMPAIGNS):
        assert "now plays" in alice.play(HALL, f"!campaign new game {number}")
    assert f"can have {MOST_CAMPAIGNS}" in alice.play(HALL, "!campaign new extra")
    files(relay)[0].unlink()
    assert "now plays" not in alice.play(HALL, "!campaign open game 1")
    assert "now plays extra" in alice.play(HALL, "!campaign new extra")
    assert len(files(relay)) == MOST_CAMPAIGNS
