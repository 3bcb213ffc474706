"""One logged-in device at work: the sync loop, and the conversations that it feeds."""

import asyncio
import logging
import time

from talemill_core.text.errors import Refusal
from talemill_relay.backoff import Backoff
from talemill_relay.config import MatrixConfig
from talemill_relay.hub import Hub
from talemill_relay.matrix import naming
from talemill_relay.matrix.api import Homeserver, MatrixError
from talemill_relay.matrix.conversation import Conversation
from talemill_relay.matrix.crypto import Crypto
from talemill_relay.matrix.direct_room import DirectRoom
from talemill_relay.matrix.game_room import GameRoom
from talemill_relay.matrix.records import RoomRecord, RoomRecords
from talemill_relay.matrix.room_joiner import RoomJoiner
from talemill_relay.matrix.sender import Sender
from talemill_relay.matrix.state import localpart
from talemill_relay.matrix.sync import SyncView

log = logging.getLogger(__name__)

_SHORTEST_IDLE_SYNC = 1.0  # seconds, in case a homeserver or a proxy won't hold a request open


class Session:
    def __init__(
        self,
        config: MatrixConfig,
        hub: Hub,
        server: Homeserver,
        user: str,
        crypto: Crypto,
        records: RoomRecords,
    ) -> None:
        self.config = config
        self.hub = hub
        self.server = server
        self.crypto = crypto
        self.records = records
        self.view = SyncView(server, user)
        self.conversations: dict[str, Conversation] = {}
        self.sender = Sender(self)
        self.joiner = RoomJoiner(self)
        self._refusals: dict[str, str] = {}

    def games(self) -> list[GameRoom]:
        rooms = (one for one in self.conversations.values() if isinstance(one, GameRoom))
        return [room for room in rooms if room.record.room_id in self.view.rooms]

    def reconfigure(self, config: MatrixConfig) -> None:
        self.config = config
        if self.view.token:
            self.joiner.retries.retry_now()
            self.joiner.wake()

    async def run(self) -> None:
        """Until cancelled, or until the token or the keys fail."""
        works = (self._sync(), self.joiner.run(), self.crypto.keep_up())
        tasks = [asyncio.create_task(work) for work in works]
        try:
            await next(asyncio.as_completed(tasks))
        finally:
            self.view.is_live = False
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, self.joiner.retries.close(), return_exceptions=True)
            await asyncio.gather(*map(self.close_room, list(self.conversations)))

    async def open_rooms(self) -> None:
        """Have a conversation in every room that calls for one, and in no other."""
        for record in self.records.all():
            state = self.view.rooms.get(record.room_id)
            if state and (record.setting or (record.invited and not state.is_space)):
                await self._name(record, state.name or localpart(state.alias))
            if (opened := self.conversations.get(record.room_id)) and (
                opened.state is not state
                or self._campaign(record) != getattr(opened, "campaign", "")
            ):
                await self.close_room(record.room_id)
        # With no pause between them, so that a direct room never misses one of its player's games.
        for record in self.records.all():
            if record.room_id in self.view.rooms and record.room_id not in self.conversations:
                self._open_room(record)

    async def close_room(self, room_id: str) -> None:
        if conversation := self.conversations.get(room_id):
            await conversation.stop()
            del self.conversations[room_id]

    def _campaign(self, record: RoomRecord) -> str:
        return self.config.rooms.get(record.setting, record.campaign)

    async def _name(self, record: RoomRecord, title: str) -> None:
        if record.label and (record.campaign or not record.invited):
            return
        if not record.label:
            wish = localpart(record.setting) if record.setting.startswith("#") else title
            record.label = naming.new_label(wish, [one.label for one in self.records.all()])
        if record.invited:
            record.campaign = naming.new_campaign(title, self.hub.store)
        await self.records.save(record)

    def _open_room(self, record: RoomRecord) -> None:
        room_id = record.room_id
        if record.partner:
            self.conversations[room_id] = DirectRoom(self, record)
        elif record.label and (campaign := self._campaign(record)):
            try:
                self.conversations[room_id] = GameRoom(self, record, campaign)
            except Refusal as refusal:
                if self._refusals.get(room_id) != str(refusal):
                    log.error("matrix: %s is not served: %s", record.label, refusal)
                self._refusals[room_id] = str(refusal)
            else:
                log.info("matrix: %s (%s) plays %s", record.label, room_id, campaign)

    async def _sync(self) -> None:
        view, backoff = self.view, Backoff(longest=60)
        while True:
            started, token, was_live = time.monotonic(), view.token, view.is_live
            try:
                sync = await view.fetch()
            except MatrixError as error:
                if not error.is_temporary or (error.status == 401 and error.code):
                    raise
                view.is_live, delay = False, error.pause(backoff)
                log.warning("matrix: %s; trying again in %.0f s", error, delay)
                await asyncio.sleep(delay)
                continue
            if was_live:  # so a proxy that cuts every long poll is met ever more slowly too
                backoff.reset()
            else:
                log.info("matrix: connected as %s", view.user)
            await self.crypto.take(sync)
            news = view.apply(sync)
            rooms = sync.get("rooms", {})
            self.joiner.is_outside({*rooms.get("leave", ()), *rooms.get("invite", ())})
            for room_id, conversation in self.conversations.items():
                if room_id in news and conversation.state is view.rooms[room_id]:
                    conversation.offer(news[room_id], view.token)
                elif conversation.record.undecrypted:
                    conversation.wake()
            self.joiner.wake()
            if was_live and view.token == token:
                await asyncio.sleep(started + _SHORTEST_IDLE_SYNC - time.monotonic())
