"""Staying on a network, and what a network with accounts adds."""

import signal
import socket

import pytest

from talemill_relay.irc.history import HistoryFilter
from talemill_relay.irc.wire import Incoming
from talemill_saves.locking import CampaignLock
from tests.relay.conftest import HALL
from tests.servers.relay import irc_section


def await_hearing(client):
    """This hint needs no campaign, so it shows that all said before it was heard."""
    client.say("talemill", "secret #nowhere roll d6")
    client.hear(client.nick, "both in")


def test_a_reply_that_waited_through_a_server_restart_goes_out(ngircd, relay, alice, connect):
    alice.play(HALL, "!chaos")
    with CampaignLock(relay.data_dir / "campaigns" / "saga.msgpack").held():
        alice.say(HALL, "!roll d6 waited")
        await_hearing(alice)
        ngircd.kill()
    relay.await_log("trying again")
    relay.send_signal(signal.SIGSTOP)  # so that alice is back first
    again = connect(ngircd.start().port, "alice", HALL)
    relay.send_signal(signal.SIGCONT)
    assert "#1" in again.hear(HALL, "waited")
    again.say(HALL, "!roll d6 later")
    assert "#2" in again.hear(HALL, "later")


def test_a_frozen_link_is_noticed_its_reply_resent_and_the_nick_regained(proxy, alice, serve):
    relay = serve(proxy.port, alice, keepalive=1)
    with CampaignLock(relay.data_dir / "campaigns" / "saga.msgpack").held():
        alice.say(HALL, "!roll d6 into the void")
        await_hearing(alice)
        proxy.freeze()
    assert "#1" in alice.expect(":talemill_!.* PRIVMSG .*into the void")
    proxy.links[0][1].shutdown(socket.SHUT_RDWR)  # the server at last drops the ghost
    alice.expect(":talemill_!.* NICK :?talemill$")
    alice.say(HALL, "!roll d6 later")
    assert "#2" in alice.hear(HALL, "later")
    assert "has not answered" in relay.log


def test_nonsense_from_the_server_is_ignored_and_an_endless_line_is_not_kept(proxy, alice, serve):
    relay = serve(proxy.port, alice)
    to_daemon = proxy.links[0][0]
    to_daemon.sendall(b" \r\n:x NICK\r\n:x QUIT\r\n:x MODE #hall +ooo\r\n@ :x PRIVMSG\r\n")
    assert "#1" in alice.play(HALL, "!roll d6")
    assert relay.log.count("connected as") == 1
    to_daemon.sendall(b"x" * 70_000)
    relay.await_log("endless line")


def test_a_nick_that_is_no_valid_username_still_connects(ngircd, alice, serve):
    serve(ngircd.port, alice, nick="talemill|gm")
    assert "#1" in alice.play(HALL, "talemill|gm: roll d6")


def test_it_rejoins_after_a_kick_more_slowly_each_time(relay, alice):
    alice.send(f"KICK {HALL} talemill")
    alice.expect("KICK")
    assert "#1" in alice.await_bot(HALL).play(HALL, "!roll d6")
    alice.send(f"KICK {HALL} talemill")
    relay.await_log("kicked by alice", 2)
    first, second = (int(line.split()[-2]) for line in relay.log.splitlines() if "kicked" in line)
    assert first <= 3 < 6 <= second


def test_a_channel_may_have_a_key(ngircd, alice, serve):
    alice.send(f"MODE {HALL} +k sesame")
    alice.expect("MODE")
    relay = serve(ngircd.port, alice, {f"{HALL} sesame": "saga"})
    assert "#1" in alice.play(HALL, "!roll d6")
    assert "sesame" not in relay.log


def test_several_networks_at_once(ngircd, inspircd, alice, connect, make_relay):
    abroad = connect(inspircd.port, "alice", HALL)
    sections = [
        irc_section(ngircd.port, {HALL: "a"}),
        irc_section(inspircd.port, {HALL: "b"}, name="far"),
    ]
    make_relay(irc=sections).start()
    assert "#1" in alice.await_bot(HALL).play(HALL, "!roll d6")
    ngircd.kill()
    assert "#1" in abroad.await_bot(HALL).play(HALL, "!roll d6")


@pytest.fixture
def secure(inspircd, tmp_path):
    """A section with verified TLS and SASL."""
    inspircd.register("talemill", "s3cret-word")
    (tmp_path / "irc.secret").write_text("s3cret-word\n")
    login = {"sasl_user": "talemill", "sasl_password_file": "irc.secret"}
    return irc_section(
        inspircd.tls_port, {HALL: "saga"}, tls=True, ca_file=inspircd.ca_file, **login
    )


def test_tls_and_sasl(inspircd, secure, connect, make_relay):
    alice = connect(inspircd.port, "alice", HALL)
    relay = make_relay(irc=[secure])
    checked = relay.check()
    assert (checked.returncode, "logged in as talemill" in checked.stdout) == (0, True)
    assert not [line for line in alice.lines if line.startswith(":talemill")]
    relay.start()
    alice.await_bot(HALL).send("WHOIS talemill")
    assert "logged in as" in alice.expect(" 330 ")
    assert "s3cret" not in relay.log + checked.stdout


def test_it_fails_closed(inspircd, ngircd, secure, make_relay, tmp_path):
    def complaint(section):
        checked = make_relay(irc=[section]).check()
        assert checked.returncode == 1
        return checked.stdout

    unverified = {key: value for key, value in secure.items() if key != "ca_file"}
    assert "certificate is not trusted" in complaint(unverified)
    assert "certificate is not trusted" in complaint(secure | {"host": "localhost"})
    assert "tls = false" in complaint(secure | {"port": inspircd.port})
    assert "no SASL" in complaint(unverified | {"port": ngircd.port, "tls": False})
    (tmp_path / "irc.secret").write_text("wrong")
    assert "SASL failed" in complaint(secure)
    relay = make_relay(irc=[secure]).start()
    relay.await_log("SASL failed", 2)
    assert "joined" not in relay.log


def test_a_player_is_their_account_across_nick_changes(inspircd, connect, serve):
    inspircd.register("bob", "bobs-word")
    inspircd.register("carol", "carols-word")
    alice = connect(inspircd.port, "alice", HALL)
    bob = connect(inspircd.port, "robert", HALL, account=("bob", "bobs-word"))
    serve(inspircd.port, alice, organisers=["Carol"])
    alice.settle(HALL)
    assert "organiser" in alice.play(HALL, "!players add robert")  # though she is an operator
    organiser = connect(inspircd.port, "caz", HALL, account=("carol", "carols-word"))
    organiser.play(HALL, "!players add robert")
    bob.play(HALL, "!roll d6")
    bob.rename("wanderer")
    for nick in ("robert", "bob", "carol"):
        impostor = connect(inspircd.port, nick, HALL)
        assert "look" in impostor.play(HALL, "!undo")
    assert "Undid #2" in bob.play(HALL, "!undo")
    assert "die d6" in organiser.play(HALL, "!rules die d6")


def test_replayed_history_is_not_played(inspircd, connect, serve):
    alice = connect(inspircd.port, "alice", HALL)
    alice.send(f"MODE {HALL} +H 10:1h")
    alice.say(HALL, "!roll d6 from before")
    connect(inspircd.port, "witness", HALL).expect("from before")
    relay = serve(inspircd.port, alice)
    alice.settle(HALL)
    assert relay.entries("saga") == []


def test_history_without_batches_is_told_by_its_time_or_its_announcement():
    def said(**tags):
        return Incoming("privmsg", "a!b@c", [HALL, "!roll d6"], tags)

    history = HistoryFilter()
    history.joined(HALL, said(time="2026-01-01T12:00:00.500Z"))
    assert history.is_replay(HALL, said(time="2026-01-01T12:00:00.000Z"))
    assert not history.is_replay(HALL, said(time="2026-01-01T12:00:00.500Z"))
    history.announced(HALL)
    assert history.is_replay(HALL, said())
    history.ponged()
    assert not history.is_replay(HALL, said())


def test_default_pacing_survives_a_strict_flood_limit(inspircd, connect, serve):
    alice = connect(inspircd.port, "alice", HALL)
    relay = serve(inspircd.strict_port, alice, send_interval=1.0)
    for _ in range(18):
        alice.say(HALL, "!roll d6")
    alice.hear(HALL, "#18$")
    assert len(alice.heard(HALL)) == 18
    assert relay.log.count("connected as") == 1
