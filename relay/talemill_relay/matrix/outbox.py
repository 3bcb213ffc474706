"""A room's unsent messages, which are kept on disk until they have arrived."""

import asyncio
import json
import logging
from collections.abc import Sequence
from hashlib import blake2b
from uuid import uuid4

from msgspec.structs import replace

from talemill_core.features.sharing import ExportOrder
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, prose
from talemill_relay.matrix import render
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.api import MatrixError, with_retries
from talemill_relay.matrix.records import Origin, OutgoingMessage, RoomRecord
from talemill_relay.matrix.sender import Sender, Unreachable

log = logging.getLogger(__name__)

_MOST_WAITING = 20  # then no more is played until some have gone
_PRIVATE_TRIES = 6  # while the homeserver is otherwise well
_NEWS_CHARACTERS = 2_000  # in one message
_MOST_EXPORTS = 3  # waiting at once
_EXPORTS = "exports"  # their lane; a reader's is their id, and the room's is ""


class RoomOutbox:
    """The room, its exports and each private reader have a lane, so none waits for another."""

    def __init__(self, account: Account, sender: Sender, record: RoomRecord) -> None:
        self._sender = sender
        self._account = account
        self._record = record
        self._lanes: dict[str, asyncio.Task[None]] = {}
        self._is_open = True
        for message in record.outgoing:
            self._start(_lane_of(message))

    @property
    def is_full(self) -> bool:
        return len(self._waiting("")) >= _MOST_WAITING

    async def close(self) -> None:
        self._is_open = False
        lanes = list(self._lanes.values())
        for lane in lanes:
            lane.cancel()
        await asyncio.gather(*lanes, return_exceptions=True)

    def reply(self, origin: Origin, rows: Sequence[Line], purpose: str = "reply") -> None:
        self._put(f"{purpose} {origin.event_id}", rows, origin)

    def reply_to_move(self, origin: Origin, rows: Sequence[Line]) -> None:
        """This one need not wait for the disk: after a crash, the campaign gives the same words."""
        self._start("", after_save=False)
        self.reply(origin, rows)

    def reply_privately(self, origin: Origin, rows: Sequence[Line]) -> None:
        if rows and len(self._waiting(origin.sender)) >= _MOST_WAITING * 5:
            self._apologise(origin, "too many are waiting for you already")
        else:
            self._put(f"private {origin.event_id}", rows, origin, reader=origin.sender)

    def send_export(self, origin: Origin, export: tuple[str, ExportOrder]) -> None:
        """Only the order is kept on disk. The file is made when its turn comes."""
        if len(self._waiting(_EXPORTS)) >= _MOST_EXPORTS:
            self.reply(origin, [prose("Other exports are under way. Ask again after those.")])
            return
        digest = blake2b(f"export {origin.event_id}".encode(), digest_size=16).hexdigest()
        self._record.outgoing.append(OutgoingMessage(digest, "", "", origin, export=export))
        self._start(_EXPORTS)

    def say(self, rows: Sequence[Line], pings: Sequence[str] = ()) -> None:
        self._put(uuid4().hex, rows, pings=pings)

    def announce(self, rows: Sequence[Line]) -> None:
        """News that has to wait goes as one message, as a homeserver may allow one in 5 seconds."""
        waiting, prefix = self._waiting(""), self._account.hub.prefix
        if len(waiting) > 1 and (last := waiting[-1]).is_news:  # the first may have been sent
            body = f"{last.body}\n{render.body(rows, prefix)}"
            html = f"{last.html}<br>{render.html(rows, prefix)}"
            if len(body) <= _NEWS_CHARACTERS and len(json.dumps(body + html)) <= render.EVENT_COST:
                last.body, last.html = body, html
                return
        self._put(uuid4().hex, rows, is_news=True)

    def _put(
        self,
        key: str,
        rows: Sequence[Line],
        origin: Origin | None = None,
        *,
        reader: str = "",
        pings: Sequence[str] = (),
        is_news: bool = False,
    ) -> None:
        """The same words under the same key get the same transaction ids, and the homeserver takes
        each just once. Other words, as when a restored campaign rolls again, must not be hidden.
        """
        prefix = self._account.hub.prefix
        digest = blake2b(f"{key} {render.body(rows, prefix)}".encode(), digest_size=16).hexdigest()
        for number, part in enumerate(render.parts(rows, prefix)):
            body, html = render.body(part, prefix), render.html(part, prefix)
            message = OutgoingMessage(
                f"{digest}.{number}", body, html, origin, reader, list(pings), is_news
            )
            self._record.outgoing.append(message)
            self._start(reader)

    def _waiting(self, lane: str) -> list[OutgoingMessage]:
        return [message for message in self._record.outgoing if _lane_of(message) == lane]

    def _start(self, lane: str, *, after_save: bool = True) -> None:
        if self._is_open and lane not in self._lanes:
            self._lanes[lane] = asyncio.create_task(self._drain(lane, after_save))

    async def _drain(self, lane: str, after_save: bool) -> None:
        send = {"": self._post, _EXPORTS: self._post_export}.get(lane, self._send_privately)
        if after_save:
            await self._account.records.save(self._record)
        while waiting := self._waiting(lane):
            message = waiting[0]
            try:
                await send(message)
            except MatrixError as error:
                log.error("matrix: %s refused a message: %s", self._record.room_id, error)
            except Exception:
                log.exception("matrix: a message for %s failed", self._record.room_id)
            self._record.outgoing.remove(message)
            await self._account.records.save(self._record)
        del self._lanes[lane]

    async def _post(self, message: OutgoingMessage) -> None:
        """A 403 is retried too, since the bot may be unmuted or follow the room to its upgrade."""
        room_id = self._record.room_id
        await with_retries(
            lambda: self._sender.post(room_id, message),
            f"speak in {self._record.label or room_id}",
            lambda error: error.is_temporary or error.status == 403,
        )

    async def _post_export(self, message: OutgoingMessage) -> None:
        assert message.origin
        assert message.export
        room_id = self._record.room_id
        try:
            attachment = await self._sender.upload(room_id, *message.export)
        except Refusal as why:
            log.warning("matrix: no export for %s: %s", room_id, why.__cause__ or why)
            self.reply(message.origin, [prose(f"I could not send the export. {why}")])
        else:
            await self._post(replace(message, attachment=attachment))

    async def _send_privately(self, message: OutgoingMessage) -> None:
        assert message.origin
        failures = 0

        def goes_on(error: MatrixError) -> bool:
            nonlocal failures
            failures += error.status >= 500 and bool(error.code) and self._account.view.is_live
            return error.is_temporary and failures < _PRIVATE_TRIES

        try:
            await with_retries(
                lambda: self._sender.send_privately(message),
                f"write to {message.reader}",
                goes_on,
            )
        except Unreachable as why:
            self._apologise(message.origin, str(why))
        except MatrixError as error:
            log.warning("matrix: can't write to %s: %s", message.reader, error)
            self._apologise(message.origin, "a direct chat with you was refused. Start one with me")

    def _apologise(self, origin: Origin, reason: str) -> None:
        apology = prose(f"I could not send you the private reply: {reason}.")
        self.reply(origin, [apology], "undelivered")


def _lane_of(message: OutgoingMessage) -> str:
    return _EXPORTS if message.export else message.reader
