"""Servers other than the plainest: flood limits, refusals, a bouncer and certificates."""

import re
import signal
import socket
import ssl
import subprocess
from contextlib import closing, suppress

import pytest
import trustme

from talemill_relay.tls import client_context
from tests.relay.conftest import HALL
from tests.servers.irc import Client, Znc
from tests.servers.irc_models import IrcuModel, SolanumModel
from tests.servers.process import Proxy, program, wait_for
from tests.servers.relay import irc_section


@pytest.fixture
def solanum(ngircd):
    with closing(SolanumModel(ngircd.port)) as proxy:
        yield proxy


@pytest.fixture
def ircu(ngircd):
    with closing(IrcuModel(ngircd.port)) as proxy:
        yield proxy


def test_long_notes_do_not_flood_ircu(ircu, alice, serve):
    relay = serve(ircu.port, alice, send_interval=1 / ircu.SPEED)
    relay.terminal("saga", *(f"note: {'word ' * 64}end{number}." for number in range(20)))
    alice.say(HALL, "!log 20")
    for number in range(20):
        alice.hear("alice", f"end{number}\\.")
    assert len(re.findall(r"end\d+", " ".join(alice.heard("alice")))) == 20
    assert relay.log.count("connected as") == 1


class WithoutReasons(Proxy):
    """A socket that is reset in the midst of a write loses the server's last line."""

    def _carry(self, source, sink):
        with suppress(OSError), source.makefile("rb") as lines:
            for line in lines:
                if b"Excess Flood" not in line:
                    sink.sendall(line)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_WR)


@pytest.mark.parametrize("is_told", [True, False])
def test_it_slows_down_after_an_excess_flood(inspircd, connect, serve, is_told):
    alice = connect(inspircd.port, "alice", HALL)
    with closing(WithoutReasons(inspircd.strict_port)) as proxy:
        relay = serve(inspircd.strict_port if is_told else proxy.port, alice, send_interval=0)
        alice.settle(HALL)
        alice.send("\r\n".join([f"PRIVMSG {HALL} :!roll d6"] * 14))
        relay.await_log("so it will send a line every 1 s")
        for number in range(1, 15):
            alice.hear(HALL, f"#{number}$")
        drops = re.findall(r".*trying again.*", relay.log)
        heard_why = "Excess Flood" in drops[0]  # even a server that tells may hang up too soon
        assert len(drops) == (1 if heard_why else 2)
        assert relay.log.count("connected as") == (2 if heard_why else 3)


@pytest.mark.parametrize(
    ("mode", "cure", "words"),
    [("+R", "MODE bob -R", "/mode bob -R"), ("+g", "ACCEPT talemill", "/accept talemill")],
)
def test_a_player_who_blocks_messages_is_told_what_to_do(
    inspircd, connect, serve, mode, cure, words
):
    bob = connect(inspircd.port, "bob", HALL)
    relay = serve(inspircd.port, bob)
    bob.send(f"MODE bob {mode}")
    bob.expect("MODE bob")
    bob.say(HALL, "!secret ask: is it poisoned?")
    assert "`!secrets`" in bob.hear(HALL, f"bob: I can't send.*{words}")
    relay.terminal("saga", "note: the gate is shut")
    bob.hear(HALL, "gate")
    bob.say(HALL, "!catchup")
    bob.hear(HALL, f"{words}.*ask again")
    bob.send(cure)
    bob.say(HALL, "!catchup")
    bob.hear("bob", "the gate is shut")
    assert sum(words in line for line in bob.heard(HALL)) == 2
    assert not [line for line in bob.heard(HALL) if "poisoned" in line]


@pytest.mark.parametrize(("numeric", "words"), [("486", "/mode alice -R"), ("531", "user modes")])
def test_other_servers_refusals_are_explained(solanum, alice, serve, numeric, words):
    solanum.refusals["alice"] = numeric, "Not to this user"
    serve(solanum.port, alice)
    alice.say(HALL, "!secret roll d6")
    alice.hear(HALL, words)


def test_a_limit_on_new_targets_loses_no_catch_up(ngircd, solanum, alice, serve, connect):
    relay = serve(solanum.port, alice)
    relay.terminal("saga", "note: first", "note: second")
    alice.hear(HALL, "second")
    players = [connect(ngircd.port, f"player{number}", HALL) for number in range(13)]
    for player in players:
        player.play(HALL, "!catchup")
    for player in players[10:]:
        alice.hear(HALL, f"{player.nick}: Your private reply will follow")
    solanum.free_slots = 3
    for player in players:
        player.hear(player.nick, "second")
        assert re.findall("first|second", " ".join(player.heard(player.nick))) == [
            "first",
            "second",
        ]
    assert sum("will follow" in line for line in alice.heard(HALL)) == 3


@pytest.mark.parametrize("numeric", ["480", "437", "926"])
def test_every_refusal_of_a_join_is_logged_and_tried_again(solanum, alice, make_relay, numeric):
    solanum.refusals[HALL] = numeric, "Cannot join channel"
    relay = make_relay(irc=[irc_section(solanum.port, {HALL: "saga"})]).start()
    relay.await_log(f"can't join: Cannot join channel ({numeric})")
    solanum.refusals.clear()
    assert "#1" in alice.await_bot(HALL).play(HALL, "!roll d6")


@pytest.fixture
def bounced(znc, tmp_path):
    (tmp_path / "znc.secret").write_text(f"talemill/home:{Znc.PASSWORD}")
    settings = {"server_password_file": "znc.secret", "organisers": ["carol"]}
    return irc_section(znc.port, {HALL: "saga"}, **settings)


def test_accounts_and_organisers_work_behind_znc(inspircd, bounced, connect, make_relay):
    inspircd.register("carol", "carols-word")
    carol = connect(inspircd.port, "caz", HALL, account=("carol", "carols-word")).await_bot(HALL)
    impostor = connect(inspircd.port, "carol", HALL)
    carol.say(HALL, "!roll d6 while it was away")
    impostor.expect("while it was away")
    relay = make_relay(irc=[bounced])
    assert "the organisers are carol" in relay.check().stdout
    relay.start().await_log("joined")
    assert "#1" in carol.play(HALL, "!rules die d6")
    assert "Only an organiser" in impostor.play(HALL, "!rules die d8")
    impostor.send("MODE carol +g")
    impostor.say(HALL, "!secret roll d6")
    impostor.hear(HALL, "/accept talemill")


def test_the_roster_is_learnt_afresh_when_znc_reconnects(
    inspircd, znc, bounced, connect, make_relay
):
    inspircd.register("carol", "carols-word")
    carol = connect(inspircd.port, "carol", HALL, account=("carol", "carols-word")).await_bot(HALL)
    relay = make_relay(irc=[bounced]).start()
    relay.await_log("joined")
    assert "#1" in carol.play(HALL, "!rules die d6")
    with closing(Client(znc.port, "talemill", password=f"talemill/home:{Znc.PASSWORD}")) as owner:
        owner.say("*status", "disconnect")
        carol.expect(":talemill.* QUIT")
        carol.quit()
        impostor = connect(inspircd.port, "carol", HALL)
        owner.say("*status", "connect")
        impostor.hear(HALL, "I was away")
    assert "Only an organiser" in impostor.play(HALL, "!rules die d8")


def test_a_wrong_server_password_is_named(bounced, make_relay, tmp_path):
    (tmp_path / "znc.secret").write_text("talemill/home:swordfish")
    report = make_relay(irc=[bounced]).check().stdout
    assert "Check server_password_file" in report
    assert "swordfish" not in report
    del bounced["server_password_file"]
    assert "Set server_password_file" in make_relay(irc=[bounced]).check().stdout


def test_plain_text_on_a_tls_port_gets_a_hint(inspircd, make_relay):
    section = irc_section(inspircd.tls_port, {HALL: "saga"}, keepalive=2)
    assert "set tls = true" in make_relay(irc=[section]).check().stdout


def test_a_certificate_logs_it_in(inspircd, connect, make_relay, tmp_path):
    certificate = trustme.CA().issue_cert("talemill.test")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "bot.pem")
    settings = {"tls": True, "ca_file": inspircd.ca_file, "cert_file": "bot.pem"}
    section = irc_section(inspircd.tls_port, {HALL: "saga"}, **settings)
    assert "showing cert_file" in make_relay(irc=[section]).check().stdout
    insistent = section | {"sasl_user": "talemill"}
    assert "Add cert_file's fingerprint" in make_relay(irc=[insistent]).check().stdout

    inspircd.register("talemill", "s3cret-word", certificate.cert_chain_pems[0].bytes().decode())
    assert "logged in as talemill" in make_relay(irc=[insistent]).check().stdout
    alice = connect(inspircd.port, "alice", HALL)
    make_relay(irc=[section]).start()
    alice.await_bot(HALL).send("WHOIS talemill")
    assert "logged in as" in alice.expect(" 330 ")


def test_without_sasl_services_know_it_by_its_certificate(inspircd, connect, make_relay, tmp_path):
    """As on OFTC."""
    certificate = trustme.CA().issue_cert("talemill.test")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "bot.pem")
    inspircd.register("talemill", "s3cret-word", certificate.cert_chain_pems[0].bytes().decode())
    inspircd.stop_offering_sasl()
    alice = connect(inspircd.port, "alice", HALL)
    settings = {"tls": True, "ca_file": inspircd.ca_file, "cert_file": "bot.pem"}
    make_relay(irc=[irc_section(inspircd.tls_port, {HALL: "saga"}, **settings)]).start()
    alice.await_bot(HALL)

    def is_logged_in():
        alice.send("WHOIS talemill")
        alice.expect(" 318 ")
        return any(" 330 " in line for line in alice.lines)

    wait_for(is_logged_in, "NickServ to know the certificate")


def test_a_ca_from_a_plain_openssl_req_is_trusted(tmp_path, monkeypatch):
    def openssl(words):
        command = [program("openssl", "openssl"), *words.split()]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    def as_in_python_3_13(make=ssl.create_default_context, **options):
        context = make(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    new_key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    openssl(f"req -x509 {new_key} -subj /CN=home -keyout ca.key -out ca.pem")
    openssl(f"req {new_key} -subj /CN=irc.test -keyout irc.key -out irc.csr")
    openssl("x509 -req -in irc.csr -CA ca.pem -CAkey ca.key -out irc.pem")
    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(tmp_path / "irc.pem", tmp_path / "irc.key")

    def shake_hands(context):
        up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
        near = context.wrap_bio(down, up, server_hostname="irc.test")
        for end in (near, server.wrap_bio(up, down, server_side=True)):
            with pytest.raises(ssl.SSLWantReadError):
                end.do_handshake()
        near.do_handshake()
        return near.getpeercert()["subject"]

    with pytest.raises(ssl.SSLCertVerificationError):
        shake_hands(ssl.create_default_context(cafile=tmp_path / "ca.pem"))
    assert shake_hands(client_context(str(tmp_path / "ca.pem"))) == ((("commonName", "irc.test"),),)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_after_downtime_it_says_once_when_it_was_away(relay, alice, number):
    alice.settle(HALL)
    record = relay.data_dir / "relay" / "irc" / "home.json"
    wait_for(record.exists, "the daemon to note that it is there")
    relay.stop(number)
    alice.expect(":talemill.* QUIT")
    assert HALL in record.read_text()
    record.write_text(re.sub(r"\d+", "1700000000", record.read_text()))
    relay.start()
    notice = alice.hear(HALL, "I was away")
    assert re.match(r"I was away from 14 Nov 22:13 to .* UTC \(\d+ weeks.*repost", notice)
    alice.settle(HALL)
    assert sum("I was away" in line for line in alice.heard(HALL)) == 1
    relay.stop()
    relay.start()
    assert "weeks" not in alice.hear(HALL, "I was away")


def test_a_secret_overtakes_its_own_askers_long_reply(ngircd, alice, serve):
    relay = serve(ngircd.port, alice, send_interval=0.5)
    relay.terminal("saga", *(f"note: line {number}." for number in range(30)))
    alice.say(HALL, "!log 19")
    alice.hear("alice")
    alice.say(HALL, "!secret roll d6")
    alice.hear("alice", "Secret #31")
    assert "line 29" not in " ".join(alice.heard("alice"))
    alice.hear("alice", "line 29")
