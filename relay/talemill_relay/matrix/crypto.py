"""End-to-end encryption: the traffic in keys between the keyring and the homeserver."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import TypeVar
from uuid import uuid4

from talemill_relay.matrix.api import Homeserver, Json, MatrixError, with_retries
from talemill_relay.matrix.keyring import ONE_TIME, Keyring, KeysLost
from talemill_relay.matrix.state import KeyRotation, server_of
from talemill_relay.matrix.worker import Worker

Result = TypeVar("Result")

_OTHER_SERVERS = 5_000  # milliseconds that the homeserver may wait for them
_CLAIM_AGAIN = 300.0  # seconds before another try at a device that had no key to give


class Crypto:
    """Publishes, claims and shares keys, and runs the keyring on its own thread."""

    def __init__(self, server: Homeserver, keyring: Keyring, worker: Worker) -> None:
        self.deliveries = 0  # of keys, for those who wait for one
        self._server = server
        self._keyring = keyring
        self._worker = worker
        self._known: set[str] = set()  # users whose devices are as the keyring has them
        self._device_changes = 0
        self._claimed_at: dict[tuple[str, str], float] = {}
        self._room_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._stock = (0, False)  # on the server: how many one-time keys, and whether a fallback
        self._is_in_doubt = False
        self._needs_upkeep = asyncio.Event()

    async def publish_device(self) -> Json:
        device = await self._use(self._keyring.device_keys)
        answer = await self._server.post("keys", "upload", body={"device_keys": device})
        self._stock = (answer["one_time_key_counts"].get(ONE_TIME, 0), True)
        await self._restock()  # before any room can see the device
        return device

    async def take(self, sync: Json) -> None:
        """The next sync deletes these keys from the homeserver, so they are stored first."""
        if events := sync.get("to_device", {}).get("events"):
            if not await self._use(lambda: self._keyring.receive(events)):
                self._is_in_doubt = True
            self.deliveries += 1
        lists = sync.get("device_lists", {})
        if changed := {*lists.get("changed", ()), *lists.get("left", ())}:
            self._known -= changed
            self._device_changes += 1
        self._stock = (
            sync.get("device_one_time_keys_count", {}).get(ONE_TIME, 0),  # absent means none
            ONE_TIME in sync.get("device_unused_fallback_key_types", [ONE_TIME]),
        )
        self._needs_upkeep.set()

    async def keep_up(self) -> None:
        """Runs until cancelled, or raises KeysLost."""
        while True:
            await self._needs_upkeep.wait()
            self._needs_upkeep.clear()
            if self._is_in_doubt:
                await with_retries(self._test_store, "test the device's keys")
            await with_retries(self._restock, "publish keys")
            await with_retries(self._repair_sessions, "mend an encrypted session")

    async def _restock(self) -> None:
        count, has_fallback = self._stock
        keyring = self._keyring
        keys = await self._use(lambda: keyring.keys_to_publish(count, has_fallback=has_fallback))
        if not keys:
            return
        try:
            await self._server.post("keys", "upload", body=keys)
        except MatrixError as error:
            if error.is_temporary or error.status != 400:
                raise
            raise KeysLost("the homeserver has newer keys than the store") from None
        await self._use(keyring.mark_published)

    async def can_reach(self, user: str) -> bool:
        """Asked afresh: no sync tells of the devices of someone who shares no encrypted room."""
        self._known.discard(user)
        await self._meet([user], claim_again=0)
        return bool(await self._use(lambda: self._keyring.audience([user])))

    async def encrypt(
        self, room_id: str, readers: Collection[str], content: Json, rotation: KeyRotation
    ) -> Json:
        async with self._room_locks[room_id]:
            await self._meet(readers, claim_again=_CLAIM_AGAIN)
            shares = await self._use(lambda: self._keyring.room_key_for(room_id, readers, rotation))
            for body in shares or ():
                await self._send_to_devices(body)
            return await self._use(lambda: self._keyring.encrypt(room_id, content))

    async def decrypt(self, room_id: str, session_id: str, ciphertext: str) -> Json | None:
        return await self._worker.do(lambda: self._keyring.decrypt(room_id, session_id, ciphertext))

    async def _meet(self, users: Collection[str], claim_again: float) -> None:
        if unknown := set(users) - self._known:
            changes = self._device_changes
            query = {"device_keys": {user: [] for user in unknown}, "timeout": _OTHER_SERVERS}
            answer = await self._server.post("keys", "query", body=query)
            failed, found = answer.get("failures", {}), answer.get("device_keys", {})
            devices = {
                user: found.get(user, {}) for user in unknown if server_of(user) not in failed
            }
            await self._use(lambda: self._keyring.learn_devices(devices))
            if changes == self._device_changes:
                self._known.update(devices)
        now = time.monotonic()
        self._claimed_at = {
            one: at for one, at in self._claimed_at.items() if now - at < _CLAIM_AGAIN
        }
        strangers = await self._use(lambda: self._keyring.strangers(users))
        if due := [one for one in strangers if not claim_again or one not in self._claimed_at]:
            await self._begin_sessions(due)
            self._claimed_at.update(dict.fromkeys(due, now))

    async def _claim(self, devices: Collection[tuple[str, str]]) -> Json:
        wanted: Json = {}
        for user, device in devices:
            wanted.setdefault(user, {})[device] = ONE_TIME
        body = {"one_time_keys": wanted, "timeout": _OTHER_SERVERS}
        return dict((await self._server.post("keys", "claim", body=body))["one_time_keys"])

    async def _begin_sessions(self, devices: Collection[tuple[str, str]]) -> None:
        claimed = await self._claim(devices)
        await self._use(lambda: self._keyring.begin_sessions(claimed))

    async def _repair_sessions(self) -> None:
        if wedged := await self._use(self._keyring.wedged):
            await self._begin_sessions(wedged)
        if messages := await self._use(self._keyring.take_repairs):
            await self._send_to_devices({"messages": messages})

    async def _test_store(self) -> None:
        """A message for an unknown key may be anyone's mistake, so try one that is surely ours."""
        user, device = self._keyring.user, self._keyring.device_id
        claimed = (await self._claim([(user, device)])).get(user, {}).get(device, {})
        self._is_in_doubt = False
        if not await self._use(
            lambda: all(self._keyring.holds(k["key"]) for k in claimed.values())
        ):
            raise KeysLost("the store is older than the keys on the homeserver")

    async def _send_to_devices(self, body: Json) -> None:
        await self._server.put("sendToDevice", "m.room.encrypted", uuid4().hex, body=body)

    async def _use(self, work: Callable[[], Result]) -> Result:
        return await self._worker.do(self._keyring.transaction()(work))
