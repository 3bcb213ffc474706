"""A campaign follows its room to an upgrade, and nowhere else."""

from tests.matrix.support import campaign_in, settle
from tests.servers.process import wait_for


def upgrade(person, room):
    return person.call("POST", f"rooms/{room}/upgrade", {"new_version": "12"})["replacement_room"]


def test_an_invited_rooms_campaign_follows(make_relay, section, alice, bot, encrypted):
    relay = make_relay(matrix=section()).start()
    old = alice.create_room(encrypted=encrypted, invite=[bot], name="Hall", room_version="10")
    campaign = campaign_in(alice.hear(old))
    alice.play(old, "!roll d6")
    new = upgrade(alice, old)
    alice.invite(new, bot)
    assert campaign_in(alice.hear(new)) == campaign
    assert "#2" in alice.play(new, "!roll d6")
    wait_for(lambda: alice.members(old)[bot] == "leave", "the bot to leave the old room")
    assert len(alice.heard(new)) == 2  # nothing of the old room's comes as news
    assert [path.stem for path in relay.data_dir.rglob("*.msgpack")] == [campaign]
    assert relay.log.count("#hall (") == 2


def test_an_upgrade_during_downtime_loses_no_reply(serve, alice, bob, bot):
    relay, old = serve(bob)
    relay.stop()
    for number in range(1, 26):  # more than an outbox holds
        bob.say(old, f"!note: line {number}.")
    new = upgrade(alice, old)
    alice.invite(new, bot)
    relay.start()
    alice.await_bot(new)
    told = [event.body.split()[-1] for event in alice.heard(new)[:-1]]
    assert told == [f"#{number}" for number in range(1, 26)]
    relay.stop()
    relay.start()
    assert "#26" in alice.play(new, "!roll d6")  # though the config still names the old room


def test_a_tombstone_alone_moves_nothing(serve, alice, bot):
    relay, room = serve()
    other = alice.create_room(public=True)
    alice.set_state(room, "m.room.tombstone", {"replacement_room": other, "body": "moved"})
    relay.await_log("does not name it as predecessor")
    wait_for(lambda: alice.members(other)[bot] == "leave", "the bot to leave")
    assert "#1" in alice.play(room, "!roll d6")
    assert alice.heard(other) == []


def test_a_predecessor_counts_only_once_the_tombstone_agrees(serve, alice, bot):
    _, room = serve()
    alice.play(room, "!note: the map is false")
    claim = {"predecessor": {"room_id": room}}
    other = alice.create_room(invite=[bot], creation_content=claim)
    assert campaign_in(alice.hear(other)) != "saga"
    assert "the map" not in alice.play(other, "!log")
    settle(alice, room)
    alice.set_state(room, "m.room.tombstone", {"replacement_room": other, "body": "moved"})
    wait_for(lambda: alice.members(room)[bot] == "leave", "the bot to move")
    assert "the map" in alice.play(other, "!log")
