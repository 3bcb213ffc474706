"""Downtime and crashes: every command is played once, and answered once."""

import shutil

from talemill_saves.locking import CampaignLock
from tests.matrix.support import account_folder, answers, await_nothing_owed, settle
from tests.servers.process import wait_for

SEND = "PUT .*/send/"


def test_100_commands_during_downtime_are_answered_in_order(serve, alice, encrypted):
    relay, room = serve(encrypted=encrypted)
    relay.kill()
    commands = [alice.say(room, f"!note: line {number}") for number in range(100)]
    relay.start()
    alice.hear(room, answering=commands[-1], timeout=120)
    settle(alice, room)
    assert [event.answers for event in alice.heard(room)[1:-1]] == commands
    assert [one["text"] for one in relay.entries("saga")] == [f"line {n}" for n in range(100)]


def test_a_gap_in_a_running_daemons_sync_is_filled(serve, alice, proxy):
    _, room = serve(url=proxy.url)
    stall = proxy.add("GET .*/sync")
    alice.say(room, "hello")
    stall.await_hits()
    first = alice.say(room, "!roll d6")
    for _ in range(60):
        alice.say(room, "chatter")
    stall.lift()
    assert "#2" in alice.play(room, "!roll d6")
    assert len(answers(alice, room, first)) == 1


def test_a_kill_before_the_append(serve, alice, encrypted):
    relay, room = serve(encrypted=encrypted)
    path = relay.data_dir / "campaigns" / "saga.msgpack"
    with CampaignLock(path).held():
        command = alice.say(room, "!roll d1000")
        wait_for(path.with_name(".saga.wanted").exists, "the daemon to queue for the lock")
        relay.kill()
    assert relay.entries("saga") == []
    assert_played_once(relay.start(), alice, room, command)


def test_a_kill_between_the_append_and_the_send(serve, alice, proxy, encrypted):
    relay, room = serve(encrypted=encrypted, url=proxy.url)
    command = kill_at(proxy.add(SEND), relay, alice, room, "!roll d1000")
    assert (len(relay.entries("saga")), answers(alice, room, command)) == (1, [])
    assert_played_once(relay.start(), alice, room, command)


def test_a_kill_after_the_send(serve, alice, proxy, encrypted):
    relay, room = serve(encrypted=encrypted, url=proxy.url)
    command = kill_at(proxy.add(SEND, delivers=True), relay, alice, room, "!roll d1000")
    alice.hear(room, answering=command)
    assert_played_once(relay.start(), alice, room, command)


def test_a_kill_before_anything_but_the_campaign_is_written(serve, alice, proxy, tmp_path):
    """That instant can't be hit from outside, so the room's file is put back as it was."""
    relay, room = serve(url=proxy.url)
    files = account_folder(relay) / "rooms"

    def crash_in(text):
        await_nothing_owed(relay)
        shutil.copytree(files, tmp_path / "before", dirs_exist_ok=True)
        command = kill_at(proxy.add(SEND), relay, alice, room, text)
        shutil.copytree(tmp_path / "before", files, dirs_exist_ok=True)
        return command

    command = crash_in("!roll d1000")
    assert_played_once(relay.start(), alice, room, command)
    relay.terminal("saga", "note: the bridge is down")
    alice.hear(room, "the bridge")
    crash_in("!catchup")
    relay.start()
    assert "the bridge" in alice.hear(alice.accept_direct()).body


def test_a_move_whose_reply_outran_the_room_s_file_is_answered_once(
    serve, alice, proxy, encrypted, tmp_path
):
    relay, room = serve(encrypted=encrypted, url=proxy.url)
    files = account_folder(relay) / "rooms"
    await_nothing_owed(relay)
    shutil.copytree(files, tmp_path / "before")
    command = kill_at(proxy.add(SEND, delivers=True), relay, alice, room, "!roll d1000")
    shutil.copytree(tmp_path / "before", files, dirs_exist_ok=True)
    assert_played_once(relay.start(), alice, room, command)


def test_a_crash_turns_no_refusal_into_a_move_and_no_talk_into_a_post(serve, alice, proxy):
    relay, room = serve(url=proxy.url)
    relay.stop()
    lines = ("!undo", "off the record", "!record on", "!roll d6")
    commands = [alice.say(room, text) for text in lines]
    stall = proxy.add(SEND, delivers=True)
    relay.start()
    wait_for(lambda: len(relay.entries("saga")) == 2, "both moves")
    stall.await_hits()
    relay.kill()
    stall.lift()
    relay.start()
    settle(alice, room)
    assert [len(answers(alice, room, one)) for one in commands] == [1, 0, 1, 1]
    assert [entry["undone"] for entry in relay.entries("saga")] == [False, False]


def test_a_crash_just_after_joining_wakes_no_history(make_relay, section, alice, bot, proxy):
    room = alice.create_room(invite=[bot])
    join = proxy.add("POST .*/join/")
    relay = make_relay(matrix=section({room: "saga"}, url=proxy.url)).start()
    join.await_hits()
    alice.say(room, "!note: too early")
    read = proxy.add("GET .*/messages")
    join.lift()
    read.await_hits()
    relay.kill()
    read.lift()
    alice.say(room, "!note: in time")
    send = proxy.add(SEND)
    relay.start()
    wait_for(lambda: relay.entries("saga"), "the move")
    relay.kill()
    send.lift()
    relay.start()
    settle(alice, room)
    assert [entry["text"] for entry in relay.entries("saga")] == ["in time"]


def test_the_rate_limit_goes_by_when_commands_were_sent(serve, alice, bob, proxy):
    relay, room = serve(bob, commands_per_minute=3, url=proxy.url)
    relay.stop()
    slow = [alice.say(room, "!roll d6") for _ in range(5)]
    proxy.ages = {event: 30 * (5 - at) for at, event in enumerate(slow)}
    fast = [bob.say(room, "!roll d6") for _ in range(5)]
    relay.start()
    settle(alice, room)
    assert "Slow down" in answers(bob, room, fast[3])[0]
    assert [entry["actor"] for entry in relay.entries("saga")] == ["alice"] * 5 + ["bob"] * 3


def kill_at(stall, relay, person, room, text):
    await_nothing_owed(relay)
    command = person.say(room, text)
    stall.await_hits()
    relay.kill()
    stall.lift()
    return command


def assert_played_once(relay, person, room, command):
    settle(person, room)
    (reply,) = answers(person, room, command)
    (entry,) = relay.entries("saga")
    assert entry["text"] in reply
