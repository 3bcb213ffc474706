"""From a key of the config's `rooms` to a room's id, and servers through which to join it."""

from urllib.parse import parse_qs

from talemill_relay.config import MatrixConfig
from talemill_relay.matrix.api import Homeserver
from talemill_relay.matrix.state import server_of

_MOST_SERVERS = 5


async def resolve(server: Homeserver, config: MatrixConfig, setting: str) -> tuple[str, list[str]]:
    """From room version 12 an id names no server, so the inviters' are tried as well."""
    if setting.startswith("!"):
        room_id, _, query = setting.partition("?")
        servers = [*parse_qs(query).get("via", ()), server_of(room_id)]
        servers += map(server_of, config.invite_from)
    else:
        answer = await server.get("directory", "room", setting)
        room_id, servers = answer["room_id"], answer.get("servers", [])
    return room_id, list(dict.fromkeys(filter(None, servers)))[:_MOST_SERVERS]


def via_advice(setting: str) -> str:
    """A sentence to add to a failure, if a missing server may be its cause."""
    if ":" in setting or "?via=" in setting:
        return ""
    return f'. If it is on another homeserver, write it as "{setting}?via=SERVER"'
