"""Keeping one conversation open in each room that has a campaign or is a direct chat."""

import logging

from talemill_core.text.errors import Refusal
from talemill_relay import naming
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.conversation import Conversation
from talemill_relay.matrix.direct_room import DirectRoom
from talemill_relay.matrix.game_room import GameRoom
from talemill_relay.matrix.records import RoomRecord
from talemill_relay.matrix.sender import Sender
from talemill_relay.matrix.state import localpart

log = logging.getLogger(__name__)


class Conversations:
    """Opens, names and closes them, as the room records say."""

    def __init__(self, account: Account) -> None:
        self.by_room: dict[str, Conversation] = {}
        self._account = account
        self._sender = Sender(account)
        self._refusals: dict[str, str] = {}

    def games(self) -> list[GameRoom]:
        rooms = (one for one in self.by_room.values() if isinstance(one, GameRoom))
        return [room for room in rooms if room.record.room_id in self._account.view.rooms]

    async def open_rooms(self) -> None:
        """Have a conversation in every room that calls for one, and in no other."""
        for record in self._account.records.all():
            state = self._account.view.rooms.get(record.room_id)
            if state and (record.setting or (record.invited and not state.is_space)):
                await self._name(record, state.name or localpart(state.alias))
            if (opened := self.by_room.get(record.room_id)) and (
                opened.state is not state
                or self._campaign(record) != getattr(opened, "campaign", "")
            ):
                await self.close_room(record.room_id)
        # With no pause between them, so that a direct room never misses one of its player's games.
        for record in self._account.records.all():
            if record.room_id in self._account.view.rooms and record.room_id not in self.by_room:
                self._open_room(record)

    async def close_room(self, room_id: str) -> None:
        if conversation := self.by_room.get(room_id):
            await conversation.stop()
            del self.by_room[room_id]

    def _campaign(self, record: RoomRecord) -> str:
        return self._account.config.rooms.get(record.setting, record.campaign)

    async def _name(self, record: RoomRecord, title: str) -> None:
        if record.label and (record.campaign or not record.invited):
            return
        if not record.label:
            wish = localpart(record.setting) if record.setting.startswith("#") else title
            record.label = naming.new_label(
                wish, [one.label for one in self._account.records.all()]
            )
        if record.invited:
            record.campaign = naming.new_campaign(title, self._account.hub.store)
        await self._account.records.save(record)

    def _open_room(self, record: RoomRecord) -> None:
        room_id = record.room_id
        if record.partner:
            self.by_room[room_id] = DirectRoom(self._account, self._sender, record, self.games)
        elif record.label and (campaign := self._campaign(record)):
            try:
                self.by_room[room_id] = GameRoom(
                    self._account, self._sender, record, campaign, self.games
                )
            except Refusal as refusal:
                if self._refusals.get(room_id) != str(refusal):
                    log.error("matrix: %s is not served: %s", record.label, refusal)
                self._refusals[room_id] = str(refusal)
            else:
                log.info("matrix: %s (%s) plays %s", record.label, room_id, campaign)
