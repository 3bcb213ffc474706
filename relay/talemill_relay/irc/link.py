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

    def __init__(self, config: IrcConfig, receive: Callable[[Incoming], None]) -> None:
        """`receive` gets what comes after the login, with the roster already brought up to date."""
        self.roster = Roster()
        self.wire = Wire(self._handle)
        self.login = Login(config, self.wire.send)
        self._config = config
        self._receive = receive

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
            raise LinkLost("the server did not answer. Check host, port and tls") from None
        except ConfigError as error:
            raise LinkLost(str(error)) from None
        finally:
            logged_in.cancel()
        if self.wire.ended.done():
            raise LinkLost(self.wire.ended.result())

    async def leave(self) -> None:
        if self.login.done.is_set():
            self.wire.send("QUIT :talemill is closing")
            await asyncio.wait([self.wire.ended], timeout=1)
        self.wire.end("closed")

    def _handle(self, message: Incoming) -> None:
        if message.command == "ping":
            self.wire.send(f"PONG :{''.join(message.arguments[-1:])}")
        elif message.command == "error":
            raise LinkLost(f"the server closed the link: {' '.join(message.arguments)}")
        self.roster.handle(message)
        if self.login.done.is_set():
            self._receive(message)
        else:
            self.login.handle(message)
