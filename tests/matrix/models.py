"""Where other homeservers differ from Synapse, for the proxy's `rewrite`."""

import json
from urllib.parse import parse_qsl, urlencode


def continuwuity(forward, path, body):
    """src/api/client/message.rs stops short of the event whose position is `to`."""
    status, answer = forward(path, body)
    route, query = _parts(path)
    if route.endswith("/messages") and "to" in query and status == 200:
        backwards = {"dir": "b", "from": query["to"], "limit": 1}
        at_to = [one["event_id"] for one in forward(f"{route}?{urlencode(backwards)}")[1]["chunk"]]
        answer["chunk"] = [one for one in answer["chunk"] if one["event_id"] not in at_to]
    return status, answer


def dendrite(forward, path, body):
    """syncapi takes the depth of the first event after a token, and reads on from beyond that.

    It does so only for some tokens. This does so for all.
    """
    status, answer = forward(path, body)
    route, query = _parts(path)
    if route.endswith("/messages") and query["dir"] == "f" and "from" in query and status == 200:
        del answer["chunk"][:1]
    return status, answer


def mas(forward, path, body):
    """In releases whose crates/handlers/src/compat/login.rs has no `device_id` in its request."""
    if _parts(path)[0].endswith("/login"):
        body = json.dumps({k: v for k, v in json.loads(body).items() if k != "device_id"}).encode()
    return forward(path, body)


def _parts(path):
    route, _, query = path.partition("?")
    return route, dict(parse_qsl(query))
