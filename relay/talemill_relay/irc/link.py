"""Logging in to a server, answering its pings, and leaving."""

import asyncio
from collections.abc import Callable
from typing import Any

from talemill_relay.config import IrcConfig
from talemill_relay.config_file import ConfigError, read_secret
from talemill_relay.irc.login import Login
from talemill_relay.irc.roster import Roster
from talemill_relay.irc.wire import Incoming, LinkLost, Wire

_LOGIN_PATIENCE = 30.0


class Link:
    """A socket with its login and its roster. `check` uses one alone, and joins nothing."""

    def __init__(
        self,
        config: IrcConfig,
        receive: Callable[[Incoming], None] = lambda message: None,
        on_login: Callable[[], None] = lambda: None,
    ) -> None:
        """`receive` gets what comes after the login, with the roster already brought up to date."""
        self.roster = Roster()
        self.wire = Wire(self._handle)
        self.login = Login(config, self.wire.send)
        self._config = config
        self._receive = receive
        self._on_login = on_login

    @property
    def knows_accounts(self) -> bool:
        return bool(self.login.capabilities & {"account-tag", "account-notify"})

    async def open(self) -> None:
        config = self._config
        logged_in: asyncio.Future[Any] = asyncio.ensure_future(self.login.done.wait())
        try:
            async with asyncio.timeout(min(_LOGIN_PATIENCE, 5 * config.keepalive)):
                secret = config.server_password_file
                await self.wire.open(config, read_secret(secret) if secret else None)
                await asyncio.wait(
                    [logged_in, self.wire.ended], return_when=asyncio.FIRST_COMPLETED
                )
        except TimeoutError:
            raise self._failure("the server did not answer. Check host, port and tls") from None
        except ConfigError as error:
            raise LinkLost(str(error)) from None
        finally:
            logged_in.cancel()
        if self.wire.ended.done():
            raise self._failure(self.wire.ended.result())

    def _failure(self, reason: str) -> LinkLost:
        """A TLS port meets plain text with silence, or by hanging up."""
        config = self._config
        if self.wire.transport and not config.tls and not self.login.has_begun:
            return LinkLost(f"{reason}. If port {config.port} is for TLS, set tls = true")
        return LinkLost(reason)

    async def leave(self) -> None:
        if self.login.is_registered:
            self.wire.send("QUIT :talemill is closing")
            await asyncio.wait([self.wire.ended], timeout=1)
        self.wire.end("closed")

    def _handle(self, message: Incoming) -> None:
        if message.command == "ping":
            self.wire.send(f"PONG :{''.join(message.arguments[-1:])}")
        elif message.command == "error":
            raise LinkLost(f"the server closed the link: {' '.join(message.arguments)}")
        elif message.command == "001" and self.login.is_registered:
            # Whoever left while it was gone may have handed their nick on, unseen.
            raise LinkLost("the bouncer has connected to the network afresh")
        self.roster.handle(message)
        was_registered = self.login.is_registered
        self.login.handle(message)
        if was_registered:
            self._receive(message)
        elif self.login.is_registered:
            self._on_login()
