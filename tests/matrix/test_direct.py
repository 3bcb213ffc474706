"""Private replies, and commands in a direct chat."""

import pytest

from tests.matrix.support import campaign_in, settle
from tests.servers.process import wait_for


def start_chat(person, *, encrypted=True):
    options = {"is_direct": True, "preset": "trusted_private_chat", "invite": [person.bot]}
    return person.create_room(encrypted=encrypted, **options)


def test_a_secret_goes_to_an_encrypted_room_that_is_used_again(serve, alice, bob, bot):
    relay, room = serve(bob)
    assert bob.play(room, "!secret roll d20 stealth") == "bob: A secret roll was made.  #1"
    wait_for(lambda: bob.sync() or bob.keys.inbound, "the key, while bob is only invited")
    direct = bob.accept_direct()
    assert bob.hear(direct, "Secret #1.*stealth")["type"] == "m.room.encrypted"
    assert bob.members(direct) == {bot: "join", bob.id: "join"}
    relay.stop()
    relay.start()
    bob.play(room, "!secret roll d20")
    bob.hear(direct, "Secret #2")
    assert bob.invitations == {}
    assert not any("stealth" in event.body for event in alice.heard(room))


def test_two_secrets_in_one_message_are_not_run_together(serve, alice):
    serve()
    direct = start_chat(alice)
    alice.hear(direct, "From now on")
    assert "one command" in alice.play(direct, "!secret ask: is he?\n!secret ask: is she?")


def test_a_player_outside_invite_from_may_start_a_chat_and_ask_in_secret(serve, alice, bob):
    relay, room = serve(bob, encrypted=True)
    direct = start_chat(bob)
    bob.hear(direct, "no campaign")
    assert "is the priest lying?" in bob.play(direct, "secret ask: is the priest lying?")
    assert alice.hear(room, "#1").body == "bob: A secret roll was made.  #1"
    assert "Play that in the room" in bob.play(direct, "!roll d6")
    assert "priest" not in alice.play(room, "!log")
    bob.leave(room)
    assert "a room that we are both in" in bob.play(direct, "log")
    assert [path.stem for path in relay.data_dir.rglob("*.msgpack")] == ["saga"]


def test_a_strangers_chat_is_not_joined_and_an_inviters_gets_no_campaign(
    serve, synapse, alice, bob, bot
):
    relay, room = serve(invite_from=[bob.id])
    carol = synapse.person("carol", bot)
    carols, bobs = start_chat(carol), start_chat(bob)
    bob.hear(bobs, "no campaign")
    assert "a room that we are both in" in bob.play(bobs, "!log")
    relay.await_log(f"ignored an invitation from {carol.id}")
    settle(alice, room)
    assert carol.members(carols)[bot] == "invite"


def test_no_secret_goes_where_a_third_could_read_it(serve, alice, bob):
    _, room = serve(bob)
    crowded, plain = start_chat(bob), start_chat(bob, encrypted=False)
    for chat in (crowded, plain):
        bob.hear(chat, "no campaign")
    bob.invite(crowded, alice.id)
    alice.join(crowded).say(crowded, "secret roll d4")
    bob.say(crowded, "secret roll d6")
    bob.hear(room, "#1")
    bob.say(plain, "secret roll d8")
    direct = bob.accept_direct()
    assert "1d6" in bob.hear(direct, "Secret #1").body
    assert "1d8" in bob.hear(direct, "Secret #2").body
    assert (len(bob.heard(crowded)), len(bob.heard(plain))) == (1, 1)


def test_after_a_player_leaves_the_chat_the_next_secret_makes_another(serve, bob):
    _, room = serve(bob)
    bob.play(room, "!secret roll d6")
    first = bob.accept_direct()
    bob.hear(first, "#1")
    bob.leave(first)
    bob.play(room, "!secret roll d6")
    bob.hear(bob.accept_direct(), "#2")


def test_a_private_reply_that_cannot_be_delivered_is_owned_up_to(serve, synapse, bob, bot, proxy):
    carol = synapse.person("carol", bot, encrypts=False)
    _, room = serve(bob, carol, url=proxy.url)
    carol.hear(room, "none of your devices", answering=carol.say(room, "!secret roll d6"))
    assert carol.invitations == {}
    block = proxy.add("POST .*/invite", 403, {"errcode": "M_FORBIDDEN"})
    bob.hear(room, "Start one with me", answering=bob.say(room, "!secret roll d6"))
    block.lift()
    bob.play(room, "!secret roll d6")
    bob.hear(bob.accept_direct(), "Secret #3")
    assert len(proxy.seen("createRoom")) == 1


def test_a_kill_loses_no_secret_and_repeats_none(serve, bob, proxy):
    relay, room = serve(bob, url=proxy.url)
    stall = proxy.add("PUT .*/send/m.room.encrypted", delivers=True)
    bob.play(room, "!secret roll d6")
    stall.await_hits()
    relay.kill()
    stall.lift()
    relay.start()
    direct = bob.accept_direct()
    bob.play(room, "!secret roll d6")
    bob.hear(direct, "Secret #2")
    assert [event.body[:9] for event in bob.heard(direct)] == ["Secret #1", "Secret #2"]


def test_a_player_in_two_rooms_of_one_name_says_which(serve, alice, bot):
    relay, first = serve()
    second = alice.create_room(name="Ravenhall", invite=[bot], room_alias_name=bot[1:-10])
    campaign = campaign_in(alice.hear(second))
    direct = start_chat(alice)
    alice.hear(direct)
    assert "#ravenhall or #ravenhall-2" in alice.play(direct, "secret roll d6")
    for name in ("#RavenHall", first, "#ravenhall-2", f"#{bot[1:]}", f"#{bot[1:-10]}"):
        assert "Secret #" in alice.play(direct, f"secret {name} roll d6")
    assert (len(relay.entries("saga")), len(relay.entries(campaign))) == (2, 3)


@pytest.mark.parametrize("change", ["upgraded", "muted"])
def test_a_chat_that_can_take_no_more_is_passed_over(serve, bob, change):
    _, room = serve(bob)
    preset = "trusted_private_chat" if change == "upgraded" else "private_chat"
    old = bob.create_room(encrypted=True, is_direct=True, preset=preset, invite=[bob.bot])
    bob.hear(old, "no campaign")
    if change == "upgraded":
        bob.call("POST", f"rooms/{old}/upgrade", {"new_version": "12"})
    else:
        bob.set_power(old, bob.bot, -1)
    bob.play(room, "!secret roll d6")
    bob.hear(bob.accept_direct(), "Secret #1")
    assert len(bob.heard(old)) == 1


def test_a_catch_up_that_is_played_late_tells_a_banned_player_nothing(serve, alice, bob):
    relay, room = serve(bob)
    direct = start_chat(bob)
    bob.hear(direct, "no campaign")
    relay.stop()
    bob.say(room, "!catchup")
    bob.say(room, "!secret roll d6")
    alice.call("POST", f"rooms/{room}/ban", {"user_id": bob.id})
    relay.terminal("saga", "note: the password is swordfish")
    relay.start()
    bob.hear(direct, "Secret #2")
    assert not any("swordfish" in event.body for event in bob.heard(direct))
