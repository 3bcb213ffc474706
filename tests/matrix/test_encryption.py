"""Encrypted rooms: signing, late keys, and who can read what."""

import json
import sqlite3
import stat
import time
from contextlib import closing

from tests.matrix.support import account_folder, answers, settle
from tests.servers.matrix import Person
from tests.servers.matrix_keys import MEGOLM, OLM
from tests.servers.process import wait_for


def test_a_client_that_excludes_unsigned_devices_can_play(serve, alice, bot, proxy):
    alice.keys.signed_devices_only = True
    relay, room = serve(encrypted=True, url=proxy.url)
    assert "#1" in alice.play(room, "!roll d6")
    assert proxy.seen("signatures/upload")[0].at < proxy.seen("/join/")[0].at
    for path in (relay.data_dir / "matrix").rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


def test_no_plaintext_follows_encryption_that_the_bot_has_not_heard_of(serve, alice, proxy):
    relay, room = serve(url=proxy.url)
    stall = proxy.add("GET .*/sync")
    alice.say(room, "hello")
    stall.await_hits()
    alice.set_state(room, "m.room.encryption", {"algorithm": MEGOLM})
    relay.terminal("saga", "note: the password is swordfish")
    assert alice.hear(room, "swordfish")["type"] == "m.room.encrypted"
    assert not any(b"swordfish" in request.body for request in proxy.requests)


def test_new_devices_and_members_can_read_and_those_who_left_cannot(
    serve, synapse, alice, bob, bot
):
    _, room = serve(encrypted=True)
    before = alice.hear(room, answering=alice.say(room, "!roll d6"))
    phone = Person(synapse, alice.id, bot)
    assert "#2" in phone.play(room, "!roll d6")
    alice.invite(room, bob.id)
    assert "#3" in bob.join(room).play(room, "!roll d6")
    bob.leave(room)
    after = alice.hear(room, answering=alice.say(room, "!roll d6"))
    bob.sync()
    assert [bob.keys.decrypt(room, one["content"]) for one in (before, after)] == [None, None]


def test_messages_wait_for_a_late_key_through_a_restart(serve, alice, bob):
    relay, room = serve(bob, encrypted=True)
    late = [alice.say(room, f"!note: line {number}", share_key=False) for number in range(3)]
    assert "#1" in bob.play(room, "!roll d6")
    relay.kill()
    relay.start()
    settle(bob, room)
    alice.keys.share(room)
    alice.hear(room, answering=late[-1])
    assert [one["text"] for one in relay.entries("saga")[1:]] == ["line 0", "line 1", "line 2"]
    assert [len(answers(alice, room, one)) for one in late] == [1, 1, 1]


def test_a_key_that_never_comes_is_reported_once(serve, alice):
    relay, room = serve(encrypted=True)
    lost = [alice.say(room, "!roll d6", share_key=False) for _ in range(2)]
    assert "can't decrypt 2 messages" in alice.hear(room, answering=lost[0], timeout=60).body
    relay.kill()
    relay.start()
    alice.keys.discard(room)
    assert "#1" in alice.play(room, "!roll d6")
    assert len(alice.heard(room)) == 3


def test_a_downtime_may_use_up_every_one_time_key(serve, synapse, alice, bot):
    relay, room = serve(encrypted=True)
    settle(alice, room)
    relay.stop()
    (device,) = alice.keys.devices(bot)
    while not alice.keys.claim(device).get("fallback"):
        pass
    phone = Person(synapse, alice.id, bot)
    command = phone.say(room, "!roll d6")
    relay.start()
    assert "#1" in phone.hear(room, answering=command).body
    wait_for(lambda: not alice.keys.claim(device).get("fallback"), "fresh one-time keys")


def test_a_broken_session_is_replaced(serve, alice, bot):
    relay, room = serve(encrypted=True)
    settle(alice, room)
    relay.stop()
    with closing(sqlite3.connect(account_folder(relay) / "device" / "keys.db")) as store, store:
        # nio replaces no session in its first hour.
        store.execute("UPDATE olmsessions SET creation_time = '2020-01-01 00:00:00.0'")
    (device,) = alice.keys.devices(bot)
    (sessions,) = alice.keys.sessions.values()
    for _ in range(2_500):  # further ahead than the other end will follow
        sessions[0].encrypt(b"lost")
    alice.keys.send(device, "m.dummy", {})
    relay.start()
    wait_for(lambda: alice.sync(wait=200) or len(sessions) == 2, "a new session")
    alice.keys.discard(room)
    assert "#1" in alice.play(room, "!roll d6")


def test_broken_key_messages_cost_neither_the_device_nor_a_log_line(serve, alice, bob, bot):
    relay, room = serve(encrypted=True)
    (device,) = bob.keys.devices(bot)
    curve = device["keys"][f"curve25519:{device['device_id']}"]
    for sealed in ({"type": 0, "body": "!"}, {"type": 1, "body": "AAAA"}, {"type": 5}, None):
        content = {"algorithm": OLM, "sender_key": bob.keys.curve, "ciphertext": {curve: sealed}}
        bob.keys.send_raw(device, content)
    key = {"algorithm": MEGOLM, "room_id": room, "session_id": "x", "session_key": "swordfish"}
    bob.keys.send(device, "m.room_key", key)
    bob.keys.send(device, "m.room_key", {"session_key": "swordfish"})
    bob.keys.send(device, "m.dummy", {}, one_time_key={"key": alice.keys.curve})
    assert "#1" in alice.play(room, "!roll d6")
    assert "#2" in alice.play(room, "!roll d6")
    assert relay.log.count("new device") == 1
    assert all(" info: " in line for line in relay.log.splitlines())


def test_a_late_key_that_comes_during_a_long_downtime_still_counts(serve, alice, bob):
    relay, room = serve(bob, encrypted=True)
    late = alice.say(room, "!roll d6", share_key=False)
    settle(bob, room)
    relay.stop()
    (path,) = (account_folder(relay) / "rooms").iterdir()
    record = json.loads(path.read_text())
    record["sealed"][0] |= {"reported": True, "since": time.time() - 2 * 86_400}
    path.write_text(json.dumps(record))
    alice.keys.share(room)
    relay.start()
    assert "#1" in alice.hear(room, answering=late, timeout=10).body


def test_old_room_keys_are_deleted_but_none_that_a_backlog_needs(serve, alice, bob):
    relay, room = serve(bob, encrypted=True)
    settle(bob, room)
    relay.stop()
    for _ in range(30):
        alice.keys.discard(room)
        last = alice.say(room, "!roll d6")
    relay.start()
    assert "#30" in alice.hear(room, answering=last).body
    assert "#31" in bob.play(room, "!roll d6")  # with the oldest key in the room
    for _ in range(11):  # the bot makes a new key whenever its audience changes
        bob.leave(room)
        settle(alice, room)
        alice.invite(room, bob.id)
        settle(alice, room)
    relay.stop()
    with closing(sqlite3.connect(account_folder(relay) / "device" / "keys.db")) as store:
        counts = store.execute("SELECT count(*) FROM megolminboundsessions GROUP BY sender_key")
        assert sorted(counts) == [(1,), (21,), (21,)]
