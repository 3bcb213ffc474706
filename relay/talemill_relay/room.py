"""What a room does with a message, on any network: prefix, rate limit, seat, command, reply."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from random import SystemRandom
from typing import TYPE_CHECKING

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
from talemill_relay.marks import MarksFile
from talemill_relay.paging import Pager
from talemill_relay.place import Answer, Message, Place, Player
from talemill_relay.rate_limit import RateLimit, Verdict
from talemill_relay.table import Table

if TYPE_CHECKING:
    from talemill_relay.hub import Hub

log = logging.getLogger(__name__)

_DICE = SystemRandom()
_MOST_WAITING = 1_000
_POSTS_PER_COMMAND = 4  # a pasted paragraph arrives on IRC as many lines
_COMMAND_START = re.compile(r"\w|=>")


class Room:
    def __init__(self, hub: "Hub", place: Place, table: Table) -> None:
        self.place = place
        self.table = table
        self.pager = Pager(place)
        self.shared: int | None = None  # the last entry weighed as news since the bot arrived
        self._hub = hub
        self._marks_file = MarksFile(hub.shelf.folder, table.campaign.name, place.label)
        self.marks = self._marks_file.marks
        if self.marks.seen is None and table.is_settled:  # otherwise the next `share` sets it
            self.marks.seen = table.campaign.ledger.last_id
        self._limit = RateLimit()
        self._posts = RateLimit()
        self._waiting = 0

    def save_marks(self, *, durable: bool = True) -> None:
        self._marks_file.save(durable=durable)

    async def hear(self, message: Message) -> Answer | None:
        """For anything said in the room. It never raises, and None means stay silent.

        Messages are played in the order of the calls.
        """
        typed = None if message.is_action else self._addressed(message.text)
        if typed is None:
            return await self._overhear(message)
        return await self.obey(replace(message, text=typed), privately=False)

    async def obey(self, message: Message, *, privately: bool) -> Answer | None:
        request: Request | Refusal
        try:
            request = GRAMMAR.parse(message.text, Venue.CHAT)
        except Refusal as refusal:
            if isinstance(refusal, Unknown) and not refusal.near_miss and not privately:
                return None
            request = refusal
        return await self._attempt(message, request, privately=privately)

    def _addressed(self, text: str) -> str | None:
        """What follows the prefix or the bot's name."""
        text = text.strip()
        prefix = self._hub.prefix
        for name in self.place.bot_names():
            if text[: len(name) + 1].casefold() in (f"{name}:".casefold(), f"{name},".casefold()):
                text = prefix + text[len(name) + 1 :].strip().removeprefix(prefix)
                break
        is_command = text.startswith(prefix) and _COMMAND_START.match(text, len(prefix))
        return text.removeprefix(prefix) if is_command else None

    async def _overhear(self, message: Message) -> Answer | None:
        table, seat = self.table, self._seat(message.player)
        if table.is_settled and not recording.is_recorded(table.campaign.ledger.game, seat):
            return None
        request = recording.post(message.text, is_action=message.is_action)
        if request is None or self._waiting >= _MOST_WAITING:
            return None
        return await self._queue(message, lambda: self._record(message, seat, request))

    def _record(self, message: Message, seat: Seat, request: Request) -> Answer | None:
        campaign = self.table.campaign
        with suppress(Refusal):  # if it was recording, `play` is refused likewise, and says so
            campaign.refresh()
        if not recording.is_recorded(campaign.ledger.game, seat):
            return None
        allowance = self._hub.commands_per_minute * _POSTS_PER_COMMAND
        match self._posts.judge(_sender(message.player), message.sent_at, allowance):
            case Verdict.ALLOW:
                campaign.play(request, seat, _DICE, _digest(message.source))
            case Verdict.WARN:
                raise Refusal(f"Only {allowance} posts a minute are recorded; that one was not.")
        return None

    async def _attempt(
        self, message: Message, request: Request | Refusal, *, privately: bool
    ) -> Answer | None:
        player, allowance = message.player, self._hub.commands_per_minute
        verdict = self._limit.judge(_sender(player), message.sent_at, allowance)
        if _digest(message.source) in self.table.campaign.ledger.sources:
            verdict = Verdict.ALLOW  # it has been played, and its reply is owed
        if verdict is Verdict.IGNORE:
            return None
        if verdict is Verdict.WARN:
            request = Refusal(
                f"Slow down: I play {allowance} commands a minute, and skip the rest."
            )
        elif self._waiting >= _MOST_WAITING:
            request = Refusal("I am too far behind to play that. Try again soon.")
        if isinstance(request, Refusal):
            return self._refuse(player, str(request), privately=privately)
        seat = self._seat(player, request)
        play = partial(self._play, message, seat, request, privately=privately)
        return await self._queue(message, play, privately=privately)

    async def _queue(
        self, message: Message, work: Callable[[], Answer | None], *, privately: bool = False
    ) -> Answer | None:
        self._waiting += 1
        try:
            return await self.table.use(work)
        except Refusal as refusal:
            return self._refuse(message.player, str(refusal), privately=privately)
        except Exception:
            log.exception("%s: a command from %s failed", self.place.label, message.player.id)
            fault = "Something went wrong on my side. `log` shows whether that was recorded."
            return self._refuse(message.player, fault, privately=privately)
        finally:
            self._waiting -= 1
            if len(self.table.rooms) > 1:
                self.table.share()

    def _seat(self, player: Player, request: Request | None = None) -> Seat:
        company = None
        if request and "PLAYER" in request.command.arguments:
            others = (room.place for room in self.table.rooms if room is not self)
            linked = [person for place in others for person in place.members()]
            company = Company([self.place.members(), linked], self.place.absent)
        actor = Actor(player.id, shorten(tidy(player.name), 60), self.place.label)
        return Seat(actor, Venue.CHAT, player.organiser, player.tenure, company=company)

    def _play(self, message: Message, seat: Seat, request: Request, *, privately: bool) -> Answer:
        player, command = message.player, request.command
        if command is catchup.MORE:
            return self.pager.more(player, privately=privately)
        if command is catchup.catchup:
            return self._catch_up(message, seat, request, privately=privately)
        if privately and command.access is not Access.LOOK and command is not secrets.secret:
            raise Refusal("Play that in the room. In private I take `secret`, and what only looks.")
        reply, entry = self.table.campaign.play(request, seat, _DICE, _digest(message.source))
        if entry is None:
            if privately:
                return self.pager.privately(player, reply.lines)
            return self.pager.aloud(player, self._name(player), reply.lines)
        if self.marks.seen == entry.id - 1:
            self.marks.seen = entry.id
        answer = self.pager.aloud(
            player, Role.NAME(entry.actor.label), _with_question(reply, entry)
        )
        if hidden := secrets.for_the_roller(entry):
            return Answer(answer.public, self.pager.privately(player, hidden).private, secret=True)
        return answer

    def _catch_up(
        self, message: Message, seat: Seat, request: Request, *, privately: bool
    ) -> Answer:
        player = message.player
        mark = max(room.marks.caught_up.get(player.id, 0) for room in self.table.rooms)
        if message.source:  # if a crash brings it again, it must begin where it did before
            source, began = self.marks.last_catchup.get(player.id, ("", 0))
            mark = began if source == message.source else mark
            self.marks.last_catchup[player.id] = (message.source, mark)
        reply, _ = self.table.campaign.play(request, replace(seat, caught_up=mark), _DICE)
        self.marks.caught_up[player.id] = self.table.campaign.ledger.last_id
        self.save_marks()
        sent = [] if privately else [line(self._name(player), ": sent privately.")]
        return Answer(self.pager.rows(sent), self.pager.privately(player, reply.lines).private)

    def _name(self, player: Player) -> Span:
        actor = Actor(player.id, shorten(tidy(player.name), 60))
        return Role.NAME(in_character(actor, self.table.campaign.ledger.game).label)

    def _refuse(self, player: Player, reason: str, *, privately: bool) -> Answer:
        if privately:
            return Answer(private=self.pager.rows([prose(reason)]))
        return Answer(public=self.pager.rows([line(self._name(player), ": ", *prose(reason))]))


def _sender(player: Player) -> str:
    """Changing nick earns no fresh allowance."""
    return player.tenure or player.id


def _digest(source: str | None) -> bytes | None:
    return blake2b(source.encode(), digest_size=8).digest() if source else None


def _with_question(reply: Reply, entry: Entry) -> list[Line]:
    """Others talk between a question and its answer, so the answer says which it belongs to."""
    lines = list(reply.lines)
    if asked := entry.event.asked():
        at = len(entry.events) - 1  # each event that prepares the way takes one line
        lines[at] = line(*lines[at], Role.FAINT(f"  “{shorten(asked, 50)}”"))
    return lines
