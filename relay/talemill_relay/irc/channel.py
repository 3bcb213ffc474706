"""An IRC channel, as a room to play in."""

import asyncio
import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from talemill_core.kernel.game import Person
from talemill_core.text.reply import Line, Role, line, plain, prose
from talemill_relay.adapter import Answer, Player
from talemill_relay.backoff import Backoff
from talemill_relay.irc.outbox import NoTarget
from talemill_relay.irc.refusals import MessageRefusal
from talemill_relay.irc.roster import User
from talemill_relay.irc.state import NetworkState
from talemill_relay.splitting import split_text

log = logging.getLogger(__name__)

_WHO_PATIENCE = 15.0  # seconds
_ROWS_IN_CHANNEL = 4
_ROWS_IN_PAGE = 20
# The server adds `:nick!user@host ` to a line, and then cuts it at 512 bytes.
_LONGEST_NICK, _LONGEST_USER, _LONGEST_HOST = 32, 12, 64
_FRAME = (
    len(":!@ PRIVMSG  :| \r\n") + len("…".encode()) + _LONGEST_NICK + _LONGEST_USER + _LONGEST_HOST
)
_NICK = re.compile(r"[A-Za-z\[\]\\`_^{|}][\w\[\]\\`^{|}-]{0,31}")


class Channel:
    """A RoomAdapter and a Recipient, and the state of the bot's membership of that channel."""

    answers_in_order = True

    def __init__(self, network: NetworkState, setting: str, campaign: str) -> None:
        self.name, _, self.key = setting.partition(" ")
        self.label = f"{network.config.name} {self.name.lower()}"
        self.is_ready = False
        self.is_wanted = True
        self.is_joining = False
        self.knows_everyone = asyncio.Event()  # the accounts of those who were here first have come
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

    @property
    def awaits_accounts(self) -> bool:
        """Whether someone who speaks now might be taken for a bare nick by mistake."""
        return not (self._network.tags_accounts or self.knows_everyone.is_set())

    async def learn_accounts(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.knows_everyone.wait(), _WHO_PATIENCE)

    def joined(self) -> None:
        self.is_ready, self.is_joining, self.join_due = True, False, 0.0
        self.knows_everyone.clear()
        self.announce(self._network.absences.arrived(self.label))

    def left(self, rejoin_at: float = 0.0) -> None:
        self.is_ready, self.is_joining, self.join_due = False, False, rejoin_at

    def has(self, user: User) -> bool:
        return self.is_ready and self._network.roster.fold(self.name) in user.ranks

    def deliver(self, answer: Answer, user: User) -> None:
        """Long replies have lanes apart, so that even their asker's next move overtakes them."""
        put, public, private = self._network.outbox.put, answer.public, answer.private
        is_short = answer.move or len(public) == 1
        lane = (self, user.nick_token, is_short)
        put(lane, self, self._texts(public), urgent=len(public) if is_short else 1)
        if private:
            is_short = (answer.move and answer.secret) or len(private) == 1
            reader = _Reader(self, user, self._id_of(user), answer)
            urgent = len(private) if is_short else 0
            put((user.nick_token, is_short), reader, self._texts(private), urgent)

    def explain(self, user: User, text: str) -> None:
        rows = self.rows(line(Role.NAME(user.nick), ": ", *prose(text)))
        self.deliver(Answer(public=rows), user)

    def target(self) -> str | NoTarget:
        if not self.is_wanted:
            return NoTarget.DROP
        return self.name if self.is_ready else NoTarget.WAIT

    def delayed(self) -> None:
        log.warning("%s: the server limits new targets, so replies will be late", self.label)

    def refused(self, refusal: MessageRefusal) -> None:
        log.warning("%s: replies were refused for too long, and are dropped", self.label)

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
        self._network.outbox.put(self, self, self._texts(rows), urgent=0)

    def ping(self, people: Sequence[Person], rows: Sequence[Line]) -> None:
        self.announce(rows)  # a client alerts its user to their own nick

    def _id_of(self, user: User) -> str:
        fold = self._network.roster.fold
        handle = fold(user.account) if user.account else user.handle or fold(user.nick)
        return f"{self._network.config.name}/{'' if user.account else '~'}{handle}"

    def _texts(self, rows: Sequence[Line]) -> list[str]:
        """No line starts with a player's words, which another bot might take for its command."""
        texts = [plain(row, self._network.hub.prefix) for row in rows]
        return [
            text if re.match(r"#\d+ " if at else r"#\d+ |\w", text) else f"| {text}"
            for at, text in enumerate(texts)
        ]


class _Reader:
    """The Recipient of one private reply."""

    def __init__(self, channel: Channel, user: User, player_id: str, answer: Answer) -> None:
        self._channel = channel
        self._user = user
        self._player_id = player_id
        self._only_this_visit = answer.secret and not user.account
        self._is_secret = answer.secret and answer.move
        self._on_refusal = answer.on_refusal

    def target(self) -> str | NoTarget:
        channel = self._channel
        if not channel.is_ready:
            return NoTarget.WAIT if channel.is_wanted else NoTarget.DROP
        if channel.has(self._user):
            return self._user.nick
        if not channel.knows_everyone.is_set():
            return NoTarget.WAIT
        returned = None if self._only_this_visit else channel.users().get(self._player_id)
        self._user = returned or self._user
        return returned.nick if returned else NoTarget.DROP

    def delayed(self) -> None:
        why = "the server makes me wait before I write to someone new"
        self._channel.explain(self._user, f"Your private reply will follow, as {why}.")

    def refused(self, refusal: MessageRefusal) -> None:
        if self._on_refusal:
            self._on_refusal()
        cure = refusal.cure(bot=next(iter(self._channel.bot_names())))
        again = "say `secrets`" if self._is_secret else "ask again"
        self._channel.explain(
            self._user, f"I can't send you private messages, as {cure}, and then {again}."
        )
