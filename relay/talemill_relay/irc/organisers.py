"""Becoming an organiser by password, for networks that have no accounts."""

import asyncio
import logging
import re
from hmac import compare_digest
from time import monotonic
from weakref import WeakKeyDictionary

from talemill_core.text.strings import counted, tidy
from talemill_relay.config import IrcConfig
from talemill_relay.config_file import ConfigError, read_secret
from talemill_relay.irc.roster import User

log = logging.getLogger(__name__)

_REQUEST = re.compile(r"organi[sz]e\b:? *(.*)", re.IGNORECASE)
_PAUSE = 2.0  # seconds after any wrong guess, and after a person's first
_LONGEST_WAIT = 900.0


def password_in(text: str) -> str | None:
    return request[1] if (request := _REQUEST.fullmatch(text)) else None


class PasswordCheck:
    """Guesses are checked one at a time, so reconnecting buys no more of them. Each person has at
    most one in the queue, so nobody can keep the real organiser out.
    """

    def __init__(self) -> None:
        self._queue = asyncio.Lock()
        self._next_check = 0.0
        self._failures: WeakKeyDictionary[User, tuple[int, float]] = WeakKeyDictionary()

    async def judge(self, config: IrcConfig, user: User, guess: str) -> str:
        """What to tell them."""
        if not config.organiser_password_file:
            return "No password is set. Whoever runs me can set organiser_password_file."
        if not guess:
            return "Say `organise PASSWORD`."
        failures, due = self._failures.get(user, (0, 0.0))
        if due > monotonic():
            return f"Not checked: wait {counted(round(due - monotonic()) + 1, 'second')} first."
        wait = min(_PAUSE * 2 ** min(failures, 20), _LONGEST_WAIT)
        self._failures[user] = (failures + 1, monotonic() + _LONGEST_WAIT)
        async with self._queue:
            if user.ranks:  # the guesses of those who have left hold nobody up
                await asyncio.sleep(self._next_check - monotonic())
            if user.ranks and _is_right(config, guess):
                del self._failures[user]
                user.knows_password = True
                log.info("%s: %s is now an organiser", config.name, user.nick)
                return "You are an organiser until you or I leave."
            self._next_check = monotonic() + _PAUSE
        self._failures[user] = (failures + 1, monotonic() + wait)
        log.warning("%s: %s gave a wrong organiser's password", config.name, user.nick)
        return f"That is not the password. You may try again in {counted(round(wait), 'second')}."


def _is_right(config: IrcConfig, guess: str) -> bool:
    try:
        password = read_secret(config.organiser_password_file)
    except ConfigError as error:
        log.error("%s: %s", config.name, error)
        return False
    return compare_digest(tidy(guess).encode(), tidy(password).encode())
