import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.servers.irc import Client, Inspircd, Ngircd, Znc
from tests.servers.relay import Relay

SERVERS = {"ngircd", "inspircd", "znc", "synapse", "own_synapse", "homeservers"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _serve(kind, *arguments):
    # Not pytest's own folder, which only its owner may enter: the servers give up root.
    folder = Path(tempfile.mkdtemp(prefix="talemill-"))
    server = kind(folder, *arguments)
    try:
        yield server.start()
    finally:
        server.kill()
        shutil.rmtree(folder)


@pytest.fixture
def ngircd():
    yield from _serve(Ngircd)


@pytest.fixture
def inspircd():
    yield from _serve(Inspircd)


@pytest.fixture
def znc(inspircd):
    yield from _serve(Znc, inspircd.port)


@pytest.fixture
def connect():
    """Makes people at IRC clients."""
    clients = []

    def make(port, nick, channel=None, account=None):
        clients.append(Client(port, nick, account))
        return clients[-1].join(channel) if channel else clients[-1]

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def make_relay(tmp_path):
    """Makes the real daemon, not yet started. A traceback in its log fails the test."""
    relays = []

    def make(**settings):
        relays.append(Relay(tmp_path, **settings))
        return relays[-1]

    yield make
    for relay in relays:
        if relay.popen:
            relay.kill()
            assert "Traceback" not in relay.log, relay.log


def pytest_collection_modifyitems(items):
    for item in items:
        if SERVERS & set(item.fixturenames):
            item.add_marker(pytest.mark.server)
