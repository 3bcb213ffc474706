"""One campaign, and the rooms that play it."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import TypeVar

from talemill_core.features.group.turns import duration
from talemill_core.features.people import show_people
from talemill_core.kernel.game import Person, Wait
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Role, line, prose
from talemill_relay.echoes import Echoes
from talemill_relay.linked_room import LinkedRoom
from talemill_relay.news import news_for
from talemill_relay.right_of_way import RIGHT_OF_WAY
from talemill_relay.room_settings import RoomSettings
from talemill_relay.workers import Workers
from talemill_saves.campaign import Campaign

log = logging.getLogger(__name__)
Result = TypeVar("Result")


class SharedCampaign:
    """The campaign is used on a worker thread, by one caller at a time and in order of arrival, so
    a slow disk or a locked file holds up this campaign alone.
    """

    def __init__(self, campaign: Campaign, workers: Workers, settings: RoomSettings) -> None:
        self.campaign = campaign
        self.rooms: list[LinkedRoom] = []
        self.echoes = Echoes()
        self.settings = settings
        self._workers = workers
        self._lock = asyncio.Lock()
        self._sharing: asyncio.Task[None] | None = None
        self._trouble = ""
        self._replacements = 0
        self._last_purge = 0

    @property
    def is_settled(self) -> bool:
        """Whether the ledger can be trusted without a look at the file."""
        return not self._lock.locked() and not self.campaign.has_changed()

    async def use(self, work: Callable[[], Result]) -> Result:
        async with self._lock:
            RIGHT_OF_WAY.claim()
            result = await self.aside(work)
            if self._last_purge != self.campaign.ledger.last_purge:
                self._last_purge = self.campaign.ledger.last_purge
                for room in self.rooms:
                    room.pager.forget()  # `more` may be holding the purged words
            return result

    async def aside(self, work: Callable[[], Result]) -> Result:
        """For reading the journal, which needs no turn and may take seconds."""
        return await self._workers.do(work)

    def share(self) -> asyncio.Task[None] | None:
        """See that every room has heard what the others and the terminal did, and any ping due."""
        if self._sharing or not self._has_work():
            return None
        self._sharing = asyncio.create_task(self._share())
        return self._sharing

    def announce(self, room: LinkedRoom, rows: list[Line]) -> None:
        self.echoes.remember(rows, self.settings.prefix)
        room.adapter.announce(rows)

    def _has_work(self) -> bool:
        last_id = self.campaign.ledger.last_id
        return (
            self.campaign.has_changed()
            or self.campaign.has_notices
            or any(room.marks.seen is None for room in self.rooms)
            or any(room.adapter.is_ready and room.news_checked_to != last_id for room in self.rooms)
            or any(self._due_pings().values())
        )

    async def _share(self) -> None:
        try:
            ready = {room: room.member_ids() for room in self.rooms if room.adapter.is_ready}
            for room, rows in await self.use(lambda: self._gather(ready)):
                self.announce(room, rows)
            await self._ping()
        except Refusal as refusal:
            if str(refusal) != self._trouble:
                log.error("campaign %s: %s", self.campaign.name, refusal)
            self._trouble = str(refusal)
        except Exception:
            log.exception("campaign %s: can't share its news", self.campaign.name)
            await asyncio.sleep(5)
        else:
            self._trouble = ""
        finally:
            self._sharing = None

    def _gather(self, ready: dict[LinkedRoom, list[str]]) -> list[tuple[LinkedRoom, list[Line]]]:
        """A mark is saved before its news is sent: a crash may skip news, but never repeats it."""
        campaign = self.campaign
        campaign.refresh()
        last_id = campaign.ledger.last_id
        replaced = campaign.replacements != self._replacements
        self._replacements = campaign.replacements
        outgoing = []
        for notice in campaign.take_notices():
            log.warning("campaign %s: %s", campaign.name, notice)
            outgoing += [
                (room, room.pager.rows([line(Role.ALERT(notice.text))])) for room in self.rooms
            ]
        for room in self.rooms:
            if room.marks.seen is None or replaced or room.marks.seen > last_id:
                room.marks.rewind_to(last_id)
            if room not in ready:
                room.news_checked_to = None
                continue
            room.call_roll(ready[room], campaign.ledger)
            items = news_for(room, campaign.archive)
            room.marks.seen = room.news_checked_to = last_id
            room.save_marks(durable=bool(items))
            outgoing += [(room, rows) for rows in items]
        return outgoing

    def _due_pings(self) -> dict[LinkedRoom, list[Person]]:
        """Someone who is in none of the rooms gets their ping when they come back."""
        wait = self.campaign.ledger.game.group.wait
        if wait is None or wait.deadline is None or time.time() < wait.deadline:
            return {}
        owed = {person.id for person in wait.people}
        for room in self.rooms:
            if room.marks.pinged_for == _identity(wait):
                owed -= set(room.marks.pinged)
        due = {}
        for room in self.rooms if owed else ():
            if room.adapter.is_ready:
                due[room] = [person for person in room.adapter.members() if person.id in owed]
                owed -= {person.id for person in due[room]}
        return due

    async def _ping(self) -> None:
        wait = self.campaign.ledger.game.group.wait
        for room, people in self._due_pings().items():
            if wait and people:
                if room.marks.pinged_for != _identity(wait):
                    room.marks.pinged_for, room.marks.pinged = _identity(wait), []
                room.marks.pinged += [person.id for person in people]
                await self.use(room.save_marks)
                waited = duration(int(time.time()) - wait.since)
                nudge = f", a gentle nudge: it has been your turn for {waited}. Try `catchup`"
                room.adapter.ping(
                    people, room.pager.rows([line(show_people(people), *prose(nudge))])
                )


def _identity(wait: Wait) -> tuple[int, int]:
    return wait.entry, wait.since
