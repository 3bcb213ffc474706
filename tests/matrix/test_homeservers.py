"""Homeservers other than one plain Synapse: federation, other makes, discovery and logins."""

import json
import os
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme

from tests.matrix import models
from tests.matrix.support import account_folder, answers, await_nothing_owed, login, settle
from tests.servers.matrix import Person, Synapse, federated, matrix_section
from tests.servers.process import free_port, wait_for


@pytest.fixture(scope="module")
def homeservers(tmp_path_factory):
    servers = federated(tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("far"))
    try:
        yield [server.start() for server in servers]
    finally:
        for server in servers:
            server.kill()


@pytest.fixture
def own_synapse(tmp_path):
    """With the limit on logins that a homeserver has by default."""
    (tmp_path / "synapse").mkdir()
    server = Synapse(tmp_path / "synapse", rc_login=None)
    try:
        yield server.start()
    finally:
        server.kill()


def test_a_whole_game_with_a_player_on_another_homeserver(homeservers, make_relay, tmp_path):
    home, far = homeservers
    bot = home.register("talemill")
    alice, dana = home.person("alice", bot), far.person("dana", bot)
    room = dana.create_room(public=True, encrypted=True, room_version="12")
    assert ":" not in room
    relay = make_relay(matrix=matrix_section(home.url, bot, tmp_path, rooms={room: "saga"}))
    assert "?via=SERVER" in relay.check().stdout
    relay.start().await_log("?via=SERVER")
    relay.stop()

    rooms = {f"{room}?via={far.name}": "saga"}
    relay.configure(matrix=matrix_section(home.url, bot, tmp_path, rooms=rooms))
    assert "is open, and will be joined" in relay.check().stdout
    relay.start()
    dana.await_bot(room)
    alice.join(room)
    wait_for(lambda: alice.id in dana.members(room), "alice's join to reach dana")
    assert "die d6" in dana.play(room, "!rules die d6")
    assert "#2" in alice.play(room, "!thread add Find Eohric")
    assert "A secret roll was made" in dana.play(room, "!secret ask: is the priest lying?")
    wait_for(lambda: dana.sync(wait=200) or dana.invitations, "the bot's invitation")
    relay.stop()  # the secret waits on disk until she accepts
    relay.start()
    direct = dana.accept_direct()
    assert "priest" in dana.hear(direct, "Secret #3").body
    assert "Secret #4" in dana.play(direct, "secret roll d20")
    alice.hear(room, "#4")
    assert not any("priest" in event.body for event in alice.heard(room))

    relay.stop()
    missed = dana.say(room, "!reveal 3")
    relay.start()
    assert "priest" in alice.hear(room, answering=missed).body
    dana.play(room, "!catchup")
    dana.hear(direct, "missed|Since")
    assert len(answers(dana, room, missed)) == 1


def test_a_far_player_who_declines_the_chat_is_told(homeservers, make_relay, tmp_path):
    home, far = homeservers
    bot = home.register("talemill")
    dana = far.person("dana", bot)
    make_relay(matrix=matrix_section(home.url, bot, tmp_path, invite_from=[dana.id])).start()
    room = dana.create_room(invite=[bot])
    dana.await_bot(room).play(room, "!secret roll d6")
    (direct,) = wait_for(lambda: dana.sync(wait=200) or dana.invitations, "the bot's invitation")
    inviter = Person(home, bot, encrypts=False)  # her server hears of it before the bot's stores it
    wait_for(lambda: dana.id in inviter.members(direct), "the invitation to be stored")
    dana.leave(direct)
    dana.hear(room, "you declined my invitation")


def test_a_version_12_room_is_found_through_an_inviters_server(homeservers, make_relay, tmp_path):
    home, far = homeservers
    bot = home.register("talemill")
    dana = far.person("dana", bot)
    room = dana.create_room(public=True, room_version="12")
    section = matrix_section(home.url, bot, tmp_path, rooms={room: "saga"}, invite_from=[dana.id])
    make_relay(matrix=section).start()
    assert "#1" in dana.await_bot(room).play(room, "!roll d6")
    private = dana.create_room(room_version="12", invite=[bot])
    assert "#1" in dana.await_bot(private).play(private, "!roll d6")


@pytest.mark.parametrize("model", [models.continuwuity, models.dendrite])
@pytest.mark.parametrize("count", [1, 53])
def test_no_command_is_lost_at_the_edge_of_a_page(serve, alice, proxy, model, count):
    proxy.rewrite = model
    relay, room = serve(url=proxy.url)
    settle(alice, room)
    await_nothing_owed(relay)
    relay.stop()
    relay.start()
    settle(alice, room)
    await_nothing_owed(relay)
    relay.stop()
    commands = [alice.say(room, "!roll d6") for _ in range(count)]
    relay.start()
    alice.hear(room, answering=commands[-1])
    settle(alice, room)
    assert [event.answers for event in alice.heard(room)[3:-1]] == commands


def test_a_direct_chat_is_begun_by_invite(serve, bob, proxy):
    _, room = serve(bob, url=proxy.url)
    bob.play(room, "!secret roll d6")
    bob.hear(bob.accept_direct(), "Secret #1")
    assert (len(proxy.seen("POST .*/invite")), proxy.seen("PUT .*/m.room.member")) == (1, [])


@pytest.mark.parametrize(
    ("limit", "keys"),
    [({}, 1), ({"rotation_period_msgs": 2}, 3), ({"rotation_period_ms": 1}, 6)],
    ids=["default", "messages", "time"],
)
def test_the_rooms_key_is_changed_as_often_as_it_asks(make_relay, section, alice, bot, limit, keys):
    room = alice.create_room(invite=[bot])
    alice.set_state(room, "m.room.encryption", {"algorithm": "m.megolm.v1.aes-sha2"} | limit)
    make_relay(matrix=section({room: "saga"})).start()
    alice.await_bot(room)
    for _ in range(5):
        alice.play(room, "!roll d6")
    assert len({event["content"]["session_id"] for event in alice.heard(room)}) == keys


def test_an_images_caption_is_recorded_and_its_file_name_is_not(serve, alice, encrypted):
    relay, room = serve(encrypted=encrypted)
    image = {"msgtype": "m.image", "url": "mxc://localhost/x"}
    alice.play(room, "!record on")
    alice.say(room, "map.png", **image)
    alice.say(room, "map.png", filename="map.png", **image)
    alice.say(room, "The map that Wren found.", filename="map.png", **image)
    settle(alice, room)
    assert [entry["text"] for entry in relay.entries("saga")[1:]] == ["The map that Wren found."]


def test_checks_leave_logins_for_the_relay(own_synapse, make_relay, tmp_path):
    bot = own_synapse.register("talemill")
    alice = own_synapse.person("alice", bot)
    room = alice.create_room(encrypted=True, invite=[bot])
    relay = make_relay(matrix=matrix_section(own_synapse.url, bot, tmp_path, rooms={room: "saga"}))
    assert [relay.check().returncode for _ in range(6)] == [0] * 6
    relay.start()
    assert "#1" in alice.await_bot(room).play(room, "!roll d6")
    assert relay.check().returncode == 0
    assert not (account_folder(relay) / "spare-login.json").exists()
    assert own_synapse.log.count("POST /_matrix/client/v3/login") == 2  # alice's, and one more

    for _ in range(3):
        own_synapse.person("stranger")
    relay.config.with_name("matrix.secret").touch()
    assert "too many logins" in relay.check().stdout
    relay.stop()
    (account_folder(relay) / "device" / "login.json").unlink()
    relay.start().await_log("too many logins")


def test_check_tries_a_password_that_has_changed(serve):
    relay, _ = serve()
    relay.config.with_name("matrix.secret").write_text("swordfish")
    assert "FAIL matrix: can't log in" in relay.check().stdout


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_check_leaves_nothing_in_another_users_folder(make_relay, section):
    relay = make_relay(matrix=section())
    relay.data_dir.mkdir()
    os.chown(relay.data_dir, 65_534, 65_534)
    assert relay.check().returncode == 0
    assert list(relay.data_dir.iterdir()) == []


def test_mas_without_passwords_is_explained(make_relay, section, proxy):
    proxy.add("POST .*/login", 400, {"errcode": "M_UNRECOGNIZED", "error": "Invalid login type"})
    assert "single sign-on" in make_relay(matrix=section(url=proxy.url)).check().stdout


def test_a_login_that_ignores_the_device_id_makes_a_new_device(serve, alice, proxy):
    proxy.rewrite = models.mas
    relay, room = serve(url=proxy.url, encrypted=True)
    relay.stop()
    expired = login(relay) | {"token": ""}
    (account_folder(relay) / "device" / "login.json").write_text(json.dumps(expired))
    relay.start().await_log("connected as", 2)
    assert login(relay)["device_id"] != expired["device_id"]
    assert "#1" in alice.play(room, "!roll d6")


class WebSite(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.pages.get(self.path, (404, {}, ""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with HTTPServer(("127.0.0.1", free_port()), WebSite) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.name, server.pages = f"127.0.0.1:{server.server_port}", {}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


WELL_KNOWN = "/.well-known/matrix/client"


def naming(address):
    return 200, {}, json.dumps({"m.homeserver": {"base_url": address}})


def test_a_server_name_is_followed_through_well_known(site, synapse, serve, alice):
    site.pages[WELL_KNOWN] = 301, {"Location": "/moved"}, ""
    site.pages["/moved"] = naming(f"{synapse.url}/")
    relay, room = serve(url=site.name)
    assert "#1" in alice.play(room, "!roll d6")
    assert f"logged in to {synapse.url} as" in relay.check().stdout


def test_a_well_known_that_is_no_use_is_explained(site, proxy, make_relay, section):
    relay = make_relay(matrix=section(url=site.name))
    assert f"https://{site.name} answered" in relay.check().stdout  # with none, it is asked itself
    for page, words in [
        ((200, {}, "<h1>Welcome</h1>"), "named no homeserver"),
        (naming(7), "named no homeserver"),
        (naming(proxy.url.replace("http", "ftp")), "without HTTPS"),
        ((302, {"Location": f"{proxy.url}/_matrix/client/versions"}, ""), "away from HTTPS"),
    ]:
        site.pages[WELL_KNOWN] = page
        assert words in relay.check().stdout
    assert proxy.seen("login") == []
