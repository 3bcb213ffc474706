"""A Matrix room, that plays a campaign."""

import asyncio
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from talemill_core.kernel.game import Person
from talemill_core.text.reply import Line, Role, line, prose
from talemill_core.text.strings import fold
from talemill_relay import naming
from talemill_relay.adapter import Message, Player
from talemill_relay.matrix import render
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.conversation import Conversation
from talemill_relay.matrix.events import MessageText
from talemill_relay.matrix.records import Origin, Reading, RoomRecord
from talemill_relay.matrix.sender import Sender
from talemill_relay.matrix.state import localpart

_USER_ID = re.compile(r"@[!-9;-~]{1,200}:[\w.:\[\]-]{1,200}")
_HEAD_START = 0.015  # seconds for which a look holds back a backlog, to keep its replies in order


class GameRoom(Conversation):
    """A RoomAdapter for Matrix."""

    answers_in_order = False

    def __init__(
        self,
        account: Account,
        sender: Sender,
        record: RoomRecord,
        campaign: str,
        games: Callable[[], Sequence[Self]],
    ) -> None:
        """Raises Refusal if the campaign can't be made."""
        account.hub.campaign(campaign)  # before any task is started
        super().__init__(account, sender, record)
        self._games = games
        self.label = record.label
        self.campaign = campaign
        self.room = account.hub.attach(self, campaign)
        self._readers: set[asyncio.Task[None]] = set()
        for reading in record.readings:
            self._start_reading(reading)

    async def stop(self) -> None:
        await super().stop()
        for task in self._readers:
            task.cancel()
        await self.room.shared.use(self.room.linked.save_marks)
        self.account.hub.detach(self.room)

    def greeting(self) -> list[Line]:
        return [
            line(
                "I am talemill, a game master in a box. The campaign here is ",
                Role.NAME(self.room.switcher.campaigns.title),
                ".",
            ),
            prose("Try `ask: is it raining?` or `roll 2d6`; `help` has the rest."),
        ]

    async def hear(self, origin: Origin, said: MessageText) -> None:
        message = self._message(origin, said)
        if not self.room.only_looks(message):
            await self._answer(origin, message)
            return
        is_first = all(one.origin.sender != origin.sender for one in self.record.readings)
        self.record.readings.append(reading := Reading(origin, said.text))
        head_start = _HEAD_START if is_first and self.has_backlog else 0
        await asyncio.wait([self._start_reading(reading)], timeout=head_start)

    def _start_reading(self, reading: Reading) -> asyncio.Task[None]:
        async def read() -> None:
            origin = reading.origin
            await self._answer(
                origin, self._message(origin, MessageText(reading.text, is_action=False))
            )
            self.record.readings.remove(reading)

        task = asyncio.create_task(read())
        self._readers.add(task)
        task.add_done_callback(self._readers.discard)
        return task

    def _message(self, origin: Origin, said: MessageText) -> Message:
        player = Player(origin.sender, self.state.distinct_name(origin.sender), origin.by_organiser)
        return Message(
            player, said.text, origin.sent_at, origin.event_id, said.is_action, origin.amends
        )

    async def _answer(self, origin: Origin, message: Message) -> None:
        answer = await self.room.hear(message)
        if answer and answer.export:
            self.outbox.send_export(origin, answer.export)
        elif answer:
            is_one_move = answer.move and "\n" not in message.text
            (self.outbox.reply_to_move if is_one_move else self.outbox.reply)(origin, answer.public)
            # They may have left since they asked, and a catch-up tells of the game as it is now.
            if answer.secret or self.state.membership(origin.sender) == "join":
                self.outbox.reply_privately(origin, answer.private)

    def player(self, user: str) -> Player | None:
        """As they stand now, if they are in the room."""
        if self.state.membership(user) != "join":
            return None
        return Player(user, self.state.distinct_name(user), self.state.is_organiser(user))

    @property
    def is_ready(self) -> bool:
        """While it is not, the campaign holds its news back, and condenses it."""
        return self.account.view.is_live and self.record.has_arrived and not self.outbox.is_full

    def bot_names(self) -> Iterable[str]:
        """The id comes first, or `@talemill:` would match and leave the server's name behind."""
        me = self.account.view.user
        return me, me[1:], self.state.display_name(me), localpart(me), f"@{localpart(me)}"

    def is_called(self, word: str) -> bool:
        """A label means one room alone, so that two of the same name can be told apart."""
        if fold(word) in (fold(game.label) for game in self._games()):
            return fold(word) == fold(self.label)
        state, record = self.state, self.record
        aliases = [name for name in (record.setting, state.alias) if name.startswith("#")]
        short = [f"#{name}" for name in (naming.slug(state.name), *map(localpart, aliases))]
        return fold(word) in map(fold, (record.room_id, record.setting, *aliases, *short))

    def members(self) -> list[Person]:
        users = (user for user in self.state.users("join") if user != self.account.view.user)
        return [Person(user, self.state.display_name(user)) for user in users]

    def absent(self, name: str) -> Person | None:
        return Person(name, localpart(name)) if _USER_ID.fullmatch(name) else None

    def rows(self, told: Line, /) -> list[Line]:
        return render.rows(told, self.account.hub.prefix)

    def fits_in_room(self, rows: Sequence[Line]) -> bool:
        return True  # a page is one message

    def page_length(self, rows: Sequence[Line]) -> int:
        return render.page_length(rows, self.account.hub.prefix)

    def announce(self, rows: Sequence[Line]) -> None:
        self.outbox.announce(rows)

    def ping(self, people: Sequence[Person], rows: Sequence[Line]) -> None:
        self.outbox.say(rows, pings=[person.id for person in people])
