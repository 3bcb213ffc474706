"""Sending one message. Who may read it is asked of the homeserver at the time, never recalled."""

import asyncio
from collections import defaultdict

from talemill_core.features.sharing import ExportOrder
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.api import Json, MatrixError, with_retries
from talemill_relay.matrix.events import events_in
from talemill_relay.matrix.keyring import MEGOLM
from talemill_relay.matrix.records import Origin, OutgoingMessage
from talemill_relay.matrix.state import ENCRYPTION, RoomState, server_of
from talemill_relay.matrix.uploads import Uploader

_ACCEPTANCE_POLL = 0.5  # seconds
_DIRECT_ROOM = {
    "preset": "private_chat",
    "name": "talemill, in private",  # `/invite` has no way to mark it as a direct chat
    "power_level_content_override": {"invite": 100},
    "initial_state": [
        {"type": ENCRYPTION, "content": {"algorithm": MEGOLM}},
        {"type": "m.room.history_visibility", "content": {"history_visibility": "invited"}},
        {"type": "m.room.guest_access", "content": {"guest_access": "forbidden"}},
    ],
}


class Unreachable(Exception):
    """Its message tells the reader why."""


class Sender:
    """Encrypts a message if its room calls for that, and makes direct rooms as needed."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._server = account.server
        self._readers: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._encrypted: set[str] = set()  # a room never stops being so
        self._uploader = Uploader(account.server, account.hub.store)

    async def upload(self, room_id: str, campaign: str, order: ExportOrder) -> Json:
        """The content of the message that will share it."""
        encrypted = await with_retries(lambda: self._is_encrypted(room_id), f"read {room_id}")
        return await self._uploader.upload(campaign, order, encrypted=encrypted)

    async def post(self, room_id: str, message: OutgoingMessage) -> None:
        readers = None
        if await self._is_encrypted(room_id):
            members = await self._server.get("rooms", room_id, "members", not_membership="leave")
            readers = RoomState(events_in(members["chunk"])).users("join", "invite")
        await self._send(room_id, message, readers)

    async def send_privately(self, message: OutgoingMessage) -> None:
        """The key goes to the reader's devices alone, so whoever joins meanwhile learns nothing.

        Another homeserver is sent nothing of a room until it has joined, so its reader must first.
        """
        reader = message.reader
        is_local = server_of(reader) == server_of(self._account.view.user)
        while True:
            async with self._readers[reader]:
                if not await self._account.crypto.can_reach(reader):
                    raise Unreachable("none of your devices takes encrypted messages")
                room_id = await self._direct_room(reader, message.origin)
                joined = self._joined_chats(reader)
                if is_local or room_id in joined:
                    await self._send(room_id, message, [reader])
                    return
            while self._joined_chats(reader) == joined:  # they may start a chat of their own
                if room_id not in self._account.records.by_room:
                    raise Unreachable("you declined my invitation")
                await asyncio.sleep(_ACCEPTANCE_POLL)

    def _joined_chats(self, reader: str) -> set[str]:
        rooms = self._account.view.rooms
        chats = (one.room_id for one in self._account.records.all() if one.partner == reader)
        return {one for one in chats if one in rooms and rooms[one].membership(reader) == "join"}

    async def _is_encrypted(self, room_id: str) -> bool:
        if room_id not in self._encrypted:
            try:
                await self._server.get("rooms", room_id, "state", ENCRYPTION, "")
            except MatrixError as error:
                known = self._account.view.rooms.get(room_id)
                if error.code != "M_NOT_FOUND":
                    raise
                if not (known and known.is_encrypted):
                    return False
            self._encrypted.add(room_id)
        return True

    async def _send(
        self, room_id: str, message: OutgoingMessage, readers: list[str] | None
    ) -> None:
        kind, content = "m.room.message", _content(message)
        if readers is not None:
            others = [user for user in readers if user != self._account.view.user]
            kind = "m.room.encrypted"
            rotation = self._account.view.rooms.get(room_id, RoomState()).key_rotation
            content = await self._account.crypto.encrypt(room_id, others, content, rotation)
        path = ("rooms", room_id, "send", kind, message.id)
        relation = _relation(message.origin, room_id)
        try:
            await self._server.put(*path, body=content | relation)
        except MatrixError as error:
            if error.status != 400 or not relation:
                raise
            await self._server.put(*path, body=content)  # its thread is not one that can be joined

    async def _direct_room(self, reader: str, origin: Origin | None) -> str:
        rooms = [one.room_id for one in self._account.records.all() if one.partner == reader]
        view, joined = self._account.view, self._joined_chats(reader)

        def preference(room_id: str) -> tuple[bool, bool]:
            return bool(origin and origin.room_id == room_id), room_id in joined

        for room_id in sorted(rooms, key=preference, reverse=True):
            if await self._make_ready(room_id, reader):
                return room_id
        before = view.token
        room_id = str((await self._server.post("createRoom", body=_DIRECT_ROOM))["room_id"])
        await self._account.adopt_direct(room_id, reader, before)
        await self._invite(room_id, reader)
        return room_id

    async def _make_ready(self, room_id: str, reader: str) -> bool:
        """Whether it is encrypted and in use, and holds the reader, the bot and nobody else."""
        try:
            state = RoomState(events_in(await self._server.get("rooms", room_id, "state")))
        except MatrixError as error:
            if error.is_temporary:
                raise
            return False
        present, me = set(state.users("join", "invite")), self._account.view.user
        if not state.is_encrypted or state.successor or not state.may_speak(me):
            return False
        if present == {me} and state.membership(reader) is None:
            await self._invite(room_id, reader)
            return True
        return present == {me, reader}

    async def _invite(self, room_id: str, reader: str) -> None:
        """Apart from making the room, so that each try at a failing invitation makes no other.

        Not as a state event: Dendrite and continuwuity would not tell the reader's homeserver.
        """
        await self._server.post("rooms", room_id, "invite", body={"user_id": reader})


def _content(message: OutgoingMessage) -> Json:
    """With `m.mentions` present, no word in the body pings anyone."""
    if message.attachment:
        return message.attachment | {"m.mentions": {}}
    return {
        "msgtype": "m.text" if message.pings else "m.notice",
        "body": message.body,
        "format": "org.matrix.custom.html",
        "formatted_body": message.html,
        "m.mentions": {"user_ids": message.pings} if message.pings else {},
    }


def _relation(origin: Origin | None, room_id: str) -> Json:
    if origin is None or origin.room_id != room_id or origin.amends:
        return {}  # nor do apps show an edit or a redaction to reply to
    relation: Json = {"m.in_reply_to": {"event_id": origin.event_id}}
    if origin.thread:
        relation |= {"rel_type": "m.thread", "event_id": origin.thread, "is_falling_back": False}
    return {"m.relates_to": relation}
