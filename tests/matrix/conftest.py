import pytest

from tests.matrix.proxy import HttpProxy
from tests.servers.matrix import Synapse, matrix_section


@pytest.fixture(scope="session")
def synapse(tmp_path_factory):
    server = Synapse(tmp_path_factory.mktemp("synapse"))
    try:
        yield server.start()
    finally:
        server.kill()


@pytest.fixture
def proxy(synapse):
    proxy = HttpProxy(synapse.port)
    yield proxy
    proxy.close()


@pytest.fixture
def bot(synapse):
    return synapse.register("talemill")


@pytest.fixture
def alice(synapse, bot):
    """She makes the rooms, and is in `invite_from`."""
    return synapse.person("alice", bot)


@pytest.fixture
def bob(synapse, bot):
    return synapse.person("bob", bot)


@pytest.fixture
def section(synapse, bot, alice, tmp_path):
    def make(rooms=None, url=synapse.url, **settings):
        settings = {"invite_from": [alice.id], "rooms": rooms or {}} | settings
        return matrix_section(url, bot, tmp_path, **settings)

    return make


@pytest.fixture
def serve(make_relay, section, alice, bot):
    """Starts the daemon with a room of alice's that plays `saga`, and waits for its greeting."""

    def start(*guests, encrypted=False, commands_per_minute=0, irc=(), **settings):
        invited = [bot, *(guest.id for guest in guests)]
        room = alice.create_room(encrypted=encrypted, invite=invited, name="Ravenhall")
        for guest in guests:
            guest.join(room)
        matrix = section({room: "saga"}, **settings)
        relay = make_relay(matrix=matrix, irc=list(irc), commands_per_minute=commands_per_minute)
        relay.start()
        alice.await_bot(room)
        return relay, room

    return start


@pytest.fixture(params=[False, True], ids=["plain", "encrypted"])
def encrypted(request):
    return request.param
