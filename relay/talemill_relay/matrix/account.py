"""What every part of the adapter shares while one device is logged in."""

import asyncio
from dataclasses import dataclass, field

from talemill_relay.config import MatrixConfig
from talemill_relay.hub import Hub
from talemill_relay.matrix.api import Homeserver
from talemill_relay.matrix.crypto import Crypto
from talemill_relay.matrix.records import RoomRecord, RoomRecords
from talemill_relay.matrix.sync import SyncView


@dataclass
class Account:
    config: MatrixConfig
    hub: Hub
    server: Homeserver
    crypto: Crypto
    records: RoomRecords
    view: SyncView
    rooms_changed: asyncio.Event = field(default_factory=asyncio.Event)  # wakes the RoomJoiner
    entering: set[str] = field(default_factory=set)  # rooms joined, which no sync has shown yet

    async def adopt_direct(self, room_id: str, partner: str, cursor: str) -> None:
        """For a direct room that the bot made in order to say something. It needs no greeting."""
        self.entering.add(room_id)
        record = RoomRecord(room_id, partner=partner, cursor=cursor, has_arrived=True)
        self.records.by_room[room_id] = record
        await self.records.save(record)
        self.rooms_changed.set()
