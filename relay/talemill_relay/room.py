"""What a room does with a message, on any network: rate limit, caller, command, reply."""

import asyncio
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import SystemRandom
from weakref import WeakValueDictionary

from msgspec.structs import replace

from talemill_core.catalogue import GRAMMAR
from talemill_core.features.group import amendments, recording, secrets
from talemill_core.features.group.feature import MORE
from talemill_core.features.sharing import SHARING
from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.command import Access, Request
from talemill_core.kernel.context import Caller, PeopleNearby, Venue
from talemill_core.kernel.event import Actor
from talemill_core.kernel.grammar import Unknown
from talemill_core.kernel.play import in_character
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Role, Span, line, prose
from talemill_core.text.strings import shorten, tidy
from talemill_relay.adapter import Answer, Message, Player, digest_of
from talemill_relay.addressing import after_name, command_in
from talemill_relay.linked_room import LinkedRoom
from talemill_relay.publishing import replies
from talemill_relay.rate_limit import RateLimit, Verdict
from talemill_relay.recorder import Recorder
from talemill_relay.shared_campaign import SharedCampaign

log = logging.getLogger(__name__)

_DICE = SystemRandom()
_MOST_WAITING = 1_000
_STRAY_PASSWORD = re.compile(r"(?i)\W{0,8}(?:msg \S+ \W{0,8})?organi[sz]e:? \S+")
_NOT_HERE = (
    "On IRC, send `organise PASSWORD` to me privately. If others have just seen the password, have "
    "it changed. On Matrix, the organisers are the room's moderators."
)

# What a turn at the campaign yields: the answer, or the reading that will make it.
_Played = Answer | Callable[[], Answer] | None


@dataclass
class RoomSettings:
    """The same for every room, and changed in place by a reload."""

    prefix: str
    commands_per_minute: int
    story_link: replies.StoryLink = lambda campaign: ""


class Room:
    """One channel or Matrix room at a campaign: it turns what is heard there into answers."""

    def __init__(self, linked: LinkedRoom, shared: SharedCampaign, settings: RoomSettings) -> None:
        self.linked = linked
        self.adapter, self.pager, self.marks = linked.adapter, linked.pager, linked.marks
        self.shared = shared
        self._settings = settings
        self._limit = RateLimit()
        self._recorder = Recorder(shared.campaign)
        self._waiting = 0
        self._speaking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def hear(self, message: Message) -> Answer | None:
        """For anything said in the room. It never raises, and None means stay silent.

        Messages are played in the order of the calls, and each player's are answered in order.
        """
        if message.amends:
            return await self._amend(
                message, command_in(message.text, self._settings.prefix, self.adapter.bot_names())
            )
        names = self.adapter.bot_names()
        typed = (
            None if message.is_action else command_in(message.text, self._settings.prefix, names)
        )
        if typed is None:
            return await self._overhear(message)
        request = _parse(typed, self._settings.prefix)
        if isinstance(request, Unknown) and not request.near_miss:
            if not (typed.endswith("?") and after_name(message.text, self.adapter.bot_names())):
                return None
            request = Refusal("To ask the oracle, start with `ask` or `open`. Or try `help`")
        return await self._attempt(message, request, privately=False)

    def only_looks(self, message: Message) -> bool:
        """Whether hearing it again, or later, could do no harm."""
        typed = command_in(message.text, self._settings.prefix, self.adapter.bot_names())
        if typed is None or message.is_action or message.amends:
            return False
        request = _parse(typed, self._settings.prefix)
        return isinstance(request, Request) and request.command.access is Access.LOOK

    async def hear_privately(self, message: Message) -> Answer | None:
        if message.amends:  # only a secret is recorded from there, and it has no wording to edit
            return None if message.text else await self._amend(message, None)
        return await self._attempt(
            message, _parse(message.text, self._settings.prefix), privately=True
        )

    async def _amend(self, message: Message, typed: str | None) -> Answer | None:
        """No rate limit applies, since a deletion that was skipped would leave the words behind."""
        amended = digest_of(message.amends or "")
        request = amendments.deletion(amended)
        if message.text:
            parsed = _parse(typed or "", self._settings.prefix)
            command = parsed if isinstance(parsed, Request) else None
            request = amendments.revision(amended, message.text, command)
        work = partial(self._play, message, self._caller(message.player), request, privately=False)
        return await self._queue(message.player, work, privately=False)

    async def _overhear(self, message: Message) -> Answer | None:
        shared, caller = self.shared, self._caller(message.player)
        if shared.is_settled and not recording.is_recorded(shared.campaign.ledger.game, caller):
            return None
        if _STRAY_PASSWORD.fullmatch(message.text.strip()):
            refusal = Refusal(f"That was not recorded, in case it is a password. {_NOT_HERE}")
            return await self._attempt(message, refusal, privately=False)
        post = recording.post(message.text, is_action=message.is_action)
        if post is None or self._waiting >= _MOST_WAITING:
            return None
        record = partial(
            self._recorder.record, message, caller, post, self._settings.commands_per_minute
        )
        return await self._queue(message.player, record, privately=False)

    async def _attempt(
        self, message: Message, request: Request | Refusal, *, privately: bool
    ) -> Answer | None:
        player, allowance = message.player, self._settings.commands_per_minute
        # Under both, so that neither a new nick nor a new visit earns a fresh allowance.
        guises = filter(None, (player.id, player.nick_token))
        verdict = max(self._limit.judge(who, message.sent_at, allowance) for who in guises)
        if message.digest in self.shared.campaign.ledger.sources:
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
            caller = self._caller(player, with_people=request.command.takes(ArgumentKind.PEOPLE))
            work = partial(self._play, message, caller, request, privately=privately)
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
                log.exception("%s: a command from %s failed", self.adapter.label, player.id)
                fault = "Something went wrong on my side. `log` shows whether that was recorded."
                return self._refuse(player, fault, privately=privately)

        self._waiting += 1
        try:
            played = await self.shared.use(partial(guarded, work))
            if len(self.shared.rooms) > 1:
                self.shared.share()
            if not callable(played) and not self.adapter.answers_in_order:
                return played
            async with self._speaking.setdefault(player.id, asyncio.Lock()):
                while callable(played):
                    played = await self.shared.aside(partial(guarded, played))
                return played
        finally:
            self._waiting -= 1

    def _caller(self, player: Player, *, with_people: bool = False) -> Caller:
        nearby = None
        if with_people:
            others = (room.adapter for room in self.shared.rooms if room is not self.linked)
            linked = [person for adapter in others for person in adapter.members()]
            nearby = PeopleNearby([self.adapter.members(), linked], self.adapter.absent)
        return Caller(
            self._actor(player),
            Venue.CHAT,
            player.organiser,
            player.nick_token,
            nearby=nearby,
            provisional=player.provisional,
        )

    def _play(
        self, message: Message, caller: Caller, request: Request, *, privately: bool
    ) -> _Played:
        player, command = message.player, request.command
        if command is MORE:
            return partial(self.pager.more, player, privately=privately)
        if command.words == "catchup":
            return self._catch_up(message, caller, request, privately=privately)
        if command in SHARING.commands:
            campaign, link = self.shared.campaign, self._settings.story_link
            name = self._name(player)
            return replies.answer(request, campaign, link, self.pager, name, privately=privately)
        if command is secrets.ORGANISE:
            raise Refusal(_NOT_HERE)
        if command.access is Access.LOOK:
            look, name = self.shared.campaign.look(request, caller, _DICE), self._name(player)
            if privately:
                return lambda: self.pager.privately(player, look().lines)
            return lambda: self.pager.aloud(player, name, look().lines, move=False)
        if privately and command is not secrets.secret:
            raise Refusal("Play that in the room. In private I take `secret`, and what only looks.")
        reply, entry = self.shared.campaign.play(request, caller, _DICE, message.digest)
        if entry is None or entry.event.table_talk:
            return None
        name = self._name(player)
        if self.marks.seen == entry.id - 1:
            self.marks.seen = entry.id
        answer = self.pager.aloud(player, name, reply.lines, move=True)
        if hidden := entry.event.private_answer(entry.id):
            return Answer(
                answer.public, self.pager.privately(player, hidden).private, secret=True, move=True
            )
        return replace(answer, move=True)

    def _catch_up(
        self, message: Message, caller: Caller, request: Request, *, privately: bool
    ) -> Callable[[], Answer]:
        player, campaign = message.player, self.shared.campaign
        campaign.refresh()
        since = max(
            room.marks.caught_up.get(player.id, 0) for room in [self.linked, *self.shared.rooms]
        )
        since = self.marks.catch_up(player.id, message.source, since, campaign.ledger.last_id)
        look = campaign.look(request, replace(caller, caught_up=since), _DICE)
        self.linked.save_marks()
        sent = [] if privately else [line(self._name(player), ": sent privately.")]
        return lambda: Answer(
            self.pager.rows(sent),
            self.pager.privately(player, look().lines).private,
            on_refusal=partial(self.marks.take_back_catch_up, player.id, since),
        )

    def _actor(self, player: Player) -> Actor:
        return Actor(player.id, shorten(tidy(player.name), 60), self.adapter.label)

    def _name(self, player: Player) -> Span:
        return Role.NAME(in_character(self._actor(player), self.shared.campaign.ledger.game).label)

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
