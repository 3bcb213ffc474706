import json
import os
import subprocess
import sys

import pexpect
import pyte
import pytest

from tests.servers.process import wait_for


class Program:
    """The real `talemill`, on a data folder of its own."""

    def __init__(self, folder):
        self.folder, self.data = folder, folder / "data"
        self.command = [sys.executable, "-m", "talemill_repl"]
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "VISUAL", "EDITOR")
        }
        self.environment = inherited | {"TALEMILL_DATA_DIR": str(self.data), "TERM": "xterm"}

    def run(self, *arguments, piped=""):
        return subprocess.run(
            [*self.command, *arguments],
            input=piped.encode() if isinstance(piped, str) else piped,
            capture_output=True,
            cwd=self.folder,
            env=self.environment,
        )

    def json(self, *lines, flags=()):
        done = self.run("--json", *flags, piped="\n".join(lines))
        assert done.stderr == b""
        return [json.loads(line) for line in done.stdout.splitlines()]

    def ok(self, *lines, flags=()):
        """The last reply, after checking that none was a refusal."""
        replies = self.json(*lines, flags=flags)
        assert [reply["text"] for reply in replies if not reply["ok"]] == []
        return replies[-1]

    def refusal(self, line):
        (reply,) = self.json(line)
        assert not reply["ok"]
        return reply["text"]


class Screen:
    """The prompt in a pseudo-terminal, seen through a terminal emulator."""

    def __init__(self, program, columns, environment):
        self.raw = ""
        self.screen = pyte.Screen(columns, 24)
        self._stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            program.command[0],
            program.command[1:],
            env=program.environment | environment,
            dimensions=(24, columns),
            encoding="utf-8",
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send  # it is asked where the cursor is

    @property
    def text(self):
        try:
            while True:
                chunk = self.child.read_nonblocking(65_536, 0)
                self.raw += chunk
                self._stream.feed(chunk)
        except (pexpect.TIMEOUT, pexpect.EOF):
            return "\n".join(row.rstrip() for row in self.screen.display)

    @property
    def current_row(self):
        return self.text.split("\n")[self.screen.cursor.y]

    def see(self, words):
        wait_for(lambda: words in self.text, lambda: f"{words!r} on\n{self.text}")

    def prompted(self, row="game>"):
        """The toolbar shows that the prompt has the keyboard."""
        wait_for(
            lambda: self.current_row == row and "chaos" in self.text.split("\n")[-1],
            lambda: f"{row!r} on\n{self.text}",
        )

    def type(self, keys):
        self.child.send(keys)

    def play(self, line, expected):
        self.type(line + "\r")
        self.see(expected)
        self.prompted()

    def exit_status(self):
        wait_for(lambda: self.text and not self.child.isalive(), "the program to end")
        return self.child.exitstatus


@pytest.fixture
def talemill(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def open_prompt(talemill):
    screens = []

    def start(columns=80, **environment):
        screens.append(Screen(talemill, columns, environment))
        screens[-1].prompted()
        return screens[-1]

    yield start
    for screen in screens:
        screen.child.close(force=True)
        assert "Traceback" not in screen.raw
