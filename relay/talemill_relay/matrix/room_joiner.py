"""Which rooms the bot is in: those in the config, those it is invited to, and their upgrades."""

import logging
from collections.abc import Sequence
from functools import partial

from talemill_core.text.errors import Refusal
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.api import MatrixError
from talemill_relay.matrix.conversations import Conversations
from talemill_relay.matrix.records import RoomRecord
from talemill_relay.matrix.retries import Retries
from talemill_relay.matrix.room_ids import resolve, via_advice
from talemill_relay.matrix.state import TOMBSTONE, server_of
from talemill_relay.matrix.sync import Invitation

log = logging.getLogger(__name__)

_MOST_DIRECT_ROOMS = 5  # that one player may start


class RoomJoiner:
    """Whenever a sync or the config changes anything, it joins or leaves rooms to match."""

    def __init__(self, account: Account, conversations: Conversations) -> None:
        self.retries = Retries(account.rooms_changed.set)
        self._conversations = conversations
        self._account = account
        self._view = account.view
        self._records = account.records
        self._weighed: dict[str, Invitation] = {}
        self._ignored: set[str] = set()

    async def run(self) -> None:
        while True:
            await self._account.rooms_changed.wait()
            self._account.rooms_changed.clear()
            self._account.entering -= self._view.rooms.keys()
            if any(
                self._weighed.get(room) is not one for room, one in self._view.invitations.items()
            ):
                self.retries.retry_now()
            self._weighed = dict(self._view.invitations)
            for record in self._records.all():
                await self._review(record)
            await self._conversations.open_rooms()
            if self._view.is_live:
                self._enter_rooms()

    async def _review(self, record: RoomRecord) -> None:
        room_id, view = record.room_id, self._view
        state = view.rooms.get(room_id)
        if record.setting and record.setting not in self._account.config.rooms:
            record.setting = ""
            await self._records.save(record)
        if (
            record.partner
            and room_id not in self._account.entering
            and room_id not in view.invitations
        ):
            if state is None or state.membership(record.partner) in ("leave", "ban"):
                await self._abandon(record)
        elif (successor := self._successor(record)) in view.rooms:
            await self._follow(record, successor)

    def _successor(self, record: RoomRecord) -> str:
        state = self._view.rooms.get(record.room_id)
        named = state.successor if state and record.is_game else ""
        return "" if named in (record.false_successor, record.room_id) else named

    def _enter_rooms(self) -> None:
        records = self._records.all()
        successors = {self._successor(record): record for record in records}
        successors.pop("", None)
        for room_id, record in successors.items():
            if not self._is_in(room_id):
                via = [server_of(self._view.rooms[record.room_id].settings[TOMBSTONE].sender)]
                purpose = f"follow {record.label} to its upgrade (it may need an invitation)"
                self.retries.ask(purpose, partial(self._enter, room_id, via))
        served = {record.setting for record in records if self._is_in(record.room_id)}
        purposes = {one: f"join {one}" for one in self._account.config.rooms if one not in served}
        for setting, purpose in purposes.items():
            self.retries.ask(purpose, partial(self._enter_configured, setting))
        if not any(map(self.retries.is_running, purposes.values())):  # which may be the same rooms
            for room_id, invitation in self._view.invitations.items():
                if room_id not in successors and not self._is_in(room_id):
                    self._weigh(room_id, invitation)

    def _is_in(self, room_id: str) -> bool:
        return room_id in self._view.rooms or room_id in self._account.entering

    def _weigh(self, room_id: str, invitation: Invitation) -> None:
        """An unwelcome one is left standing, so that a change of config can take it up."""
        sender, known = invitation.sender, self._records.by_room.get(room_id)
        is_welcome = sender in self._account.config.invite_from
        if known and known.setting:
            return
        if invitation.is_direct and not (known and known.is_game):
            is_welcome |= any(game.player(sender) for game in self._conversations.games())
            theirs = [one for one in self._records.all() if one.partner == sender and one != known]
            is_welcome &= len(theirs) < _MOST_DIRECT_ROOMS
            accept = partial(self._accept, room_id, sender, partner=sender)
        else:
            accept = partial(self._accept, room_id, sender)
        if is_welcome:
            self.retries.ask(f"accept {sender}'s invitation to {room_id}", accept)
        elif room_id not in self._ignored:
            log.info(
                "matrix: ignored an invitation from %s to %s; see invite_from", sender, room_id
            )
        self._ignored = (self._ignored | {room_id}) & self._view.invitations.keys()

    async def _accept(self, room_id: str, inviter: str, partner: str = "") -> None:
        try:
            await self._enter(room_id, [server_of(inviter)], invited=not partner, partner=partner)
        except MatrixError as error:
            if error.is_temporary or error.status != 404:
                raise
            await self._account.server.post("rooms", room_id, "leave", body={})
            if (record := self._records.by_room.get(room_id)) and not record.label:
                await self._records.forget(record)
            log.info("matrix: declined the invitation to %s, as nobody is left in it", room_id)

    async def _enter_configured(self, setting: str) -> None:
        """While the bot is in a room, its setting stays with it: moving an alias moves nothing."""
        former = next((one for one in self._records.all() if one.setting == setting), None)
        room_id, via = await resolve(self._account.server, self._account.config, setting)
        if former and setting.startswith("!"):  # it may have followed an upgrade
            room_id, via = former.room_id, [*via, server_of(former.room_id)]
        known = self._records.by_room.get(room_id)
        if known and known.setting not in ("", setting):
            raise Refusal(f"it is the same room as {known.setting}. Keep one of them in `rooms`")
        if former and former is not known:
            former.setting = ""
            await self._records.save(former)
        try:
            await self._enter(room_id, via, setting=setting)
        except MatrixError as error:
            if error.is_temporary:
                raise
            raise Refusal(f"{error}{via_advice(setting)}") from None

    async def _enter(
        self,
        room_id: str,
        via: Sequence[str],
        *,
        setting: str = "",
        invited: bool = False,
        partner: str = "",
    ) -> None:
        """The record comes first, so that after a crash the bot knows why it is there."""
        record = self._records.by_room.setdefault(room_id, RoomRecord(room_id))
        is_in = self._is_in(room_id)
        if not (is_in and record.is_game):
            record.cursor, record.has_arrived = self._view.token, False
        record.setting = setting or record.setting
        record.invited |= invited
        record.partner = partner
        if is_in:
            await self._records.save(record)
            return
        self._account.entering.add(room_id)
        try:
            await self._records.save(record)
            servers = [server for server in via if server]
            query = {"via": servers, "server_name": servers}  # its new name and its old
            await self._account.server.request("POST", ("join", room_id), {}, query)
        except Exception:
            self._account.entering.discard(room_id)
            raise

    async def _follow(self, old: RoomRecord, room_id: str) -> None:
        """The campaign moves only if both rooms name each other, and the old is read to its end."""
        new = self._records.by_room.setdefault(
            room_id, RoomRecord(room_id, cursor=self._view.token)
        )
        agrees = self._view.rooms[room_id].predecessor == old.room_id
        if not agrees or new.setting not in ("", old.setting):
            why = "has a campaign in the config" if agrees else "does not name it as predecessor"
            log.warning("matrix: %s stays where it is, since %s %s", old.label, room_id, why)
            old.false_successor = room_id
            await self._records.save(old)
            if not new.is_game and not new.partner:
                await self._abandon(new)
        elif (reader := self._conversations.by_room.get(old.room_id)) and reader.is_caught_up:
            await self._conversations.close_room(old.room_id)
            await self._conversations.close_room(room_id)
            new.label, new.setting, new.partner = old.label, old.setting, ""
            new.invited, new.campaign = old.invited, old.campaign
            new.outgoing, new.undecrypted = (
                old.outgoing + new.outgoing,
                old.undecrypted + new.undecrypted,
            )
            new.readings = old.readings + new.readings
            await self._records.save(new)
            await self._abandon(old)
            log.info("matrix: %s has followed its upgrade to %s", new.label, room_id)

    async def _abandon(self, record: RoomRecord) -> None:
        async def leave() -> None:
            await self._account.server.post("rooms", record.room_id, "leave", body={})

        await self._conversations.close_room(record.room_id)
        await self._records.forget(record)
        if record.room_id in self._view.rooms:
            self.retries.ask(f"leave {record.room_id}", leave)
