"""Requests to the homeserver, and retrying those that fail.

nio's client is not used: it sleeps inside calls, spins on errors, and can fall back to plaintext.
"""

import asyncio
import json
import logging
from collections.abc import AsyncIterable, Awaitable, Callable, Mapping
from typing import Any, Self, TypeVar
from urllib.parse import quote

import aiohttp

from talemill_core.text.strings import shorten
from talemill_relay.backoff import Backoff

log = logging.getLogger(__name__)
Json = dict[str, Any]
Result = TypeVar("Result")

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=15, sock_read=75)
_LONGEST_PAUSE = 3_600.0


class MatrixError(Exception):
    """A request that failed. Without a `code`, it was not a homeserver that answered."""

    def __init__(self, reason: str, status: int = 0, body: Json | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.body = body or {}
        self.code = str(self.body.get("errcode", ""))
        self.retry_after = 0.0

    @property
    def is_temporary(self) -> bool:
        """A refused token counts: the sync loop meets it too, and logs in afresh."""
        return not self.code or self.status in (401, 408, 429) or self.status >= 500

    def pause(self, backoff: Backoff) -> float:
        return self.retry_after or backoff.delay()


class Homeserver:
    """The client API, over aiohttp. A failure of any kind is a MatrixError."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.token = ""

    async def __aenter__(self) -> Self:
        self._http = aiohttp.ClientSession(
            timeout=_TIMEOUT, connector=aiohttp.TCPConnector(limit=0)
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.close()

    async def get(self, *path: str, **query: str | int) -> Any:
        return await self.request("GET", path, query=query)

    async def post(self, *path: str, body: Json) -> Any:
        return await self.request("POST", path, body)

    async def put(self, *path: str, body: Json) -> Any:
        return await self.request("PUT", path, body)

    async def request(
        self,
        method: str,
        path: tuple[str, ...],
        body: Json | None = None,
        query: Mapping[str, str | int | list[str]] | None = None,
        version: str = "v3",
    ) -> Any:
        steps = "/".join(quote(step, safe="", errors="replace") for step in path)
        return await self._exchange(
            method, f"client/{version}/{steps}", {}, json=body, params=query
        )

    async def upload(self, chunks: AsyncIterable[bytes], size: int, kind: str, name: str) -> str:
        """Returns the file's mxc:// address."""
        headers = {"Content-Type": kind, "Content-Length": str(size)}
        query = {"filename": name} if name else {}
        answer = await self._exchange("POST", "media/v3/upload", headers, data=chunks, params=query)
        return str(answer["content_uri"])

    async def _exchange(self, method: str, path: str, headers: dict[str, str], **sent: Any) -> Any:
        """Redirects are not followed, since one could lead the password away from HTTPS."""
        url = f"{self.address}/_matrix/{path}"
        headers = headers | ({"Authorization": f"Bearer {self.token}"} if self.token else {})
        try:
            async with self._http.request(
                method, url, headers=headers, allow_redirects=False, **sent
            ) as response:
                raw = await response.read()
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            reason = str(error) or type(error).__name__
            raise MatrixError(f"can't reach {self.address}: {shorten(reason, 200)}") from None
        try:
            answer = json.loads(raw)  # not msgspec, which one lone surrogate would stop for ever
        except (ValueError, RecursionError):
            answer = None
        if response.status == 200 and isinstance(answer, dict | list):
            return answer
        raise self._error(response, answer if isinstance(answer, dict) else {})

    def _error(self, response: aiohttp.ClientResponse, body: Json) -> MatrixError:
        if "errcode" in body:
            reason = f"{shorten(str(body.get('error', '')), 200)} ({body['errcode']})".strip()
        else:
            reason = f"{self.address} answered {response.status}, and not as a homeserver would"
        error = MatrixError(reason, response.status, body)
        header, milliseconds = response.headers.get("Retry-After", ""), body.get("retry_after_ms")
        if header.isdecimal():
            error.retry_after = min(int(header), _LONGEST_PAUSE)
        elif isinstance(milliseconds, int):
            error.retry_after = min(max(milliseconds / 1000, 0.1), _LONGEST_PAUSE)
        return error


async def with_retries(
    work: Callable[[], Awaitable[Result]],
    what: str,
    goes_on: Callable[[MatrixError], bool] = lambda error: error.is_temporary,
) -> Result:
    """Try until it works. A run of failures is one line in the log, and being paced is none."""
    backoff, logged = Backoff(first=0.5, longest=30), False
    while True:
        try:
            return await work()
        except MatrixError as error:
            if not goes_on(error):
                raise
            if not logged and error.status != 429:
                log.warning("matrix: can't %s yet: %s", what, error)
                logged = True
            await asyncio.sleep(error.pause(backoff))
