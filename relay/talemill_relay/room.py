"""What a room does with a message, on any network: rate limit, seat, command, reply."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from functools import partial
from random import SystemRandom
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from msgspec.structs import replace

from talemill_core.catalogue import GRAMMAR
from talemill_core.command import Access, Company, Seat, Venue
from talemill_core.errors import Refusal
from talemill_core.event import Actor, Entry
from talemill_core.grammar import Request, Unknown
from talemill_core.group import catchup, recording, secrets
from talemill_core.play import in_character
from talemill_core.reply import Line, Reply, Role, Span, line, prose
from talemill_core.text import shorten, tidy
from talemill_relay.addressing import after_name, command_in
from talemill_relay.marks import MarksFile
from talemill_relay.paging import Pager
from talemill_relay.place import Answer, Message, Place, Player
from talemill_relay.rate_limit import RateLimit, Verdict
from talemill_relay.recorder import Recorder
from talemill_relay.table import Table

if TYPE_CHECKING:
    from talemill_relay.hub import Hub

log = logging.getLogger(__name__)

_DICE = SystemRandom()
_MOST_WAITING = 1_000

# What a turn at the table yields: the answer, or the reading that will make it.
_Played = Answer | Callable[[], Answer] | None


class Room:
    def __init__(self, hub: "Hub", place: Place, table: Table) -> None:
        self.place = place
        self.table = table
        self.pager = Pager(place)
        self.shared: int | None = None  # the last entry weighed as news since the bot arrived
        self._hub = hub
        self._marks_file = MarksFile(hub.shelf.folder, table.campaign.name, place.label)
        self.marks = self._marks_file.marks
        self._limit = RateLimit()
        self._recorder = Recorder(table.campaign)
        self._waiting = 0
        self._speaking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def save_marks(self, *, durable: bool = True) -> None:
        self._marks_file.save(durable=durable)

    async def hear(self, message: Message) -> Answer | None:
        """For anything said in the room. It never raises, and None means stay silent.

        Messages are played in the order of the calls, and each player's are answered in order.
        """
        names = self.place.bot_names()
        typed = None if message.is_action else command_in(message.text, self._hub.prefix, names)
        if typed is None:
            return await self._overhear(message)
        request = _parse(typed, self._hub.prefix)
        if isinstance(request, Unknown) and not request.near_miss:
            if not (typed.endswith("?") and after_name(message.text, self.place.bot_names())):
                return None
            request = Refusal("To ask the oracle, start with `ask` or `open`. Or try `help`")
        return await self._attempt(message, request, privately=False)

    async def hear_privately(self, message: Message) -> Answer | None:
        return await self._attempt(message, _parse(message.text, self._hub.prefix), privately=True)

    async def _overhear(self, message: Message) -> Answer | None:
        table, seat = self.table, self._seat(message.player)
        if table.is_settled and not recording.is_recorded(table.campaign.ledger.game, seat):
            return None
        post = recording.post(message.text, is_action=message.is_action)
        if post is None or self._waiting >= _MOST_WAITING:
            return None
        record = partial(self._recorder.record, message, seat, post, self._hub.commands_per_minute)
        return await self._queue(message.player, record, privately=False)

    async def _attempt(
        self, message: Message, request: Request | Refusal, *, privately: bool
    ) -> Answer | None:
        player, allowance = message.player, self._hub.commands_per_minute
        # Under both, so that neither a new nick nor a new visit earns a fresh allowance.
        guises = filter(None, (player.id, player.tenure))
        verdict = max(self._limit.judge(who, message.sent_at, allowance) for who in guises)
        if message.digest in self.table.campaign.ledger.sources:
            verdict = Verdict.ALLOW  # it has been played, and its reply is owed
        if verdict is Verdict.IGNORE:
            return None
        if verdict is Verdict.WARN:
            request = Refusal(
                f"Slow down: I play {allowance} commands a minute, and skip the rest."
            )
        if self._waiting >= _MOST_WAITING:
            return self._refuse(player, "I am too far behind to play that.", privately=privately)
        work: Callable[[], _Played]
        if isinstance(request, Refusal):
            work = partial(self._refuse, player, str(request), privately=privately)
        else:
            seat = self._seat(player, with_company=request.command.names_people)
            work = partial(self._play, message, seat, request, privately=privately)
        return await self._queue(player, work, privately=privately)

    async def _queue(
        self, player: Player, work: Callable[[], _Played], *, privately: bool
    ) -> Answer | None:
        """A long search runs after its turn, so that it holds up its own player alone."""

        def guarded(step: Callable[[], _Played]) -> _Played:
            try:
                return step()
            except Refusal as refusal:
                return self._refuse(player, str(refusal), privately=privately)
            except Exception:
                log.exception("%s: a command from %s failed", self.place.label, player.id)
                fault = "Something went wrong on my side. `log` shows whether that was recorded."
                return self._refuse(player, fault, privately=privately)

        self._waiting += 1
        try:
            played = await self.table.use(partial(guarded, work))
            if len(self.table.rooms) > 1:
                self.table.share()
            async with self._speaking.setdefault(player.id, asyncio.Lock()):
                while callable(played):
                    played = await self.table.aside(partial(guarded, played))
                return played
        finally:
            self._waiting -= 1

    def _seat(self, player: Player, *, with_company: bool = False) -> Seat:
        company = None
        if with_company:
            others = (room.place for room in self.table.rooms if room is not self)
            linked = [person for place in others for person in place.members()]
            company = Company([self.place.members(), linked], self.place.absent)
        return Seat(
            self._actor(player), Venue.CHAT, player.organiser, player.tenure, company=company
        )

    def _play(self, message: Message, seat: Seat, request: Request, *, privately: bool) -> _Played:
        player, command = message.player, request.command
        if command is catchup.MORE:
            return partial(self.pager.more, player, privately=privately)
        if command is catchup.catchup:
            return self._catch_up(message, seat, request, privately=privately)
        if privately and command.access is not Access.LOOK and command is not secrets.secret:
            raise Refusal("Play that in the room. In private I take `secret`, and what only looks.")
        reply, entry = self.table.campaign.play(request, seat, _DICE, message.digest)
        name = self._name(player)
        if entry is None:
            show = partial(self.pager.aloud, player, name, reply.lines, move=False)
            show = partial(self.pager.privately, player, reply.lines) if privately else show
            return show if isinstance(reply.lines, Iterator) else show()
        if self.marks.seen == entry.id - 1:
            self.marks.seen = entry.id
        answer = self.pager.aloud(player, name, _with_question(reply, entry), move=True)
        if hidden := secrets.for_the_roller(entry):
            return Answer(answer.public, self.pager.privately(player, hidden).private, secret=True)
        return answer

    def _catch_up(
        self, message: Message, seat: Seat, request: Request, *, privately: bool
    ) -> Answer:
        player, campaign = message.player, self.table.campaign
        campaign.refresh()
        since = max(room.marks.caught_up.get(player.id, 0) for room in [self, *self.table.rooms])
        since = self.marks.catch_up(player.id, message.source, since, campaign.ledger.last_id)
        reply, _ = campaign.play(request, replace(seat, caught_up=since), _DICE)
        self.save_marks()
        sent = [] if privately else [line(self._name(player), ": sent privately.")]
        return Answer(self.pager.rows(sent), self.pager.privately(player, reply.lines).private)

    def _actor(self, player: Player) -> Actor:
        return Actor(player.id, shorten(tidy(player.name), 60), self.place.label)

    def _name(self, player: Player) -> Span:
        return Role.NAME(in_character(self._actor(player), self.table.campaign.ledger.game).label)

    def _refuse(self, player: Player, reason: str, *, privately: bool) -> Answer:
        if privately:
            return Answer(private=self.pager.rows([prose(reason)]))
        return Answer(public=self.pager.rows([line(self._name(player), ": ", *prose(reason))]))


def _parse(typed: str, prefix: str) -> Request | Refusal:
    try:
        request = GRAMMAR.parse(typed, Venue.CHAT)
    except Refusal as refusal:
        return refusal
    if any(command_in(later, prefix, ()) for later in typed.splitlines()[1:]):
        return Refusal("Send one command in each message. None of those was played.")
    return request


def _with_question(reply: Reply, entry: Entry) -> list[Line]:
    """Others talk between a question and its answer, so the answer says which it belongs to."""
    lines = list(reply.lines)
    if asked := entry.event.asked():
        at = len(entry.events) - 1  # each event that prepares the way takes one line
        lines[at] = line(*lines[at], Role.FAINT(f"  “{shorten(asked, 50)}”"))
    return lines
