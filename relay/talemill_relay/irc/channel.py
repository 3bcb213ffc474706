"""An IRC channel, as a room to play in."""

import re
from collections.abc import Iterable, Sequence

from talemill_core.kernel.game import Person
from talemill_core.text.reply import Line, line, plain
from talemill_relay.adapter import Answer, Player
from talemill_relay.backoff import Backoff
from talemill_relay.irc.outbox import NoTarget
from talemill_relay.irc.roster import User
from talemill_relay.irc.state import NetworkState
from talemill_relay.splitting import split_text

_ROWS_IN_CHANNEL = 4
_ROWS_IN_PAGE = 20
# The server adds `:nick!user@host ` to a line, and then cuts it at 512 bytes.
_LONGEST_NICK, _LONGEST_USER, _LONGEST_HOST = 32, 12, 64
_FRAME = (
    len(":!@ PRIVMSG  :| \r\n") + len("…".encode()) + _LONGEST_NICK + _LONGEST_USER + _LONGEST_HOST
)
_NICK = re.compile(r"[A-Za-z\[\]\\`_^{|}][\w\[\]\\`^{|}-]{0,31}")


class Channel:
    """A RoomAdapter for IRC, and the state of the bot's membership of that channel."""

    answers_in_order = True

    def __init__(self, network: NetworkState, setting: str, campaign: str) -> None:
        self.name, _, self.key = setting.partition(" ")
        self.label = f"{network.config.name} {self.name.lower()}"
        self.is_ready = False
        self.is_wanted = True
        self.knows_everyone = False  # the accounts of those who were here first have come
        self.join_due = 0.0
        self.rejoin = Backoff(first=2, longest=1_800, factor=4)
        self.last_trouble = 0.0
        self._network = network
        self._row_bytes = 512 - _FRAME - max(len(self.name.encode()), _LONGEST_NICK)
        self.room = network.hub.attach(self, campaign)

    def player(self, user: User) -> Player:
        config, roster = self._network.config, self._network.roster
        nick_token = None if user.account else user.nick_token
        if not (config.organisers or config.organiser_password_file):
            is_operator = roster.is_operator(user, self.name)
            return Player(self._id_of(user), user.nick, is_operator, nick_token, provisional=True)
        is_named = bool(user.account) and roster.fold(user.account or "") in map(
            roster.fold, config.organisers
        )
        return Player(self._id_of(user), user.nick, is_named or user.knows_password, nick_token)

    def left(self) -> None:
        self.is_ready, self.join_due = False, 0.0

    def has(self, user: User) -> bool:
        return self.is_ready and self._network.roster.fold(self.name) in user.ranks

    def deliver(self, answer: Answer, user: User) -> None:
        self._say(answer.public, lane=user.nick_token)
        if answer.private:
            reader = _Reader(self, user, self._id_of(user), answer.secret)
            self._network.outbox.put((user.nick_token,), reader.nick, self._texts(answer.private))

    def bot_names(self) -> Iterable[str]:
        return self._network.roster.nick, self._network.config.nick

    def is_called(self, word: str) -> bool:
        return self._network.roster.fold(word) == self._network.roster.fold(self.name)

    def users(self) -> dict[str, User]:
        """By their players' ids."""
        return {self._id_of(user): user for user in self._network.roster.members(self.name)}

    def members(self) -> list[Person]:
        return [Person(player_id, user.nick) for player_id, user in self.users().items()]

    def absent(self, name: str) -> Person | None:
        if not _NICK.fullmatch(name):
            return None
        return Person(self._id_of(User(name, name if self._network.has_accounts else None)), name)

    def rows(self, told: Line, /) -> list[Line]:
        """Unstyled: a channel with mode +c rejects a line that has any formatting."""
        text = plain(told, self._network.hub.prefix)
        return [line(row) for row in split_text(text, self._row_bytes) if row.strip()]

    def fits_in_room(self, rows: Sequence[Line]) -> bool:
        return len(rows) <= _ROWS_IN_CHANNEL

    def page_length(self, rows: Sequence[Line]) -> int:
        return len(rows) if len(rows) <= _ROWS_IN_PAGE + 1 else _ROWS_IN_PAGE

    def announce(self, rows: Sequence[Line]) -> None:
        self._say(rows, lane=None)

    def ping(self, people: Sequence[Person], rows: Sequence[Line]) -> None:
        self.announce(rows)  # a client alerts its user to their own nick

    def _id_of(self, user: User) -> str:
        handle = self._network.roster.fold(user.account or user.nick)
        return f"{self._network.config.name}/{'' if user.account else '~'}{handle}"

    def _say(self, rows: Sequence[Line], lane: str | None) -> None:
        self._network.outbox.put((self, lane), self._target, self._texts(rows))

    def _target(self) -> str | NoTarget:
        if not self.is_wanted:
            return NoTarget.DROP
        return self.name if self.is_ready else NoTarget.WAIT

    def _texts(self, rows: Sequence[Line]) -> list[str]:
        """No line starts with a player's words, which another bot might take for its command."""
        texts = [plain(row, self._network.hub.prefix) for row in rows]
        return [
            text if re.match(r"#\d+ " if at else r"#\d+ |\w", text) else f"| {text}"
            for at, text in enumerate(texts)
        ]


class _Reader:
    """Finds the nick that a private reply may go to, when its turn comes."""

    def __init__(self, channel: Channel, user: User, player_id: str, secret: bool) -> None:
        self._channel = channel
        self._user = user
        self._player_id = player_id
        self._only_this_visit = secret and not user.account

    def nick(self) -> str | NoTarget:
        channel = self._channel
        if not channel.is_ready:
            return NoTarget.WAIT if channel.is_wanted else NoTarget.DROP
        if channel.has(self._user):
            return self._user.nick
        if not channel.knows_everyone:
            return NoTarget.WAIT
        returned = None if self._only_this_visit else channel.users().get(self._player_id)
        return returned.nick if returned else NoTarget.DROP
