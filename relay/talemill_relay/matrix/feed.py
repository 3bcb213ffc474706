"""One room's events, in order and with none left out, however far behind its reader is."""

import json
import logging
from collections import deque
from typing import NamedTuple

from talemill_relay.matrix.api import Homeserver, Json, MatrixError, with_retries
from talemill_relay.matrix.events import RoomEvent, events_in
from talemill_relay.matrix.sync import EVENT_TYPES, PAGE

log = logging.getLogger(__name__)

_MOST_STRETCHES = 20
_OVERLAP = 3  # events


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
        """Homeservers differ at both edges: Dendrite can skip the first event after `from`, and
        continuwuity leaves out the one at `to`. So the page is read again, from a little before it
        to a little after. The reader drops, by their ids, any that come once more.
        """
        page = await self._messages({"dir": "f", "from": start, "to": end}, PAGE)
        before = await self._messages({"dir": "b", "from": start}, _OVERLAP)
        inside, earlier = _by_id(page), _by_id(before)
        lead_in = {"from": before["end"]} if before.get("end") else {}  # or the room's beginning
        wider = await self._messages({"dir": "f", **lead_in}, len(earlier) + len(inside) + 2)
        overlapping = {key: one for key, one in _by_id(wider).items() if key not in earlier}
        events = list(((overlapping if before else {}) | inside).values())
        reached = page.get("end", start)
        return EventPage(events, end if reached == start else reached, is_backfill=True)

    async def _messages(self, span: dict[str, str], limit: int) -> Json:
        query = span | {"limit": str(limit), "filter": json.dumps({"types": EVENT_TYPES})}
        try:
            answer: Json = await with_retries(
                lambda: self._server.get("rooms", self._room_id, "messages", **query),
                f"read {self._room_id}",
            )
        except MatrixError as error:
            log.warning("matrix: messages missed in %s can't be read: %s", self._room_id, error)
            return {}
        return answer


def _by_id(answer: Json) -> dict[str, RoomEvent]:
    return {event.event_id: event for event in events_in(answer.get("chunk", ()))}
