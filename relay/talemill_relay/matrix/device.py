"""The bot's device: logged in once with the password, and replaced whole if any part is lost."""

import logging
import shutil
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from talemill_relay.config import MatrixConfig
from talemill_relay.matrix import folder
from talemill_relay.matrix.api import Homeserver, MatrixError
from talemill_relay.matrix.folder import AccountFolder
from talemill_relay.matrix.keyring import Keyring, KeysLost
from talemill_relay.matrix.login import SavedLogin, log_in, resume
from talemill_relay.matrix.worker import Worker

log = logging.getLogger(__name__)


class Device:
    """The saved login and its key store, which are valid only together."""

    def __init__(self, server: Homeserver, files: AccountFolder, worker: Worker) -> None:
        self._server = server
        self._files = files
        self._worker = worker
        self._login = folder.read(files.login, SavedLogin)

    async def open(self, config: MatrixConfig) -> Keyring:
        if (login := self._login) is None:
            return await self._create(config)
        self._server.token = login.token
        if not self._files.keys.exists():
            raise KeysLost(f"{self._files.keys} is missing")
        if not login.token:
            renewed = await log_in(self._server, config, login.device_id)
            if renewed.device_id != login.device_id:  # as some releases of MAS do
                return await self._create(config, renewed)
            await self._keep(replace(login, token=renewed.token))
        keyring = await self._keyring(login)
        if keyring.fingerprint != login.fingerprint:
            raise KeysLost(f"{self._files.keys} does not hold this device's keys")
        return keyring

    async def expire(self) -> None:
        """The homeserver has kept the device, and wants the password again."""
        if self._login:
            await self._keep(replace(self._login, token=""))

    async def discard(self) -> None:
        with suppress(MatrixError):  # so that players stop making keys for it
            await self._server.post("logout", body={})
        await self._worker.do(lambda: self._files.login.unlink(missing_ok=True))

    async def _create(self, config: MatrixConfig, login: SavedLogin | None = None) -> Keyring:
        await self._worker.do(self._clear)  # first, so that a full disk costs no login
        spare = self._files.spare_login
        login = login or await resume(self._server, spare) or await log_in(self._server, config)
        await self._worker.do(lambda: spare.unlink(missing_ok=True))
        keyring = await self._keyring(login)
        await self._keep(replace(login, fingerprint=keyring.fingerprint))
        log.info("matrix: logged in as a new device, %s", login.device_id)
        return keyring

    def _clear(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self._files.device)
        folder.write(self._files.keys, b"")  # SQLite would create it for all to read

    async def _keyring(self, login: SavedLogin) -> Keyring:
        return await self._worker.do(lambda: Keyring(login.user, login.device_id, self._files.keys))

    async def _keep(self, login: SavedLogin) -> None:
        self._login = login
        await self._worker.do(lambda: folder.write(self._files.login, msgspec.json.encode(login)))
