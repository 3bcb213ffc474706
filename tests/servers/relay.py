"""The real daemon, and a terminal on the same data folder."""

import json
import os
import subprocess
import sys

from tests.servers.process import Process, wait_for


def toml(value):
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{json.dumps(key)} = {toml(one)}" for key, one in value.items()) + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value if isinstance(value, int | float) else str(value), ensure_ascii=False)


def irc_section(port, channels, **settings):
    defaults = {"name": "home", "host": "127.0.0.1", "nick": "talemill", "tls": False}
    return defaults | {"port": port, "channels": channels, "send_interval": 0} | settings


class Relay(Process):
    def __init__(self, folder, environment=None, **settings):
        self.data_dir, self.config = folder / "data", folder / "relay.toml"
        self.configure(**settings)
        command = [sys.executable, "-m", "talemill_relay", "--config", self.config]
        command += ["--data-dir", self.data_dir]
        super().__init__(command, folder / "relay.log", env=os.environ | (environment or {}))

    def configure(self, **settings):
        settings = {"commands_per_minute": 0} | settings
        lines = (f"{key} = {toml(value)}\n" for key, value in settings.items())
        self.config.write_text("".join(lines))

    def check(self):
        return subprocess.run([*self.command, "check"], capture_output=True, text=True, check=False)

    def await_log(self, text, count=1):
        wait_for(lambda: self.log.count(text) >= count, lambda: f"{text!r} in {self.log}")

    def terminal(self, campaign, *lines):
        """The JSON replies to lines played in the terminal."""
        command = [sys.executable, "-m", "talemill_repl", "--data-dir", self.data_dir, "--json"]
        done = subprocess.run(
            [*command, "-c", campaign], input="\n".join(lines), capture_output=True, text=True
        )
        return [json.loads(line) for line in done.stdout.splitlines()]

    def entries(self, campaign):
        return self.terminal(campaign, "log all")[0]["entries"]
