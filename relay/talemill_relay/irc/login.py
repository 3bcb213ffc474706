"""Registering on a new connection: capabilities, SASL and a free nick."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from random import randrange

from talemill_relay.config import IrcConfig
from talemill_relay.config_file import read_secret
from talemill_relay.irc.wire import Incoming, LinkLost

_WANTED = frozenset(
    {"account-notify", "account-tag", "batch", "extended-join", "multi-prefix", "server-time"}
)
_SASL_CHUNK = 400
_SASL_FAILURES = ("902", "904", "905", "906", "908")
_NICK_TAKEN = ("433", "436", "437")
_MOST_NICKS = 5


class Login:
    """With SASL configured it fails closed: without the account, the bot joins nothing."""

    def __init__(self, config: IrcConfig, send: Callable[[str], None]) -> None:
        self.capabilities: set[str] = set()
        self.done = asyncio.Event()
        self._config = config
        self._send = send
        self._offered: set[str] = set()
        self._authenticated = False
        self._nicks_tried = 0

    def handle(self, message: Incoming) -> None:
        match message.command, message.arguments:
            case "cap", [_, "LS", *more, offered]:
                self._offered |= {item.partition("=")[0] for item in offered.split()}
                if not more:
                    self._request()
            case "cap", [_, "ACK", granted]:
                self.capabilities = set(granted.split())
                self._send("AUTHENTICATE PLAIN") if self._config.sasl_user else self._finish()
            case ("cap", [_, "NAK", _]) | ("903", _):
                self._authenticated = message.command == "903"
                self._finish()
            case "authenticate", ["+"] if self._config.sasl_user:
                self._authenticate()
            case numeric, [*_, reason] if numeric in _SASL_FAILURES:
                raise LinkLost(f"SASL failed ({reason}). Check sasl_user and sasl_password_file")
            case numeric, _ if numeric in _NICK_TAKEN:
                self._try_another_nick()
            case "432", [*_, reason]:
                raise LinkLost(f"the server refuses the nick ({reason}). Choose another")
            case "001", _:
                self._require_account()
            case (("376" | "422"), _):  # the end of the MOTD, after the server's features
                self._require_account()
                self.done.set()

    def _request(self) -> None:
        wanted = self._offered & (_WANTED | {"sasl"} if self._config.sasl_user else _WANTED)
        if wanted and ("sasl" in wanted or not self._config.sasl_user):
            self._send(f"CAP REQ :{' '.join(sorted(wanted))}")
        else:
            self._finish()

    def _authenticate(self) -> None:
        user, password = self._config.sasl_user, read_secret(self._config.sasl_password_file)
        token = b64encode(f"{user}\0{user}\0{password}".encode()).decode()
        for start in range(0, len(token) + 1, _SASL_CHUNK):
            self._send(f"AUTHENTICATE {token[start : start + _SASL_CHUNK] or '+'}")

    def _finish(self) -> None:
        self._require_account()
        self._send("CAP END")

    def _require_account(self) -> None:
        if self._config.sasl_user and not self._authenticated:
            raise LinkLost("the server offers no SASL now. If it never does, remove sasl_user")

    def _try_another_nick(self) -> None:
        """Our own ghost may hold it. The later tries are short enough for any server."""
        self._nicks_tried += 1
        if self._nicks_tried > _MOST_NICKS:
            raise LinkLost("every nick that was tried is taken")
        nick = self._config.nick
        self._send(
            f"NICK {nick}_" if self._nicks_tried == 1 else f"NICK {nick[:6]}{randrange(1000)}"
        )
