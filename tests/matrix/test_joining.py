"""Which rooms the bot enters, and which campaign each one gets."""

import pytest

from talemill_saves.store import valid_name
from tests.matrix.support import account_folder, answers, campaign_in, login, reload, settle
from tests.servers.matrix import Person
from tests.servers.process import wait_for


def test_invite_and_play(make_relay, section, alice, bot, encrypted):
    relay = make_relay(matrix=section())
    relay.terminal("ravenhall", "note: the owner's own game")
    relay.start().await_log("connected as")
    room = alice.create_room(encrypted=encrypted, name="Ravenhall")
    alice.say(room, "!roll d6 before it came")
    alice.invite(room, bot)
    greeting = alice.hear(room)
    assert len(greeting.body.splitlines()) == 2
    assert "Yes, and" in alice.play(room, "!ask very likely: is it so? dice: 5 4 3 4 6 4 2")
    kind = "m.room.encrypted" if encrypted else "m.room.message"
    assert [event["type"] for event in alice.heard(room)] == [kind, kind]
    assert [entry["actor"] for entry in relay.entries(campaign_in(greeting))] == ["alice"]
    assert len(relay.entries("ravenhall")) == 1


def test_any_rooms_name_gives_a_safe_campaign_of_its_own(make_relay, section, alice, bot):
    relay = make_relay(matrix=section()).start()
    titles = ["../../etc/passwd", "CON", "竜" * 80, "?!", "", "Twin", "twin"]
    rooms = [alice.create_room(name=title, invite=[bot]) for title in titles]
    names = [campaign_in(alice.hear(room)) for room in rooms]
    assert [valid_name(name) for name in names] == names
    assert len({name.casefold() for name in names}) == len(titles)
    assert {path.stem for path in relay.data_dir.rglob("*.msgpack")} == set(names)


def test_a_strangers_invitation_waits_for_invite_from(serve, section, alice, bob, bot):
    relay, room = serve()
    bobs = bob.create_room(invite=[bot])
    relay.await_log(f"ignored an invitation from {bob.id}")
    relay.stop()
    relay.start()
    settle(alice, room)
    assert bob.members(bobs)[bot] == "invite"
    reload(relay, matrix=section({room: "saga"}, invite_from=[bob.id]))
    bob.await_bot(bobs)


def test_it_joins_by_alias_with_a_body_and_ignores_history(make_relay, section, alice, bot, proxy):
    name = f"hall-{bot[-16:-10]}"
    room = alice.create_room(public=True, room_alias_name=name)
    alice.say(room, "!roll d6")
    relay = make_relay(matrix=section({f"#{name}:localhost": "saga"}, url=proxy.url)).start()
    assert campaign_in(alice.hear(room)) == "saga"
    assert "#1" in alice.play(room, "!roll d6")
    assert [request.body for request in proxy.seen("POST .*/join/")] == [b"{}"]

    relay.stop()
    elsewhere = alice.create_room(public=True)
    alice.call("DELETE", f"directory/room/#{name}:localhost")
    alice.call("PUT", f"directory/room/#{name}:localhost", {"room_id": elsewhere})
    relay.start()
    assert "#2" in alice.play(room, "!roll d6")
    assert bot not in alice.members(elsewhere)


def test_a_private_room_in_the_config_is_joined_once_anyone_invites(make_relay, section, bob, bot):
    room = bob.create_room()
    relay = make_relay(matrix=section({room: "saga"})).start()
    relay.await_log(f"can't join {room}")
    bob.invite(room, bot)
    assert campaign_in(bob.hear(room)) == "saga"


def test_it_keeps_its_device_and_a_new_profile_is_no_join(serve, synapse, alice, bot):
    relay, room = serve()
    device = login(relay)
    relay.stop()
    before = alice.say(room, "!roll d6")
    Person(synapse, bot, encrypts=False).rename("The Oracle")
    relay.start()
    assert "#2" in alice.play(room, "The Oracle: roll d6")
    assert len(answers(alice, room, before)) == 1
    assert len(alice.heard(room)) == 3
    assert login(relay) == device


def test_after_a_kick_it_comes_back_to_the_same_campaign(make_relay, section, alice, bot):
    make_relay(matrix=section()).start()
    room = alice.create_room(invite=[bot])
    campaign = campaign_in(alice.hear(room))
    alice.play(room, "!roll d6")
    alice.call("POST", f"rooms/{room}/kick", {"user_id": bot})
    alice.say(room, "!roll d6 while it is out")
    alice.invite(room, bot)
    assert campaign_in(alice.hear(room, "I am")) == campaign
    assert "#2" in alice.play(room, "!roll d6")


def test_a_reload_adds_moves_and_drops_rooms(serve, section, alice):
    relay, first = serve()
    second = alice.create_room(public=True)
    alice.play(first, "!note: in saga")
    reload(relay, matrix=section({second: "saga"}))
    alice.await_bot(second)
    unheard = alice.say(first, "!roll d6")
    assert "#2" in alice.play(second, "!roll d6")
    reload(relay, matrix=section({first: "saga", second: "other"}))
    relay.await_log("plays other")
    assert "#1" in alice.play(second, "!roll d6")
    alice.hear(first, "I am talemill")
    assert "#3" in alice.play(first, "!roll d6")
    assert answers(alice, first, unheard) == []
    assert relay.log.count("connected as") == 1


def test_a_space_is_joined_for_its_rooms_and_gets_no_campaign(serve, alice, bot):
    relay, room = serve()
    space = alice.create_room(invite=[bot], creation_content={"type": "m.space"})
    wait_for(lambda: alice.members(space)[bot] == "join", "the bot to join")
    settle(alice, room)
    assert alice.heard(space) == []
    assert [path.stem for path in relay.data_dir.rglob("*.msgpack")] == ["saga"]
    assert relay.check().returncode == 0


@pytest.mark.parametrize("is_direct", [False, True])
def test_an_invitation_to_a_room_that_all_have_left_is_dropped(serve, alice, bot, is_direct):
    relay, room = serve()
    relay.stop()
    alice.leave(alice.create_room(invite=[bot], is_direct=is_direct))
    relay.start()
    relay.await_log("nobody is left")
    settle(alice, room)
    assert len(list((account_folder(relay) / "rooms").iterdir())) == 1
    assert "warning" not in relay.log
