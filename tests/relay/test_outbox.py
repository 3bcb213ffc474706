"""The IRC outbox, on a clock that only the test moves."""

import asyncio
from dataclasses import dataclass, field

import pytest

from talemill_relay.irc import outbox as outbox_module
from talemill_relay.irc import pacing
from talemill_relay.irc.outbox import IrcOutbox
from talemill_relay.irc.refusals import MessageRefusal


@dataclass(eq=False)
class Reader:
    nick: str
    told: list = field(default_factory=list)

    def target(self):
        return self.nick

    def delayed(self):
        self.told.append("delayed")

    def refused(self, refusal):
        self.told.append(refusal.numeric)


class Server:
    def __init__(self):
        self.now, self.lines, self.unread = 0.0, [], []
        self.outbox = IrcOutbox(1.0, "dropped")

    def connect(self):
        self.unread = []
        self.outbox.connect(self.unread.append)

    def wait(self, seconds, *, reading=True):
        for _ in range(round(seconds * 4)):
            self.now += 0.25
            self.outbox.pump()
            while reading and self.unread:
                self.lines.append(line := self.unread.pop(0))
                if line == pacing.PING:
                    self.outbox.ponged()

    def said(self):
        return [line.partition(" :")[2] for line in self.lines if line.startswith("PRIVMSG")]


@pytest.fixture
def server(monkeypatch):
    server, loop = Server(), asyncio.new_event_loop()
    for module in (outbox_module, pacing):
        monkeypatch.setattr(module, "monotonic", lambda: server.now)
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: loop)
    server.connect()
    yield server
    loop.close()


@pytest.mark.parametrize("length", [1, 40, 150, 290, 400])
def test_a_server_never_has_1024_bytes_waiting(server, length):
    server.outbox.put("bob", Reader("bob"), ["é" * (length // 2) + "."] * 200, urgent=200)
    for number in range(100):
        server.outbox.command(f"WHO #channel{number} %na")
        server.wait(2, reading=False)
    assert 0 < sum(len(line.encode()) + 2 for line in server.unread) < 1_024
    server.wait(600)
    assert len(server.said()) == 200


@pytest.mark.parametrize("length", [30, 380])
@pytest.mark.parametrize("quarters", range(20, 44))
def test_a_secret_is_out_within_two_seconds_of_pacing(server, length, quarters):
    for nick in ("alice", "bob", "carol"):
        server.outbox.put(nick, Reader(nick), ["x" * length] * 20, urgent=0)
    server.wait(quarters / 4)
    server.outbox.put("hall", Reader("#hall"), ["secret"], urgent=1)
    server.outbox.put("bob's move", Reader("bob"), ["secret"] * 2, urgent=2)
    server.wait(1.25)
    assert server.said().count("secret") == 3


def test_a_line_is_sent_on_three_links_at_most(server):
    server.outbox.put("bob", Reader("bob"), ["one", "two"], urgent=2)
    for _ in range(6):
        server.wait(5, reading=False)
        server.lines += server.unread
        server.outbox.disconnect()
        server.connect()
    assert server.said() == ["one", "two"] * 3 + ["dropped"]


def test_a_limit_that_never_passes_is_owned_up_to(server):
    bob = Reader("bob")
    server.outbox.put("bob", bob, ["one", "two"], urgent=2)
    for _ in range(30):
        server.wait(30)
        server.outbox.refused(MessageRefusal("707", "Bob"), str.lower)
        server.wait(31)
    assert bob.told == ["delayed", "707"]
    assert not server.outbox.is_busy
