"""Exporting a campaign to the homeserver's media store, as the content of a file's message."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count
from tempfile import TemporaryFile
from typing import IO

from nio.crypto.attachments import encrypted_attachment_generator

from talemill_core.features.sharing import ExportOrder
from talemill_core.text.errors import Refusal
from talemill_relay.matrix.api import Homeserver, Json, MatrixError, with_retries
from talemill_relay.publishing.exporter import export, still_holds
from talemill_saves.store import CampaignStore

_CHUNK = 65_536
_TRIES = 4
_OPAQUE = "application/octet-stream"
_LESS = "Ask for less of it, as in `export html story scenes 1-5`"


class Uploader:
    """One at a time, however many rooms ask."""

    def __init__(self, server: Homeserver, store: CampaignStore) -> None:
        self._server = server
        self._store = store
        self._turn = asyncio.Lock()

    async def upload(self, campaign: str, order: ExportOrder, *, encrypted: bool) -> Json:
        """Raises Refusal if it can't be done."""
        name = _file_name(campaign, order)
        kind = "text/html" if order.form == "html" else "text/markdown"
        try:
            async with self._turn:
                with TemporaryFile() as file:
                    size = await self._export(campaign, order, file)
                    if encrypted:  # the homeserver learns neither its name nor its kind
                        keys = await asyncio.to_thread(_encrypt_in_place, file)
                        where: Json = {"file": keys | {"url": await self._send(file, size)}}
                    else:
                        where = {"url": await self._send(file, size, kind, name)}
        except OSError as error:
            raise Refusal(f"I can't write a temporary file: {error.strerror}.") from None
        info = {"mimetype": kind, "size": size}
        return {"msgtype": "m.file", "body": name, "filename": name, "info": info} | where

    async def _export(self, campaign: str, order: ExportOrder, file: IO[bytes]) -> int:
        covered = await export(self._store.folder, campaign, order, file)
        if not await asyncio.to_thread(lambda: still_holds(self._store.path_of(campaign), covered)):
            raise Refusal("The campaign's file was rewritten just as it was read. Try again.")
        size = os.fstat(file.fileno()).st_size
        # Asked first, since Synapse hangs up on a file that is too large, and gives no reason.
        with suppress(MatrixError):
            limits = await self._server.request("GET", ("media", "config"), version="v1")
            if isinstance(most := limits.get("m.upload.size"), int) and size > most:
                raise Refusal(f"It is larger than the homeserver takes. {_LESS}")
        return size

    async def _send(self, file: IO[bytes], size: int, kind: str = _OPAQUE, name: str = "") -> str:
        tries = count(1)
        try:
            return await with_retries(
                lambda: self._server.upload(_chunks(file, size), size, kind, name),
                "upload an export",
                lambda error: error.is_temporary and error.status != 413 and next(tries) < _TRIES,
            )
        except MatrixError as error:
            advice = f" {_LESS}" * (error.status == 413)
            raise Refusal(f"The homeserver did not take it.{advice}") from error


def _file_name(campaign: str, order: ExportOrder) -> str:
    parts = [campaign, "story" * order.story, "lonelog" * (order.form == "lonelog")]
    if order.scenes:
        first, last = order.scenes
        parts.append(f"scene-{first}" if first == last else f"scenes-{first}-{last}")
    return f"{'-'.join(filter(None, parts))}.{'html' if order.form == 'html' else 'md'}"


async def _chunks(file: IO[bytes], size: int) -> AsyncIterator[bytes]:
    for offset in range(0, size, _CHUNK):
        yield await asyncio.to_thread(os.pread, file.fileno(), _CHUNK, offset)


def _encrypt_in_place(file: IO[bytes]) -> Json:
    """Returns the keys. The cipher is AES-CTR, which keeps each chunk's length."""
    descriptor, written = file.fileno(), 0
    offsets = range(0, os.fstat(descriptor).st_size, _CHUNK)
    plain = (os.pread(descriptor, _CHUNK, offset) for offset in offsets)
    for piece in encrypted_attachment_generator(plain):
        if isinstance(piece, dict):
            return piece
        written += os.pwrite(descriptor, piece, written)
    raise AssertionError("the keys come last")
