"""The sync loop, which runs for as long as one device stays logged in."""

import asyncio
import logging
import time

from talemill_relay.backoff import Backoff
from talemill_relay.config import MatrixConfig
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.api import MatrixError
from talemill_relay.matrix.conversations import Conversations
from talemill_relay.matrix.room_joiner import RoomJoiner

log = logging.getLogger(__name__)

_SHORTEST_IDLE_SYNC = 1.0  # seconds, in case a homeserver or a proxy won't hold a request open


class Session:
    """Hands what each sync brings to the keys, the room joiner and the conversations."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._conversations = Conversations(account)
        self._joiner = RoomJoiner(account, self._conversations)

    def reconfigure(self, config: MatrixConfig) -> None:
        self._account.config = config
        if self._account.view.token:
            self._joiner.retries.retry_now()
            self._account.rooms_changed.set()

    async def run(self) -> None:
        """Until cancelled, or until the token or the keys fail."""
        works = (self._sync(), self._joiner.run(), self._account.crypto.keep_up())
        tasks = [asyncio.create_task(work) for work in works]
        try:
            await next(asyncio.as_completed(tasks))
        finally:
            self._account.view.is_live = False
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, self._joiner.retries.close(), return_exceptions=True)
            await asyncio.gather(
                *map(self._conversations.close_room, list(self._conversations.by_room))
            )

    async def _sync(self) -> None:
        view, backoff = self._account.view, Backoff(longest=60)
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
            await self._account.crypto.take(sync)
            news = view.apply(sync)
            rooms = sync.get("rooms", {})
            self._account.entering -= {*rooms.get("leave", ()), *rooms.get("invite", ())}
            for room_id, conversation in self._conversations.by_room.items():
                if room_id in news and conversation.state is view.rooms[room_id]:
                    conversation.offer(news[room_id], view.token)
                elif conversation.record.undecrypted:
                    conversation.wake()
            self._account.rooms_changed.set()
            if was_live and view.token == token:
                await asyncio.sleep(started + _SHORTEST_IDLE_SYNC - time.monotonic())
