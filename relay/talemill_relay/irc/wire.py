"""One connection to a server, through the `irc` package: lines in, lines out, and its end.

Each attempt gets a new Wire, because a frozen old link can otherwise close its successor.
"""

import asyncio
import logging
import socket
import ssl
import sys
from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple

from irc.client_aio import AioConnection, AioReactor
from irc.connection import AioFactory
from jaraco.stream.buffer import DecodingLineBuffer

from talemill_core.text.strings import printable
from talemill_relay.config import IrcConfig
from talemill_relay.tls import client_context

log = logging.getLogger(__name__)

_LONGEST_LINE = 1 << 16


class LinkLost(Exception):
    """Its message says why, for the organiser."""


class Incoming(NamedTuple):
    command: str  # in lower case; a numeric as its three digits
    source: str
    arguments: list[str]
    tags: dict[str, str | None]

    @property
    def nick(self) -> str:
        return self.source.partition("!")[0]


class _ForgivingBuffer(DecodingLineBuffer):  # type: ignore[misc]
    errors = "replace"  # anyone can send Latin-1, and servers cut long lines mid-character


class Wire(AioConnection):  # type: ignore[misc]
    """The library's connection, with its faults worked round."""

    buffer_class = _ForgivingBuffer

    def __init__(self, receive: Callable[[Incoming], None]) -> None:
        # `connect` sends NICK and USER, and CAP LS must come before them.
        super().__init__(AioReactor(on_connect=lambda *_: self.send("CAP LS 302")))
        self.ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.last_heard = monotonic()
        self.transport: asyncio.Transport | None = None
        self._receive = receive

    async def open(self, config: IrcConfig, password: str | None) -> None:
        try:
            context = client_context(config.ca_file, config.cert_file) if config.tls else None
        except OSError as error:
            raise LinkLost(f"can't load ca_file or cert_file: {error.strerror}") from None
        try:
            await self.connect(
                config.host,
                config.port,
                config.nick,
                password=password,
                username="talemill",  # the default, the nick, may be rejected
                ircname="talemill, a game master in a box",
                connect_factory=AioFactory(ssl=context),
            )
        except ssl.SSLCertVerificationError as error:
            cure = "If you made it yourself, give it as ca_file"
            raise LinkLost(
                f"its certificate is not trusted: {error.verify_message}. {cure}"
            ) from None
        except (ssl.SSLError, ConnectionResetError):
            cure = "Give the server's TLS port, or set tls = false if it has none"
            raise LinkLost(f"TLS failed on port {config.port}. {cure}") from None
        except (OSError, UnicodeError) as error:
            raise LinkLost(f"can't reach {config.host} port {config.port}: {error}") from None

    def send(self, text: str) -> None:
        """The last guard: whatever its source, no control character reaches the server."""
        if self.transport and not self.ended.done():
            self.transport.write(
                printable(text).encode()[:510].decode(errors="ignore").encode() + b"\r\n"
            )

    def end(self, reason: str) -> None:
        if not self.ended.done():
            self.ended.set_result(reason)
        if self.transport:
            self.transport.abort()

    def disconnect(self, message: str = "") -> None:
        self.end("the connection closed")

    def process_data(self, new_data: bytes) -> None:
        self.last_heard = monotonic()
        super().process_data(new_data)
        if len(self.buffer) > _LONGEST_LINE:
            self.end("the server sent an endless line")
        elif self.transport and not self.ended.done() and sys.platform == "linux":
            # A server may hold the next command back until this is acknowledged, in 40 ms or so.
            link = self.transport.get_extra_info("socket")
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)

    def _process_line(self, line: str) -> None:
        try:
            if not self.ended.done():
                super()._process_line(line)
        except LinkLost as lost:
            self.end(str(lost))
        except Exception as error:  # which would otherwise drop the link
            log.warning("ignored a line that could not be handled: %r", error)

    def _handle_event(self, event: Any) -> None:
        """The library's handlers are not used, so it need not look for any at each line."""

    def _handle_other(self, arguments: list[str], command: Any, source: Any, tags: Any) -> None:
        name = command.code.lower()
        tag_values = {tag["key"]: tag["value"] for tag in tags or ()}
        self._receive(Incoming(name, str(source or ""), list(arguments), tag_values))

    # The library's own would turn `\x10r` into a carriage return.
    _handle_message = _handle_other
