from contextlib import closing

import pytest

from tests.servers.process import Proxy
from tests.servers.relay import irc_section

HALL = "#hall"


@pytest.fixture
def serve(make_relay):
    """Starts the daemon for #hall, and returns once `first`, who is there already, sees it."""

    def start(port, first, channels=None, commands_per_minute=0, **settings):
        section = irc_section(port, channels or {HALL: "saga"}, **settings)
        relay = make_relay(irc=[section], commands_per_minute=commands_per_minute).start()
        first.await_bot(HALL)
        return relay

    return start


@pytest.fixture
def alice(ngircd, connect):
    """The channel's operator, as she came first."""
    return connect(ngircd.port, "alice", HALL)


@pytest.fixture
def relay(ngircd, alice, serve):
    return serve(ngircd.port, alice)


@pytest.fixture
def bob(ngircd, relay, connect):
    return connect(ngircd.port, "bob", HALL)


@pytest.fixture
def proxy(ngircd):
    with closing(Proxy(ngircd.port)) as proxy:
        yield proxy
