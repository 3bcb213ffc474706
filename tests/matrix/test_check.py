"""`talemill-relay check`, and the extra."""

import subprocess
import sys

from tests.matrix.support import account_folder, await_nothing_owed
from tests.servers.process import free_port
from tests.servers.relay import irc_section


def test_it_reports_on_each_room_and_joins_none(make_relay, section, alice, bot):
    public, private = alice.create_room(public=True), alice.create_room()
    invited = alice.create_room(invite=[bot])
    rooms = dict.fromkeys((public, invited, private, "#nowhere:localhost"), "saga")
    relay = make_relay(matrix=section(rooms))
    done = relay.check()
    lines = [line for line in done.stdout.splitlines() if " matrix: " in line]
    assert [line[:4].strip() for line in lines] == ["ok"] * 4 + ["FAIL"] * 2
    assert f"Invite {bot}" in lines[4]
    assert (done.returncode, done.stderr) == (1, "")
    assert bot not in alice.members(public)
    assert [path.name for path in relay.data_dir.rglob("*.*") if path.is_file()] == [
        "spare-login.json"
    ]


def test_it_is_safe_beside_a_running_daemon(serve, alice, bot):
    relay, room = serve(encrypted=True)
    await_nothing_owed(relay)
    devices = alice.keys.devices(bot)
    done = relay.check()
    assert done.returncode == 0
    assert "is cross-signed" in done.stdout
    assert "is joined and encrypted, and plays saga" in done.stdout
    assert "#1" in alice.play(room, "!roll d6")
    assert len(alice.heard(room)) == 2
    assert alice.keys.devices(bot) == devices
    assert relay.log.count("connected as") == 1
    assert account_folder(relay).name == bot[1:].replace(":", "@")


def test_it_names_a_wrong_password_or_a_dead_homeserver(make_relay, section):
    relay = make_relay(matrix=section())
    relay.config.with_name("matrix.secret").write_text("swordfish")
    assert "FAIL matrix: can't log in" in relay.check().stdout
    relay.configure(matrix=section(url=f"http://127.0.0.1:{free_port()}"))
    assert "FAIL matrix: can't reach" in relay.check().stdout


def test_an_irc_only_relay_never_imports_nio(make_relay, ngircd, connect):
    carol = connect(ngircd.port, "carol", "#hall")
    section = irc_section(ngircd.port, {"#hall": "saga"})
    relay = make_relay(irc=[section], environment={"PYTHONPROFILEIMPORTTIME": "1"}).start()
    carol.await_bot("#hall").play("#hall", "!roll d6")
    imported = {line.split("|")[-1].strip().split(".")[0] for line in relay.log.splitlines()}
    assert "irc" in imported
    assert not imported & {"nio", "vodozemac", "aiohttp"}


def test_a_matrix_section_without_the_extra_says_how_to_install_it(make_relay, tmp_path):
    (tmp_path / "matrix.secret").write_text("swordfish")
    section = {"homeserver": "http://127.0.0.1:9", "user": "@bot:localhost"}
    relay = make_relay(matrix=section | {"password_file": "matrix.secret"})
    without_nio = "import sys, runpy; sys.modules['nio'] = None; runpy.run_module('talemill_relay')"
    for action, status in (("run", 78), ("check", 1)):
        command = [sys.executable, "-c", without_nio, *relay.command[3:], action]
        done = subprocess.run(command, capture_output=True, text=True, timeout=30, check=False)
        assert done.returncode == status
        assert 'install ".[matrix]"' in done.stderr
