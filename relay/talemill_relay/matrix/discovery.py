"""Finding a homeserver's address from its name, through `.well-known`."""

import json
from urllib.parse import urlsplit

import aiohttp

from talemill_core.text.strings import shorten
from talemill_relay.matrix.api import MatrixError
from talemill_relay.tls import is_loopback

_TIMEOUT = aiohttp.ClientTimeout(total=30)
_CURE = 'Give homeserver as an address, such as "https://matrix.example.org"'


async def address_of(homeserver: str) -> str:
    """The answer decides where the password goes, so every step of it must be over HTTPS."""
    if "://" in homeserver:
        return homeserver
    url = f"https://{homeserver}/.well-known/matrix/client"
    try:
        async with aiohttp.ClientSession(timeout=_TIMEOUT) as http, http.get(url) as response:
            raw = await response.read()
    except (aiohttp.ClientError, OSError, ValueError) as error:
        reason = shorten(str(error) or type(error).__name__, 200)
        raise MatrixError(f"can't reach {url}: {reason}") from None
    if any(step.url.scheme != "https" for step in (*response.history, response)):
        raise MatrixError(f"{url} redirects away from HTTPS. {_CURE}")
    if response.status == 404:
        return f"https://{homeserver}"
    try:
        address = urlsplit(json.loads(raw)["m.homeserver"]["base_url"].rstrip("/"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        address = urlsplit("")
    if response.status != 200 or not address.hostname:
        raise MatrixError(f"{url} answered {response.status}, and named no homeserver. {_CURE}")
    is_local = is_loopback(address.hostname) and is_loopback(response.url.host or "")
    if address.scheme != "https" and not (address.scheme == "http" and is_local):
        raise MatrixError(f"{url} names an address without HTTPS. {_CURE}")
    return str(address.geturl())
