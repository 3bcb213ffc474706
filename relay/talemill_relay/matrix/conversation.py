"""Reading one room, a message at a time, from a task of its own."""

import asyncio
import json
import logging
import time
from abc import ABC, abstractmethod
from contextlib import suppress

from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import counted, printable
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.api import Json, MatrixError, with_retries
from talemill_relay.matrix.events import (
    MessageText,
    RoomEvent,
    events_in,
    relation_of,
    said_in,
)
from talemill_relay.matrix.feed import EventPage, RoomFeed
from talemill_relay.matrix.outbox import RoomOutbox
from talemill_relay.matrix.records import Origin, RoomRecord, Undecrypted
from talemill_relay.matrix.sender import Sender
from talemill_relay.matrix.state import CREATE, MEMBER, POWER, RoomState
from talemill_relay.matrix.sync import PAGE

log = logging.getLogger(__name__)

# Seconds that a late key may take before: later messages go ahead; it is reported; it is given up.
_KEY_IN_TURN, _KEY_OVERDUE, _KEY_LOST = 3.0, 20.0, 86_400.0
_MOST_UNDECRYPTED = 200
_AUTHORITY = json.dumps({"types": [CREATE, POWER], "lazy_load_members": True})
_SEAL = ("session_id", "ciphertext")
_NO_KEY = (
    ": I can't decrypt {} of yours, as your app has not sent me the key. If it comes within a day, "
    "I will play what you sent. To start afresh in Element, type /discardsession."
)


class Conversation(ABC):
    """Decrypts a room's messages, hands each to `hear` once, and records that it has."""

    def __init__(self, account: Account, sender: Sender, record: RoomRecord) -> None:
        self.account = account
        self.record = record
        self.state = account.view.rooms[record.room_id]
        self.outbox = RoomOutbox(account, sender, record)
        self.is_caught_up = False
        self.has_backlog = False  # whether more messages were waiting, behind the one in hand
        self._feed = RoomFeed(account.server, record.room_id, account.view.token)
        self._authority: RoomState | None = None  # as of the message in hand
        self._deliveries_tried: int | None = None
        self._woken = asyncio.Event()
        self._playing = asyncio.Lock()
        self._task = asyncio.create_task(self._listen())

    @abstractmethod
    def greeting(self) -> list[Line]: ...

    @abstractmethod
    async def hear(self, origin: Origin, said: MessageText) -> None:
        """Play it, and leave the replies in an outbox."""

    @property
    def is_backed_up(self) -> bool:
        """An upgraded room takes no replies, and must be read to its end before they can move."""
        return self.outbox.is_full and not self.state.successor

    def offer(self, events: list[RoomEvent] | None, end: str) -> None:
        self._feed.offer(events, end)
        self.is_caught_up = False
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    async def stop(self) -> None:
        async with self._playing:
            self._task.cancel()
        await asyncio.gather(self._task, self.outbox.close(), return_exceptions=True)
        await self.account.records.save(self.record)

    async def _listen(self) -> None:
        while True:
            self._woken.clear()
            try:
                await self._retry_undecrypted()
                while page := await self._feed.page_after(self.record.cursor):
                    await self._read(page)
                    await self._report_undecrypted()
                self._arrive()  # for a room that the bot was in already
                await self._report_undecrypted()
            except Exception:
                log.exception("matrix: can't read %s, and will try again", self.record.room_id)
                self._feed = RoomFeed(
                    self.account.server, self.record.room_id, self.account.view.token
                )
                await asyncio.sleep(30)
                continue
            self.is_caught_up = not self._woken.is_set()
            self.account.rooms_changed.set()
            due = [one.since + _KEY_OVERDUE for one in self.record.undecrypted if not one.reported]
            with suppress(TimeoutError):
                async with asyncio.timeout(min(due) - time.time() if due else None):
                    await self._woken.wait()

    async def _read(self, page: EventPage) -> None:
        record, me = self.record, self.account.view.user
        if page.is_backfill:
            self._authority = None
        for event in page.events:
            self.has_backlog = page.is_backfill or event is not page.events[-1]
            if event.type == POWER:
                self._authority = None
            elif (event.type, event.state_key) == (MEMBER, me):
                if event.content.get("membership") == "join":
                    self._arrive()
            elif not record.has_arrived:  # after a crash, this page may come again
                self._mark_done(event.event_id)
            elif event.sender != me and event.event_id not in record.done:
                await self._take(event)
        record.cursor = page.end

    def _arrive(self) -> None:
        """A change of profile looks like a join too, but only the first counts."""
        if not self.record.has_arrived:
            self.record.has_arrived = True
            self.outbox.say(self.greeting())

    async def _take(self, event: RoomEvent) -> None:
        content = event.content
        if event.redacted_id:
            await self._take_redaction(event)
            return
        relation = relation_of(content)
        is_edit = relation.rel_type == "m.replace"
        if event.state_key is not None or not content or relation.rel_type == "m.annotation":
            return
        if is_edit and not relation.event_id:
            return
        origin = Origin(
            self.record.room_id,
            event.event_id,
            event.sender,
            event.origin_server_ts / 1000,
            (await self._authority_at(event)).is_organiser(event.sender),
            relation.event_id if relation.rel_type == "m.thread" else None,
            relation.in_reply_to is not None,
            relation.event_id if is_edit else None,
        )
        if event.type == "m.room.encrypted":
            session_id, ciphertext = (printable(str(content.get(key))) for key in _SEAL)
            await self._decrypt_and_play(Undecrypted(origin, session_id, ciphertext, time.time()))
        else:
            await self._retry_undecrypted()
            await self._play(origin, content)

    async def _take_redaction(self, event: RoomEvent) -> None:
        record, redacted = self.record, event.redacted_id
        may_redact = (await self._authority_at(event)).may_redact(event.sender)
        record.undecrypted = [
            one
            for one in record.undecrypted
            if one.origin.event_id != redacted
            or not (may_redact or one.origin.sender == event.sender)
        ]
        sent_at = event.origin_server_ts / 1000
        origin = Origin(
            record.room_id, event.event_id, event.sender, sent_at, may_redact, amends=redacted
        )
        await self._hear_once(origin, MessageText("", is_action=False))

    async def _authority_at(self, event: RoomEvent) -> RoomState:
        if self._authority is None:
            path = ("rooms", self.record.room_id, "context", event.event_id)
            try:
                context = await with_retries(
                    lambda: self.account.server.get(*path, limit=0, filter=_AUTHORITY),
                    f"read {self.record.room_id}",
                )
            except MatrixError:
                return self.state
            self._authority = RoomState(events_in(context.get("state", ())))
        return self._authority if CREATE in self._authority.settings else self.state

    async def _play(self, origin: Origin, content: Json) -> None:
        said = said_in(content, is_reply=origin.is_reply, is_edit=origin.amends is not None)
        await self._hear_once(origin, said)

    async def _hear_once(self, origin: Origin, said: MessageText | None) -> None:
        while self.is_backed_up:  # noqa: ASYNC110
            await asyncio.sleep(0.25)
        async with self._playing:
            if said:
                await self.hear(origin, said)
            if held := [one for one in self.record.undecrypted if one.origin == origin]:
                self.record.undecrypted.remove(held[0])
            else:
                self._mark_done(origin.event_id)
            # Before the next message, or a crash could turn a refusal into a move.
            await self.account.records.save(self.record)

    def _mark_done(self, event_id: str) -> None:
        self.record.done = [*self.record.done[-PAGE * 2 :], event_id]

    async def _decrypt(self, undecrypted: Undecrypted) -> Json | None:
        room_id = undecrypted.origin.room_id
        return await self.account.crypto.decrypt(
            room_id, undecrypted.session_id, undecrypted.ciphertext
        )

    async def _decrypt_and_play(self, undecrypted: Undecrypted) -> None:
        waiting = self.record.undecrypted
        is_first = all(one.origin.sender != undecrypted.origin.sender for one in waiting)
        deadline = time.monotonic() + _KEY_IN_TURN * is_first
        while (content := await self._decrypt(undecrypted)) is None and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        if content is not None:
            await self._retry_undecrypted()  # the same key may open earlier ones
            await self._play(undecrypted.origin, content)
            return
        if len(waiting) >= _MOST_UNDECRYPTED:
            await self._report_undecrypted(at_once=not waiting[0].reported)
        self.record.undecrypted = [*self.record.undecrypted[1 - _MOST_UNDECRYPTED :], undecrypted]
        self._mark_done(undecrypted.origin.event_id)
        await self.account.records.save(self.record)

    async def _retry_undecrypted(self) -> None:
        if self._deliveries_tried == self.account.crypto.deliveries:
            return
        was_away = self._deliveries_tried is None  # so a key that is here may have come in time
        self._deliveries_tried = self.account.crypto.deliveries
        for undecrypted in list(self.record.undecrypted):
            is_stale = undecrypted.reported and time.time() > undecrypted.since + _KEY_LOST
            if (was_away or not is_stale) and (
                content := await self._decrypt(undecrypted)
            ) is not None:
                await self._play(undecrypted.origin, content)
            elif is_stale:
                self.record.undecrypted.remove(undecrypted)

    async def _report_undecrypted(self, *, at_once: bool = False) -> None:
        """One notice covers all that is waiting from a sender."""
        await self._retry_undecrypted()
        unreported = [one for one in self.record.undecrypted if not one.reported]
        for first in unreported:
            if not first.reported and (at_once or time.time() >= first.since + _KEY_OVERDUE):
                theirs = [one for one in unreported if one.origin.sender == first.origin.sender]
                for one in theirs:
                    one.reported = True
                log.warning("matrix: no key has come from %s", first.origin.sender)
                name = Role.NAME(self.state.distinct_name(first.origin.sender))
                report = line(name, _NO_KEY.format(counted(len(theirs), "message")))
                self.outbox.reply(first.origin, [report], "sealed")
