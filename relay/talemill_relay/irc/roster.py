"""Who is in the bot's channels, under which account and with which rank, for one connection."""

from dataclasses import dataclass, field
from itertools import count
from secrets import token_hex
from string import ascii_lowercase, ascii_uppercase
from weakref import WeakValueDictionary

from talemill_relay.irc.wire import Incoming

_CASEMAPS = {
    "ascii": str.maketrans(ascii_uppercase, ascii_lowercase),
    "rfc1459": str.maketrans(ascii_uppercase + "[]\\~", ascii_lowercase + "{}|^"),
    "strict-rfc1459": str.maketrans(ascii_uppercase + "[]\\", ascii_lowercase + "{}|"),
}


@dataclass(eq=False, slots=True, weakref_slot=True)
class User:
    """One person, followed across nick changes for as long as the bot can see them."""

    nick: str
    account: str | None = None
    nick_token: str = field(default_factory=lambda: token_hex(16))
    handle: str = ""  # folded: who they are without an account, which a new nick need not change
    has_given_command: bool = False
    knows_password: bool = False  # the organisers'
    ranks: dict[str, set[str]] = field(default_factory=dict)  # mode letters, by folded channel


class Roster:
    """Follows the server's messages to know who is where."""

    def __init__(self) -> None:
        self.nick = ""
        self.features: dict[str, str] = {}
        self._users: dict[str, User] = {}
        self._by_handle: WeakValueDictionary[str, User] = WeakValueDictionary()
        self._casemap = _CASEMAPS["rfc1459"]
        self._rank_of = {"@": "o", "+": "v"}  # by prefix, highest first

    def fold(self, name: str) -> str:
        return name.translate(self._casemap)

    def is_me(self, nick: str) -> bool:
        return self.fold(nick) == self.fold(self.nick)

    def user(self, nick: str) -> User | None:
        return self._users.get(self.fold(nick))

    def members(self, channel: str) -> list[User]:
        key = self.fold(channel)
        return [
            one for one in self._users.values() if key in one.ranks and not self.is_me(one.nick)
        ]

    def identify_by_nick(self, user: User) -> None:
        """If a player who has changed nick is still known by this one, they become `bob~2`."""

        def is_free(handle: str) -> bool:
            holder = self._by_handle.get(handle, user)
            return holder is user or not holder.ranks or bool(holder.account)

        if self._by_handle.get(user.handle) is user:
            del self._by_handle[user.handle]
        nick = self.fold(user.nick)
        handles = (f"{nick}~{number}" if number > 1 else nick for number in count(1))
        user.handle = next(filter(is_free, handles))
        self._by_handle[user.handle] = user

    def forget_everyone(self) -> None:
        for user in self._users.values():
            user.ranks.clear()
        self._users.clear()

    def is_operator(self, user: User, channel: str) -> bool:
        above_operator = "".join(self._rank_of.values()).partition("o")[0]
        return not user.ranks.get(self.fold(channel), set()).isdisjoint(f"{above_operator}o")

    def handle(self, message: Incoming) -> None:
        user = self.user(message.nick)
        match message.command, message.arguments:
            case "001", [nick, *_]:
                self.nick = nick
            case "005", [_, *features, _]:
                self._learn(features)
            case "join", [channel, *extended]:
                joined = self._add(message.nick, channel, set())
                if len(extended) == 2:
                    joined.account = _account(extended[0])
            case "353", [*_, channel, names]:
                self._add_names(channel, names)
            case "354", [_, nick, account] if listed := self.user(nick):
                listed.account = _account(account)
            case "account", [account] if user:
                user.account = _account(account)
            case "mode", [channel, modes, *parameters]:
                self._change_ranks(self.fold(channel), modes, parameters)
            case _:
                self._handle_departure(message)

    def _handle_departure(self, message: Incoming) -> None:
        match message.command, message.arguments:
            case "nick", [nick]:
                if self.is_me(message.nick):
                    self.nick = nick
                if user := self._users.pop(self.fold(message.nick), None):
                    user.nick = nick
                    self._users[self.fold(nick)] = user
            case "part", [channel, *_]:
                self._remove(message.nick, channel)
            case "kick", [channel, nick, *_]:
                self._remove(nick, channel)
            case "quit", _:
                if user := self._users.pop(self.fold(message.nick), None):
                    user.ranks.clear()

    def _learn(self, features: list[str]) -> None:
        self.features |= dict(feature.partition("=")[::2] for feature in features)
        self._casemap = _CASEMAPS.get(
            self.features.get("CASEMAPPING", "rfc1459"), _CASEMAPS["ascii"]
        )
        modes, _, prefixes = self.features.get("PREFIX", "(ov)@+").lstrip("(").partition(")")
        self._rank_of = dict(zip(prefixes, modes, strict=False))

    def _add(self, nick: str, channel: str, ranks: set[str]) -> User:
        user = self._users.setdefault(self.fold(nick), User(nick))
        user.ranks[self.fold(channel)] = ranks
        if not user.handle:
            self.identify_by_nick(user)
        return user

    def _add_names(self, channel: str, names: str) -> None:
        for name in names.split():
            nick = name.lstrip("".join(self._rank_of))
            self._add(nick, channel, {self._rank_of[prefix] for prefix in name.removesuffix(nick)})

    def _remove(self, nick: str, channel: str) -> None:
        """Someone out of sight may hand their nick on unseen, so they are forgotten."""
        for key in list(self._users) if self.is_me(nick) else [self.fold(nick)]:
            if user := self._users.get(key):
                user.ranks.pop(self.fold(channel), None)
                if not user.ranks:
                    del self._users[key]

    def _change_ranks(self, channel: str, modes: str, parameters: list[str]) -> None:
        lists, keys, limits, *_ = [*self.features.get("CHANMODES", "beI,k,l").split(","), "", ""]
        remaining, adding = iter(parameters), True
        for mode in modes:
            if mode in "+-":
                adding = mode == "+"
            elif mode in self._rank_of.values():
                user = self.user(next(remaining, ""))
                if user and channel in user.ranks:
                    (user.ranks[channel].add if adding else user.ranks[channel].discard)(mode)
            elif mode in lists + keys or (adding and mode in limits):
                next(remaining, None)


def _account(word: str) -> str | None:
    return None if word in ("*", "0") else word
