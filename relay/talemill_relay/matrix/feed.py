"""One room's events, in order and with none left out, however far behind its reader is."""

import json
import logging
from collections import deque
from typing import NamedTuple

from talemill_relay.matrix.api import Homeserver, MatrixError, with_retries
from talemill_relay.matrix.events import RoomEvent, events_in
from talemill_relay.matrix.sync import EVENT_TYPES, PAGE

log = logging.getLogger(__name__)

_MOST_STRETCHES = 20


class EventPage(NamedTuple):
    events: list[RoomEvent]
    end: str
    is_backfill: bool = False


class _Stretch(NamedTuple):
    events: list[RoomEvent] | None  # None if they have to be fetched
    end: str


class RoomFeed:
    def __init__(self, server: Homeserver, room_id: str, now: str) -> None:
        self._server = server
        self._room_id = room_id
        self._stretches = deque([_Stretch(None, now)])

    def offer(self, events: list[RoomEvent] | None, end: str) -> None:
        if len(self._stretches) >= _MOST_STRETCHES:  # the homeserver can hold them instead
            self._stretches = deque([self._stretches[0]])
            events = None
        self._stretches.append(_Stretch(events, end))

    async def page_after(self, cursor: str) -> EventPage | None:
        if not self._stretches:
            return None
        events, end = self._stretches[0]
        page = await self._fetch(cursor, end) if events is None else EventPage(events, end)
        if page.end == end:
            self._stretches.popleft()
        return page

    async def _fetch(self, start: str, end: str) -> EventPage:
        query = {"from": start, "to": end, "dir": "f", "limit": str(PAGE)}
        query["filter"] = json.dumps({"types": EVENT_TYPES})
        try:
            answer = await with_retries(
                lambda: self._server.get("rooms", self._room_id, "messages", **query),
                f"read {self._room_id}",
            )
        except MatrixError as error:
            log.warning("matrix: messages missed in %s can't be read: %s", self._room_id, error)
            answer = {}
        reached = answer.get("end", start)
        events = events_in(answer.get("chunk", ()))
        return EventPage(events, end if reached == start else reached, is_backfill=True)
