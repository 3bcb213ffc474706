"""Registering on a new connection: capabilities, SASL and a free nick."""

import asyncio
import logging
from base64 import b64encode
from collections.abc import Callable
from random import randrange

from talemill_relay.config import IrcConfig
from talemill_relay.config_file import read_secret
from talemill_relay.irc.wire import Incoming, LinkLost

log = logging.getLogger(__name__)

_WANTED = frozenset(
    {"account-notify", "account-tag", "batch", "extended-join", "multi-prefix", "server-time"}
)
_SASL_CHUNK = 400
_SASL_FAILURES = ("902", "904", "905", "906", "908")
_NICK_TAKEN = ("433", "436", "437")
_MOST_NICKS = 5


class Login:
    """With `sasl_user` it fails closed: without the account, the bot joins nothing."""

    def __init__(self, config: IrcConfig, send: Callable[[str], None]) -> None:
        self.capabilities: set[str] = set()
        self.account = ""
        self.has_begun = False  # the server has said something in IRC's own form
        self.is_registered = False
        self.done = asyncio.Event()  # registered, with every request for capabilities answered
        self._config = config
        self._send = send
        self._mechanism = (
            "PLAIN" if config.sasl_password_file else "EXTERNAL" if config.cert_file else ""
        )
        self._offered: set[str] = set()
        self._requests = 0
        self._has_ended_cap = False
        self._authenticated = False
        self._nicks_tried = 0

    @property
    def is_negotiating(self) -> bool:
        return self._requests > 0

    def handle(self, message: Incoming) -> None:
        self.has_begun |= message.command.isdigit() or message.command in ("cap", "notice")
        if message.command == "cap":
            self._negotiate(message.arguments[1:])
        elif not self.is_registered:
            self._register(message)
        if self.is_registered and not self.is_negotiating:
            self.done.set()

    def _negotiate(self, arguments: list[str]) -> None:
        """It goes on after the login: a bouncer offers the network's capabilities only then."""
        match arguments:
            case ["LS", *more, offered] if not self._has_ended_cap:
                self._offered |= _names(offered)
                wanted = _WANTED | {"sasl"} if self._mechanism else _WANTED
                if not more and not self._request(self._offered & wanted):
                    self._finish()
            case ["NEW", offered]:
                self._request(_names(offered) & _WANTED - self.capabilities)
            case ["DEL", withdrawn]:
                self.capabilities -= _names(withdrawn)
            case [("ACK" | "NAK") as verdict, requested]:
                self._requests = max(self._requests - 1, 0)
                granted = _names(requested) if verdict == "ACK" else set()
                self.capabilities |= granted
                if "sasl" in granted:
                    self._send(f"AUTHENTICATE {self._mechanism}")
                elif "sasl" not in self.capabilities:
                    self._finish()

    def _register(self, message: Incoming) -> None:
        match message.command, message.arguments:
            case "authenticate", ["+"] if self._mechanism:
                self._authenticate()
            case "900", [_, _, account, *_]:
                self.account = account
            case "903", _:
                self._authenticated = True
                self._finish()
            case numeric, [*_, reason] if numeric in _SASL_FAILURES:
                self._sasl_failed(reason)
            case numeric, _ if numeric in _NICK_TAKEN:
                self._try_another_nick()
            case "432", [*_, reason]:
                raise LinkLost(f"the server refuses the nick ({reason}). Choose another")
            case "464", [*_, reason]:
                cure = "Check" if self._config.server_password_file else "Set"
                raise LinkLost(
                    f"the server password is wrong or missing ({reason}). "
                    f"{cure} server_password_file"
                )
            case "001", _:
                self._require_account()
            case (("376" | "422"), _):  # the end of the MOTD, after the server's features
                self._require_account()
                self.is_registered = self._has_ended_cap = True

    def _request(self, capabilities: set[str]) -> bool:
        if capabilities:
            self._requests += 1
            self._send(f"CAP REQ :{' '.join(sorted(capabilities))}")
        return bool(capabilities)

    def _authenticate(self) -> None:
        user, token = self._config.sasl_user, ""  # for EXTERNAL, the certificate says it all
        if self._mechanism == "PLAIN":
            password = read_secret(self._config.sasl_password_file)
            token = b64encode(f"{user}\0{user}\0{password}".encode()).decode()
        for start in range(0, len(token) + 1, _SASL_CHUNK):
            self._send(f"AUTHENTICATE {token[start : start + _SASL_CHUNK] or '+'}")

    def _sasl_failed(self, reason: str) -> None:
        cure = "Add cert_file's fingerprint to the bot's account"
        if self._mechanism == "PLAIN":
            cure = "Check sasl_user and sasl_password_file"
        if self._config.sasl_user:
            raise LinkLost(f"SASL failed ({reason}). {cure}")
        log.warning("%s: not logged in by certificate (%s). %s", self._config.name, reason, cure)
        self._finish()

    def _finish(self) -> None:
        if not self._has_ended_cap:
            self._require_account()
            self._has_ended_cap = True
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


def _names(capabilities: str) -> set[str]:
    return {item.partition("=")[0] for item in capabilities.split()}
