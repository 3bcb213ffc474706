"""Which room sits at which campaign."""

from typing import NamedTuple

from talemill_relay.adapter import RoomAdapter
from talemill_relay.linked_room import LinkedRoom
from talemill_relay.recorder import Recorder
from talemill_relay.room_settings import RoomSettings
from talemill_relay.shared_campaign import SharedCampaign
from talemill_relay.workers import Workers
from talemill_saves.store import CampaignStore


class Seat(NamedTuple):
    """One room's place at one campaign."""

    linked: LinkedRoom
    shared: SharedCampaign
    recorder: Recorder

    @property
    def neighbours(self) -> list[LinkedRoom]:
        return [room for room in self.shared.rooms if room is not self.linked]


class Seating:
    """Opens each campaign once, however many rooms play it."""

    def __init__(self, store: CampaignStore, workers: Workers, settings: RoomSettings) -> None:
        self.in_play: dict[str, SharedCampaign] = {}
        self._store = store
        self._workers = workers
        self._settings = settings

    def visit(self, adapter: RoomAdapter, name: str) -> Seat:
        """A seat that gets no news, and need not be left."""
        campaign = self._store.get(name)
        shared = self.in_play.get(campaign.name) or SharedCampaign(
            campaign, self._workers, self._settings
        )
        linked = LinkedRoom(adapter, self._store.folder, campaign.name)
        return Seat(linked, shared, Recorder(shared.campaign, self._settings))

    def take(self, adapter: RoomAdapter, name: str) -> Seat:
        linked, shared, _ = seat = self.visit(adapter, name)
        self.in_play[shared.campaign.name] = shared
        shared.rooms = [*shared.rooms, linked]  # a new list, as a worker may be reading the old
        return seat

    def leave(self, seat: Seat) -> None:
        seat.shared.rooms = seat.neighbours
        if not seat.shared.rooms:
            del self.in_play[seat.shared.campaign.name]
