"""What a room does with a message, on any network: divide it, limit it, queue it and answer it."""

import asyncio
import re
from collections.abc import Callable, Sequence
from functools import partial
from weakref import WeakValueDictionary

from talemill_core.features.group import recording
from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.command import Access, Request
from talemill_core.kernel.context import Caller, PeopleNearby, Venue
from talemill_core.kernel.event import Actor
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import shorten, tidy
from talemill_relay.adapter import Answer, Message, Player, RoomAdapter, as_one
from talemill_relay.linked_room import LinkedRoom
from talemill_relay.paging import Pager
from talemill_relay.parts import NotUnderstood, Part, Post, lone_command, parts_of, source_of
from talemill_relay.rate_limit import RateLimit, Verdict
from talemill_relay.room_settings import RoomSettings
from talemill_relay.seating import Seat
from talemill_relay.shared_campaign import SharedCampaign
from talemill_relay.switching import Switcher, is_about_campaigns
from talemill_relay.turn import HOW_TO_ORGANISE, Pending, Turn

_MOST_WAITING = 1_000
_HINTS_PER_MINUTE = 6  # few, so that two bots can't keep each other talking
_STRAY_PASSWORD = re.compile(r"(?i)\W{0,8}(?:msg \S+ \W{0,8})?organi[sz]e:? \S+")


class Room:
    """One channel or Matrix room: it turns what is heard there into answers."""

    def __init__(self, adapter: RoomAdapter, switcher: Switcher, settings: RoomSettings) -> None:
        self.adapter = adapter
        self.switcher = switcher
        self._settings = settings
        self._limit = RateLimit()
        self._hints = RateLimit()
        self._waiting = 0
        self._switching = asyncio.Lock()
        self._speaking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def linked(self) -> LinkedRoom:
        return self.switcher.seat.linked

    @property
    def shared(self) -> SharedCampaign:
        return self.switcher.seat.shared

    @property
    def pager(self) -> Pager:
        return self.linked.pager

    @property
    def _game(self) -> Game:
        return self.shared.campaign.ledger.game

    async def hear(self, message: Message) -> Answer | None:
        """For anything said in the room. It never raises, and None means stay silent.

        Messages are played in the order of the calls, and each player's are answered in order.
        """
        if message.amends:
            return await self._amend(message)
        if self.shared.echoes.has(message.text):
            return None
        return await self._attempt(message, self._read(message), privately=False)

    async def hear_privately(self, message: Message) -> Answer | None:
        if message.amends:  # only a secret is recorded from there, and it has no wording to edit
            return None if message.text else await self._amend(message)
        command = lone_command(message.text, self._settings.prefix, self._game)
        return await self._attempt(message, [command], privately=True)

    def only_looks(self, message: Message) -> bool:
        """Whether hearing it again, or later, could do no harm."""
        parts = [] if message.amends else self._read(message)
        return bool(parts) and all(
            isinstance(part, Request) and part.command.access is Access.LOOK for part in parts
        )

    def _read(self, message: Message) -> list[Part]:
        try:
            parts = parts_of(message, self._settings.prefix, self.adapter.bot_names(), self._game)
        except Refusal as refusal:
            return [refusal]
        if len(parts) > 1 and any(map(is_about_campaigns, parts)):
            return [Refusal("Send `campaign` by itself. Nothing there was played or recorded.")]
        return parts

    async def _attempt(
        self, message: Message, parts: Sequence[Part], *, privately: bool
    ) -> Answer | None:
        async with self._switching:  # what follows a switch is for the campaign that it opens
            seat = self.switcher.seat
            admitted = [self._admit(message, part, number) for number, part in enumerate(parts)]
            if all(part is None for part in admitted):
                return None
            requests = [part for part in admitted if isinstance(part, Request)]
            names_people = any(one.command.takes(ArgumentKind.PEOPLE) for one in requests)
            caller = self._caller(message.player, with_people=names_people)
            turn = Turn(seat, message, caller, privately=privately)
            if self._waiting >= _MOST_WAITING:
                return turn.refuse("I am too far behind to play that.") if requests else None
            if requests and is_about_campaigns(requests[0]):
                return await self.switcher.obey(
                    requests[0], turn, caller, message.source, privately=privately
                )
        return await self._queue(seat, message.player, turn, partial(turn.play, admitted))

    def _admit(self, message: Message, part: Part, number: int) -> Part | None:
        """What is to be played in its place, if anything."""
        player, shared = message.player, self.shared
        if isinstance(part, Post) and not recording.has_dice(part.text):
            may_record = number > 0 or not shared.is_settled  # an earlier part may turn it on
            if not (may_record or recording.is_recorded(self._game, self._caller(player))):
                return None
            if not _STRAY_PASSWORD.fullmatch(part.text.strip()):
                return part
            part = Refusal(f"That was not recorded, in case it is a password. {HOW_TO_ORGANISE}")
        elif isinstance(part, NotUnderstood) and not self._may_hint(message):
            return None
        allowance = self._settings.commands_per_minute
        # Under both, so that neither a new nick nor a new visit earns a fresh allowance.
        guises = filter(None, (player.id, player.nick_token))
        verdict = max(self._limit.judge(who, message.sent_at, allowance) for who in guises)
        is_owed = source_of(message.source, number) in shared.campaign.ledger.sources
        if verdict is Verdict.ALLOW or is_owed:
            return part
        if verdict is Verdict.WARN:
            return Refusal(f"Slow down: I play {allowance} commands a minute, and skip the rest.")
        return None

    def _may_hint(self, message: Message) -> bool:
        verdict = self._hints.judge(message.player.id, message.sent_at, _HINTS_PER_MINUTE)
        return verdict is Verdict.ALLOW

    async def _amend(self, message: Message) -> Answer | None:
        """No rate limit applies, since a deletion that was skipped would leave the words behind."""
        player = message.player
        names = list(self.adapter.bot_names())
        read = partial(parts_of, message, self._settings.prefix, names, self._game)
        answers = []
        for seat in self.switcher.every_seat():  # the message may be from before a switch
            turn = Turn(seat, message, self._caller(player), privately=False)
            answers.append(await self._queue(seat, player, turn, partial(turn.amend, read)))
        return as_one(answers)

    async def _queue(
        self, seat: Seat, player: Player, turn: Turn, work: Callable[[], list[Pending]]
    ) -> Answer | None:
        """A long search runs after its turn, so that it holds up its own player alone."""
        shared = seat.shared
        self._waiting += 1
        try:
            pending = await shared.use(work)
            if seat.neighbours:
                shared.share()
            must_wait = self.adapter.answers_in_order and player.id in self._speaking
            if must_wait or any(map(callable, pending)):
                async with self._speaking.setdefault(player.id, asyncio.Lock()):
                    pending = [
                        await shared.aside(partial(turn.guarded, one)) if callable(one) else one
                        for one in pending
                    ]
        finally:
            self._waiting -= 1
        answer = as_one(one for one in pending if isinstance(one, Answer))
        if answer:
            shared.echoes.remember(answer.public, self._settings.prefix)
        return answer

    def _caller(self, player: Player, *, with_people: bool = False) -> Caller:
        nearby = None
        if with_people:
            others = (room.adapter for room in self.switcher.seat.neighbours)
            linked = [person for adapter in others for person in adapter.members()]
            nearby = PeopleNearby([self.adapter.members(), linked], self.adapter.absent)
        return Caller(
            Actor(player.id, shorten(tidy(player.name), 60), self.adapter.label),
            Venue.CHAT,
            player.organiser,
            player.nick_token,
            nearby=nearby,
            provisional=player.provisional,
        )
