"""What the account can see now: its rooms, its invitations, and what is new in them."""

import json
from random import randrange
from typing import NamedTuple

from talemill_relay.matrix.api import Homeserver, Json
from talemill_relay.matrix.events import REDACTION, RoomEvent, events_in
from talemill_relay.matrix.state import STATE_TYPES, RoomState

EVENT_TYPES = [*STATE_TYPES, "m.room.message", "m.room.encrypted", REDACTION]
PAGE = 50  # events
_POLL = 30_000  # milliseconds


class Invitation(NamedTuple):
    sender: str
    is_direct: bool


class SyncView:
    """Fetches each sync, and keeps the rooms' state up to date with it."""

    def __init__(self, server: Homeserver, user: str) -> None:
        self.user = user
        self.token = ""
        self.is_live = False
        self.rooms: dict[str, RoomState] = {}  # those that the bot is in
        self.invitations: dict[str, Invitation] = {}
        self._server = server

    async def fetch(self) -> Json:
        """The first has no token, so it brings every room's whole state and every invitation."""
        if self.token:
            wait = _POLL if self.is_live else 0
            query: Json = {"since": self.token, "timeout": wait, "filter": _filter(PAGE)}
        else:
            # It returns at once. The timeout is only to differ from a request that Synapse cached.
            query = {"timeout": randrange(_POLL), "filter": _filter(1)}
        answer: Json = await self._server.get("sync", **query)
        return answer

    def apply(self, sync: Json) -> dict[str, list[RoomEvent] | None]:
        """Returns each room's new events, or None where some were left out."""
        rooms = sync.get("rooms", {})
        for room_id in rooms.get("leave", {}):
            self.rooms.pop(room_id, None)
            self.invitations.pop(room_id, None)
        for room_id, room in rooms.get("invite", {}).items():
            self.rooms.pop(room_id, None)
            if invite := RoomState(_events(room, "invite_state")).members.get(self.user):
                is_direct = invite.content.get("is_direct") is True
                self.invitations[room_id] = Invitation(invite.sender, is_direct)
        news = {}
        for room_id, room in rooms.get("join", {}).items():
            self.invitations.pop(room_id, None)
            missed, timeline = _events(room, "state"), _events(room, "timeline")
            self.rooms.setdefault(room_id, RoomState()).apply(missed + timeline)
            news[room_id] = None if missed or room.get("timeline", {}).get("limited") else timeline
        self.token, self.is_live = sync["next_batch"], True
        return news


def _events(room: Json, section: str) -> list[RoomEvent]:
    return events_in(room.get(section, {}).get("events", ()))


def _filter(limit: int) -> str:
    nothing = {"not_types": ["*"]}
    room = {
        "state": {"types": STATE_TYPES},
        "timeline": {"types": EVENT_TYPES, "limit": limit},
        "ephemeral": nothing,
        "account_data": nothing,
    }
    return json.dumps({"room": room, "presence": nothing, "account_data": nothing})
