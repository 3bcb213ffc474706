"""Configuring the daemon, and running it under systemd."""

import os
import re
import signal
import socket
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from talemill_relay import config_file
from talemill_relay.main import main
from tests.relay.conftest import HALL
from tests.servers.process import program
from tests.servers.relay import irc_section

UNITS = Path(__file__).parents[2] / "systemd"
SECTION = (
    '[[irc]]\nname = "home"\nhost = "irc.example.org"\nnick = "tm"\nchannels = { "#café" = "a" }\n'
)
MATRIX = (
    '[matrix]\nhomeserver = "https://example.org"\nuser = "@t:example.org"\npassword_file = "pw"\n'
)


@pytest.fixture
def load(tmp_path):
    (tmp_path / "pw").write_text("word\n")

    def from_text(text):
        (tmp_path / "relay.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return config_file.load(tmp_path / "relay.toml")

    return from_text


def test_init_writes_a_config_that_loads_and_never_overwrites(tmp_path, capsys):
    flags = ["--config", str(tmp_path / "new" / "relay.toml"), "init"]
    assert (main(flags), main(flags)) == (0, 1)
    assert "exists already" in capsys.readouterr().err
    (network,) = config_file.load(tmp_path / "new" / "relay.toml").irc
    assert (network.tls, network.port, network.send_interval) == (True, 6697, 1.0)


@pytest.mark.parametrize(
    "resaved",
    [
        SECTION.encode("utf-8-sig"),
        SECTION.replace("\n", "\r\n\r\n"),
        SECTION.replace("\n", "\r").replace(" = ", "\xa0=\xa0"),
        SECTION + 'port = "6697"\ntls = "true"',
        SECTION.replace("[[irc]]", "[IRC]").replace("host", "Host"),
    ],
)
def test_a_config_as_people_save_it(load, resaved):
    assert load(resaved) == load(SECTION)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "names no network"),
        (SECTION.encode("utf-16"), "not in UTF-8"),
        (SECTION.encode("cp1252"), "not in UTF-8"),
        (SECTION.replace("nick =", "nik ="), r"irc\[1\].nik .* Did you mean nick"),
        (SECTION.replace('nick = "tm"\n', ""), "nick is missing"),
        (SECTION.replace('"tm"', "“tm”"), "line 4.*straight quotes"),
        (SECTION.replace(".org", ".org:6697"), "host must be .* port"),
        (SECTION.replace("#café", "café"), 'channels must be like { "#'),
        (SECTION.replace('"a"', '"../a"'), "channels, for #café"),
        (SECTION + 'port = "tls"', "port must be a number"),
        (SECTION + 'prefix = "."', "top of the file"),
        (SECTION + 'sasl_password = "x"', "file of its own"),
        (SECTION + 'sasl_user = "x"', "go together"),
        (
            SECTION + 'sasl_user = "x"\nsasl_password_file = "gone"',
            "sasl_password_file: can't read",
        ),
        (SECTION + 'sasl_user = "x"\nsasl_password_file = "pw"\ntls = false', "tls = true"),
        (SECTION + 'server_password_file = "pw"\ntls = false', "tls = true"),
        (SECTION + 'ca_file = "pw"', "ca_file: .* certificate"),
        (SECTION + 'ca_file = "~nobody-at-all/ca.pem"', "ca_file: .* certificate"),
        (SECTION + 'cert_file = "pw"', "cert_file: .* with its key"),
        (MATRIX.replace("https://example.org", "example.org/matrix"), "homeserver must be"),
        (SECTION * 2, "same name"),
        (MATRIX.replace("https", "http"), "Start it with https"),
        (MATRIX.replace("@t:example.org", "t"), "matrix.user must be"),
    ],
)
def test_a_mistake_names_its_key_and_cure(load, text, words):
    with pytest.raises(config_file.ConfigError, match=words):
        load(text)


def test_a_systemd_credential_stands_in_for_its_file(load, tmp_path, monkeypatch):
    (credentials := tmp_path / "credentials").mkdir()
    (credentials / "pw").write_text("from systemd")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(credentials))
    assert config_file.read_secret(load(MATRIX).matrix.password_file) == "from systemd"


def test_a_file_that_systemd_has_not_passed_in_calls_for_a_restart(load, tmp_path, monkeypatch):
    (credentials := tmp_path / "credentials").mkdir()
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(credentials))
    monkeypatch.setattr(os, "access", lambda path, mode: mode == os.F_OK)  # it is for root alone
    with pytest.raises(config_file.ConfigError, match=r"Add LoadCredential=pw:/.*restart"):
        load(MATRIX)
    (credentials / "pw").write_text("\n")
    with pytest.raises(config_file.ConfigError, match="Restart the service"):
        load(MATRIX)


def test_it_tells_its_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"talemill-relay {version('talemill')}\n"


def directive(unit, name):
    return re.search(f"^{name}=(.*)", (UNITS / unit).read_text(), re.M)[1]


@pytest.mark.parametrize("unit", ["talemill-relay.service", "user/talemill-relay.service"])
def test_the_unit_hears_of_a_mistake_in_the_config(unit, ngircd, relay, alice):
    def run(name):
        words = directive(unit, name).replace("${STATE_DIRECTORY}", str(relay.data_dir)).split()
        words = [word.replace("/etc/talemill/relay.toml", str(relay.config)) for word in words]
        flags = relay.command if unit.startswith("user") else relay.command[:3]
        return subprocess.run([*flags, *words[1:]], capture_output=True, text=True, timeout=60)

    assert run("ExecReload").returncode == 0
    relay.configure(irc=[irc_section(ngircd.port, {HALL: "saga"}, nik="x")])
    refused = run("ExecReload")
    assert (refused.returncode, "Did you mean nick" in refused.stderr) == (1, True)
    assert "#1" in alice.play(HALL, "!roll d6")
    relay.kill()
    assert "No relay is running" in run("ExecReload").stderr
    assert run("ExecStart").returncode == int(directive(unit, "RestartPreventExitStatus"))


def test_the_documented_check_looks_where_the_service_keeps_its_data():
    manual = (UNITS.parent / "docs" / "relay.md").read_text()
    checks = re.findall(r"^/opt/talemill/bin/talemill-relay .*check$", manual, re.M)
    folder = directive("talemill-relay.service", "StateDirectory")
    assert checks
    assert all(f"--data-dir /var/lib/{folder} " in check for check in checks)


def test_systemd_hears_of_readiness_health_and_a_clean_stop(ngircd, alice, make_relay, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        name = f"talemill-test-{os.getpid()}"
        systemd.bind(f"\0{name}")
        systemd.settimeout(30)
        environment = {
            "NOTIFY_SOCKET": f"@{name}",
            "WATCHDOG_USEC": "900000",
            "JOURNAL_STREAM": "1:1",
        }
        section = irc_section(ngircd.port, {HALL: "saga"})
        relay = make_relay(environment=environment, irc=[section]).start()
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        alice.await_bot(HALL)
        assert relay.stop() == 0
        assert (
            next(one for one in iter(lambda: systemd.recv(99), None) if b"WATCH" not in one)
            == b"STOPPING=1"
        )
    assert "closing" in alice.expect(":talemill.* QUIT")
    assert all(line.startswith("<6>") for line in relay.log.splitlines())


def test_sighup_reloads_the_channels_and_survives_a_bad_config(ngircd, relay, alice):
    relay.config.write_text("nonsense")
    relay.send_signal(signal.SIGHUP)
    relay.await_log("not reloaded")
    assert "#1" in alice.play(HALL, "!roll d6")
    relay.configure(prefix=".", irc=[irc_section(ngircd.port, {"#inn": "other"})])
    alice.join("#inn")
    relay.send_signal(signal.SIGHUP)
    alice.expect(f":talemill.* PART {HALL}")
    assert "#1" in alice.await_bot("#inn").play("#inn", ".roll d6")
    assert relay.log.count("connected as") == 1


@pytest.mark.parametrize("unit", ["talemill-relay.service", "user/talemill-relay.service"])
def test_systemd_accepts_the_unit(unit, tmp_path):
    copy = tmp_path / "talemill-relay.service"
    copy.write_text(
        re.sub(r"(ExecStart|ExecReload)=\S+", rf"\1={sys.executable}", (UNITS / unit).read_text())
    )
    verify = [program("systemd-analyze", "systemd"), "verify", "--recursive-errors=no", copy]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_system_unit_is_exposed_at_most_one_and_a_half():
    score = [program("systemd-analyze", "systemd"), "security", "--offline=true", "--threshold=15"]
    assert (
        subprocess.run([*score, UNITS / "talemill-relay.service"], capture_output=True).returncode
        == 0
    )


def test_the_user_unit_has_nothing_that_stops_it_or_parts_it_from_the_terminal():
    directives = set(
        re.findall(r"^(\w+)=", (UNITS / "user/talemill-relay.service").read_text(), re.M)
    )
    unfit = {"CapabilityBoundingSet", "PrivateDevices", "ProtectClock", "ProtectKernelLogs"}
    assert not directives & (unfit | {"ProtectKernelModules", "DynamicUser", "StateDirectory"})
