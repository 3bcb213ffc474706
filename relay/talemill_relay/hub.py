"""Every campaign that the daemon serves. Adapters attach their rooms here."""

import asyncio
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from talemill_core.text.reply import prose
from talemill_core.text.strings import listed
from talemill_relay.adapter import Answer, Message, Player, RoomAdapter
from talemill_relay.campaign_list import CampaignList
from talemill_relay.marks import has_served
from talemill_relay.rate_limit import RateLimit, Verdict
from talemill_relay.room import Room
from talemill_relay.room_settings import RoomSettings
from talemill_relay.seating import Seating
from talemill_relay.switching import Switcher
from talemill_relay.workers import Workers
from talemill_saves.campaign import Campaign
from talemill_saves.store import CampaignStore

_POLL = 0.5  # seconds between looks at each file, for what a terminal has played
_HEAD_START = 0.01
# Made only as needed: a campaign takes one, and each reader of its journal another.
_MOST_WORKERS = 256
_HINTS_PER_MINUTE = 3  # few, so that two bots can't keep each other talking
_NAMED_ROOM = re.compile(r"(\S+) +([#&!]\S+)(.*)", re.DOTALL)


class Membership(NamedTuple):
    room: Room
    player: Player


class Hub:
    """Seats each room, watches the campaigns in play, and routes private messages."""

    def __init__(self, store: CampaignStore, prefix: str, commands_per_minute: int) -> None:
        self.store = store
        self.settings = RoomSettings(prefix, commands_per_minute)
        self._workers = Workers(_MOST_WORKERS)
        self.seating = Seating(store, self._workers, self.settings)
        self._hints = RateLimit()
        self._new_room = asyncio.Event()

    @property
    def prefix(self) -> str:
        return self.settings.prefix

    def campaign(self, name: str) -> Campaign:
        """A new one is created, or Refusal raised. One that has gone missing is waited for."""
        return (
            self.store.get(name) if has_served(self.store.folder, name) else self.store.open(name)
        )

    def open_campaigns(self) -> list[str]:
        return list(self.seating.in_play)

    def attach(self, adapter: RoomAdapter, campaign_name: str) -> Room:
        campaigns = CampaignList(self.store, self.campaign(campaign_name).name, adapter.label)
        self._new_room.set()  # its news starts now, not at the next poll
        return Room(adapter, Switcher(adapter, campaigns, self.seating), self.settings)

    def detach(self, room: Room) -> None:
        room.switcher.close()

    async def hear_privately(
        self, message: Message, memberships: Sequence[Membership]
    ) -> tuple[Room | None, Answer | None]:
        """`memberships` are the rooms that the sender is in now. The public part of the answer
        belongs in the room that comes back with it.
        """
        if message.amends:
            for room, player in memberships:
                if answer := await room.hear_privately(replace(message, player=player)):
                    return room, answer
            return None, None
        text, candidates = _choose(message.text.strip().removeprefix(self.prefix), memberships)
        if len(candidates) == 1:
            room, player = candidates[0]
            return room, await room.hear_privately(replace(message, player=player, text=text))
        verdict = self._hints.judge(message.player.id, message.sent_at, _HINTS_PER_MINUTE)
        if verdict is not Verdict.ALLOW:
            return None, None
        hint = "I can only play in a room that we are both in."
        if candidates:
            example = (
                "secret #room roll d20" if text.lower().startswith("secret") else "catchup #room"
            )
            rooms = listed((room.adapter.label for room, _ in candidates), "or", most=4)
            hint = f"In {rooms}? Name it after the first word, as in `{example}`."
        return None, Answer(private=[prose(hint)])

    async def watch(self) -> None:
        while True:
            self._new_room.clear()
            for shared in list(self.seating.in_play.values()):
                # One at a time unless it is slow, or a start would make a thread for each.
                if sharing := shared.share():
                    await asyncio.wait([sharing], timeout=_HEAD_START)
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL):
                    await self._new_room.wait()

    async def aside(self, work: Callable[[], None]) -> None:
        """For an adapter's own use of the disk, which must not hold up the event loop."""
        await self._workers.do(work)

    def close(self) -> None:
        """Let any append that is under way finish."""
        self._workers.close()


def _choose(text: str, memberships: Sequence[Membership]) -> tuple[str, Sequence[Membership]]:
    if named := _NAMED_ROOM.fullmatch(text):
        verb, word, rest = named.groups()
        meant = [one for one in memberships if one.room.adapter.is_called(word.rstrip(":"))]
        if meant or verb.lower() == "secret":
            return verb + rest, meant
    if text.lower() == "more":
        return text, (
            [one for one in memberships if one.room.pager.has_more(one.player)] or memberships
        )[:1]
    if text.lower().partition(" ")[0] == "help":
        return text, memberships[:1]
    return text, memberships
