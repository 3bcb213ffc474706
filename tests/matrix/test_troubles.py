"""Outages, limits and refusals: back-off and a clear line, and no room holds up another."""

import signal
import time
from itertools import pairwise

import pytest

from talemill_saves.locking import CampaignLock
from tests.matrix.support import answers, await_nothing_owed, settle
from tests.servers.matrix import PASSWORD, Synapse, matrix_section
from tests.servers.process import wait_for
from tests.servers.relay import Relay, irc_section


@pytest.fixture
def own_synapse(tmp_path):
    """With the limit on messages that a homeserver has by default."""
    (tmp_path / "synapse").mkdir()
    server = Synapse(tmp_path / "synapse", rc_message=None)
    try:
        yield server.start()
    finally:
        server.kill()


def gaps(fault):
    return [later.at - earlier.at for earlier, later in pairwise(fault.hits)]


def test_synapses_default_limit_and_a_reboot_lose_nothing(own_synapse, make_relay, tmp_path):
    bot = own_synapse.register("talemill")
    players = [own_synapse.person(name, bot) for name in ("alice", "bob")]
    room = players[0].create_room(public=True)
    players[1].join(room)
    section = matrix_section(own_synapse.url, bot, tmp_path, rooms={room: "saga"})
    relay = make_relay(matrix=section).start()
    alice = players[0].await_bot(room)
    commands = [players[number % 2].say(room, "!roll d6") for number in range(11)]
    alice.hear(room, answering=commands[-1])
    assert 1 <= own_synapse.log.count("SynapseError: 429") <= 6
    own_synapse.kill()
    relay.await_log("can't reach")
    own_synapse.start()
    commands.append(alice.say(room, "!roll d6"))
    alice.hear(room, "#12", timeout=60)
    assert [event.answers for event in alice.heard(room)[1:]] == commands


def test_a_502_is_met_ever_more_slowly_and_irc_plays_on(serve, alice, proxy, ngircd, connect):
    carol = connect(ngircd.port, "carol", "#hall")
    relay, room = serve(url=proxy.url, irc=[irc_section(ngircd.port, {"#hall": "saga"})])
    carol.await_bot("#hall")
    outage = proxy.add("GET .*/sync", 502)
    alice.say(room, "hello")
    outage.await_hits()
    command = alice.say(room, "!roll d6")
    assert "#1" in carol.play("#hall", "!roll d6")
    outage.await_hits(3)
    outage.lift()
    assert all(gap >= least for gap, least in zip(gaps(outage), (0.7, 1.4), strict=False))
    assert "answered 502" in relay.log
    assert "#2" in alice.hear(room, answering=command).body
    alice.hear(room, "#1 carol in home #hall")


def test_a_429_waits_as_long_as_it_is_told_to(serve, alice, proxy):
    _, room = serve(url=proxy.url)
    limit = proxy.add("PUT .*/send/", 429, {"errcode": "M_LIMIT_EXCEEDED"}, {"Retry-After": "2"})
    command = alice.say(room, "!roll d6")
    limit.await_hits(2)
    limit.lift()
    alice.hear(room, answering=command)
    assert gaps(limit)[0] >= 2


def test_a_stalled_or_locked_room_holds_up_no_other(serve, alice, bot, proxy):
    relay, stuck = serve(url=proxy.url)
    free = alice.create_room(invite=[bot])
    alice.await_bot(free)
    with CampaignLock(relay.data_dir / "campaigns" / "saga.msgpack").held():
        commands = [alice.say(stuck, "!roll d6")]
        assert "#1" in alice.play(free, "!roll d6")
        stall = proxy.add(f"PUT .*{stuck}/send/")
    commands += [alice.say(stuck, "!roll d6") for _ in range(49)]
    assert "#2" in alice.play(free, "!roll d6")
    assert len(relay.entries("saga")) <= 20  # the rest wait on the homeserver, not in memory
    stall.lift()
    settle(alice, stuck)
    assert [event.answers for event in alice.heard(stuck)[1:-1]] == commands


def test_a_muted_bot_says_so_in_the_log_and_answers_when_it_may(serve, alice, bot):
    relay, room = serve()
    alice.set_power(room, bot, -1)
    command = alice.say(room, "!roll d6")
    relay.await_log("can't speak in #ravenhall")
    assert "may not speak" in relay.check().stdout
    alice.set_power(room, bot, None)
    assert "#1" in alice.hear(room, answering=command).body


def test_news_that_has_to_wait_goes_in_one_message(serve, alice, proxy):
    relay, room = serve(url=proxy.url)
    await_nothing_owed(relay)
    stall = proxy.add("PUT .*/send/")
    alice.say(room, "!roll d6")
    stall.await_hits()
    relay.terminal("saga", *(f"note: line {number}" for number in range(5)))
    marks = relay.data_dir / "relay"
    wait_for(
        lambda: any('"seen":6' in path.read_text() for path in marks.glob("*.json")),
        "the daemon to read the news",
    )
    stall.lift()
    assert len(alice.hear(room, "line 0").body.splitlines()) == 5


def test_a_wrong_password_is_tried_once_until_a_reload(make_relay, section, alice, bot, proxy):
    room = alice.create_room(invite=[bot])
    relay = make_relay(matrix=section(url=proxy.url))
    secret = relay.config.with_name("matrix.secret")
    secret.write_text("swordfish")
    relay.start().await_log(f"can't log in as {bot}")
    assert "trying again in 600 s" in relay.log
    secret.write_text(PASSWORD)
    relay.send_signal(signal.SIGHUP)
    alice.await_bot(room)
    assert len(proxy.seen("/login")) == 2
    assert "swordfish" not in relay.log


def test_the_password_follows_no_redirect(make_relay, section, proxy):
    proxy.add("POST .*/login", 307, headers={"Location": f"{proxy.url}/elsewhere"})
    assert "answered 307" in make_relay(matrix=section(url=proxy.url)).check().stdout
    assert len(proxy.requests) == 1


def test_an_idle_daemon_holds_one_request_open(serve, proxy):
    relay, _ = serve(url=proxy.url, encrypted=True)
    await_nothing_owed(relay)
    before = len(proxy.requests)
    time.sleep(2)
    assert len(proxy.requests) - before <= 2  # the echo of its own greeting
    assert "timeout=30000" in proxy.seen("/sync")[-1].line
    assert relay.stop() == 0


def test_a_second_daemon_leaves_the_device_alone(serve, alice, tmp_path):
    first, room = serve(encrypted=True)
    (tmp_path / "second").mkdir()
    second = Relay(tmp_path / "second")
    second.command = first.command
    try:
        second.start().await_log("already running")
        command = alice.say(room, "!roll d6")
        settle(alice, room)
    finally:
        second.kill()
    assert len(answers(alice, room, command)) == 1
