"""The Matrix account: logging in, and starting afresh whenever its device is lost."""

import asyncio
import logging
import time

from msgspec.structs import replace

from talemill_relay.adapter import Finding
from talemill_relay.backoff import Backoff
from talemill_relay.config import MatrixConfig
from talemill_relay.config_file import ConfigError
from talemill_relay.hub import Hub
from talemill_relay.matrix import identity
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.api import Homeserver, Json, MatrixError
from talemill_relay.matrix.check import check
from talemill_relay.matrix.crypto import Crypto
from talemill_relay.matrix.device import Device
from talemill_relay.matrix.discovery import address_of
from talemill_relay.matrix.folder import AccountFolder
from talemill_relay.matrix.keyring import Keyring, KeysLost
from talemill_relay.matrix.login import LoginRefused
from talemill_relay.matrix.records import RoomRecords
from talemill_relay.matrix.session import Session
from talemill_relay.matrix.sync import SyncView
from talemill_relay.matrix.worker import Worker
from talemill_saves import files

log = logging.getLogger(__name__)

_STEADY = 300.0  # seconds; a session that lasted this long resets the back-off
_AFTER_REFUSAL = 600.0  # seconds; homeservers lock an account that keeps giving a wrong password


class MatrixNetwork:
    """The adapter for the `[matrix]` section."""

    def __init__(self, config: MatrixConfig, hub: Hub) -> None:
        self._config = config
        self._hub = hub
        self._files = AccountFolder(hub.store.folder, config.user)
        self._session: Session | None = None

    async def check(self) -> list[Finding]:
        return await check(self._config, self._files)

    def reconfigure(self, config: object) -> bool:
        """With no session, a fresh start tries a mended password at once."""
        if not isinstance(config, MatrixConfig) or self._session is None:
            return False
        if replace(self._config, rooms=config.rooms, invite_from=config.invite_from) != config:
            return False
        self._config = config
        self._session.reconfigure(config)
        return True

    async def run(self) -> None:
        backoff = Backoff(longest=60)
        while True:
            started, least = time.monotonic(), 0.0
            try:
                files.make_private_folder(self._files.path)
                self._files.path.chmod(0o700)  # a restore may have opened it
                reason = await self._log_in_and_serve()
            except LoginRefused as refusal:
                reason, least = f"{refusal}, then reload", _AFTER_REFUSAL
            except MatrixError as error:
                reason, least = str(error), error.retry_after
            except (ConfigError, OSError) as error:
                reason = str(error)
            if time.monotonic() - started > _STEADY:
                backoff.reset()
            delay = max(backoff.delay(), least)
            log.warning("matrix: %s; trying again in %.0f s", reason, delay)
            await asyncio.sleep(delay)

    async def _log_in_and_serve(self) -> str:
        """Log in and serve, until the device or its token is lost. Returns the reason."""
        address = await address_of(self._config.homeserver)
        async with Homeserver(address) as server, Worker() as ciphers:
            device = Device(server, self._files, ciphers)
            try:
                keyring = await device.open(self._config)
                try:
                    await self._serve(server, keyring, Crypto(server, keyring, ciphers))
                finally:
                    self._session = None
                    await ciphers.do(keyring.close)
            except KeysLost as lost:
                await device.discard()
                return f"{lost}, so it will log in as a new device"
            except MatrixError as error:
                if error.code != "M_UNKNOWN_TOKEN":
                    raise
                if error.body.get("soft_logout"):
                    await device.expire()
                    return "its token has expired, so it will log in again"
                await device.discard()
                return "its token was revoked, so it will log in as a new device"
        return "the session ended"

    async def _serve(self, server: Homeserver, keyring: Keyring, crypto: Crypto) -> None:
        await self._cross_sign(server, keyring, await crypto.publish_device())
        async with Worker() as disk:
            records = RoomRecords(self._files.rooms, disk)
            view = SyncView(server, keyring.user)
            self._session = Session(Account(self._config, self._hub, server, crypto, records, view))
            await self._session.run()

    async def _cross_sign(self, server: Homeserver, keyring: Keyring, device_keys: Json) -> None:
        path = self._files.identity
        try:
            if not await identity.cross_sign(server, path, device_keys):
                advice = identity.unsigned_advice(path, keyring.device_id, keyring.fingerprint)
                log.warning("matrix: %s", advice)
        except MatrixError as error:
            wants_a_person = "flows" in error.body
            if error.is_temporary and not wants_a_person:
                raise
            reason = "the homeserver wants it confirmed" if wants_a_person else error
            log.warning("matrix: can't cross-sign the device: %s", reason)
