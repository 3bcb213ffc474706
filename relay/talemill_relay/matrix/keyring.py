"""The device's keys, in nio's Olm machine and store. This is the only module that knows nio.

It touches no network, and one thread at a time may use it.
"""

import json
import logging
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import peewee  # type: ignore[import-untyped]
import vodozemac
from nio import KeysClaimResponse, KeysQueryResponse, ToDeviceEvent
from nio.crypto import Olm, OlmAccount
from nio.store import SqliteStore

from talemill_relay.matrix.api import Json
from talemill_relay.matrix.state import KeyRotation

# It warns of every ordinary mishap, and quotes decrypted payloads when it does.
logging.getLogger("nio").setLevel(logging.CRITICAL + 1)

MEGOLM = "m.megolm.v1.aes-sha2"
ONE_TIME = "signed_curve25519"
# What nio and vodozemac raise at a malformed key or message, which anyone can send.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, AssertionError, RecursionError)
# A device only ever moves on to a newer room key. The spares are for keys that come out of order.
_SUPERSEDED = """
    SELECT old.session_id, old.sender_key
    FROM megolminboundsessions AS old JOIN megolminboundsessions AS used USING (room_id, sender_key)
    WHERE used.session_id = ? AND old.rowid < used.rowid
    ORDER BY old.rowid DESC LIMIT -1 OFFSET 20
"""


class KeysLost(Exception):
    """The store is not the one that the homeserver knows. Only a new device cures that."""


class Keyring:
    """Encrypts and decrypts. tests/matrix/test_keyring.py holds what it needs of nio."""

    def __init__(self, user: str, device_id: str, path: Path) -> None:
        try:
            store = SqliteStore(user, device_id, str(path.parent), database_name=path.name)
            self._olm = Olm(user, device_id, store)
        except peewee.OperationalError as error:
            raise OSError(f"{path}: {error}") from None
        except (peewee.DatabaseError, ValueError):
            raise KeysLost(f"{path} is damaged") from None
        self.user, self.device_id = user, device_id
        self.fingerprint: str = self._olm.account.identity_keys["ed25519"]
        self._audiences: dict[str, set[str]] = {}  # by room, the Olm sessions that have its key

    def close(self) -> None:
        self._olm.store.database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """nio commits a ratchet's step before the key that it yields, and a crash would lose it."""
        with self._olm.store.database.atomic():
            yield

    def device_keys(self) -> Json:
        keys = self._olm.account.identity_keys
        named = {f"{kind}:{self.device_id}": key for kind, key in keys.items()}
        device = {"user_id": self.user, "device_id": self.device_id, "keys": named}
        return self._signed(device | {"algorithms": ["m.olm.v1.curve25519-aes-sha2", MEGOLM]})

    def keys_to_publish(self, on_server: int, *, has_fallback: bool) -> Json:
        """Saved before they are sent. The fallback serves if a long downtime uses up the rest."""
        account = self._olm.account._account
        wanted = account.max_number_of_one_time_keys
        if on_server < wanted // 2 and not account.one_time_keys:
            account.generate_one_time_keys(wanted - on_server)
        if not has_fallback and not account.fallback_key:
            account.generate_fallback_key()
        if not account.one_time_keys and not account.fallback_key:
            return {}
        self._olm.save_account()
        return {
            "one_time_keys": self._offered(account.one_time_keys),
            "fallback_keys": self._offered(account.fallback_key, fallback=True),
        }

    def mark_published(self) -> None:
        self._olm.mark_keys_as_published()
        self._olm.save_account()

    def holds(self, one_time_key: str) -> bool:
        """Whether a session begun with this published key could be read. Tried on a copy."""
        copy, caller = OlmAccount.from_pickle(self._olm.account.pickle()), OlmAccount()
        session = caller.create_outbound_session(copy.identity_keys["curve25519"], one_time_key)
        try:
            copy.create_inbound_session(caller.identity_keys["curve25519"], session.encrypt(b"?"))
        except vodozemac.SessionCreationException:
            return False
        return True

    def receive(self, events: Iterable[Json]) -> bool:
        """Take in room keys. False if one was sealed with a one-time key that is not here."""
        all_known = True
        for raw in events:
            try:
                if raw["type"] == "m.room.encrypted":
                    self._olm.decrypt_event(ToDeviceEvent.parse_event(raw))
            except vodozemac.SessionCreationException:
                self._olm._mark_device_for_unwedging(raw["sender"], raw["content"]["sender_key"])
                all_known = False
            except _MALFORMED:
                continue
        return all_known

    def learn_devices(self, by_user: Json) -> None:
        for user, devices in by_user.items():
            for device in self._olm.device_store[user].values():
                device.deleted &= device.id not in devices  # nio never lets one come back
            with suppress(*_MALFORMED):
                self._olm.handle_response(KeysQueryResponse({user: devices}, {}))

    def strangers(self, users: Iterable[str]) -> list[tuple[str, str]]:
        """The devices with which there is no Olm session."""
        missing = self._olm.get_missing_sessions(list(users))
        return [(user, device) for user, devices in missing.items() for device in devices]

    def wedged(self) -> list[tuple[str, str]]:
        """The devices whose Olm session has broken."""
        return [(device.user_id, device.id) for device in self._olm.wedged_devices]

    def begin_sessions(self, one_time_keys: Json) -> None:
        for user, devices in one_time_keys.items():
            for device, key in devices.items():
                with suppress(StopIteration, *_MALFORMED):
                    self._olm.handle_response(KeysClaimResponse({user: {device: key}}, {}))

    def take_repairs(self) -> Json:
        """The messages that move wedged devices over to their new sessions."""
        messages: Json = {}
        for message in self._olm.outgoing_to_device_messages:
            if message.type == "m.room.encrypted":
                messages.setdefault(message.recipient, {})[message.recipient_device] = (
                    message.content
                )
        self._olm.outgoing_to_device_messages.clear()
        self._olm.wedged_devices.clear()
        return messages

    def audience(self, users: Iterable[str]) -> set[str]:
        """The Olm sessions that reach these users."""
        devices = (
            one for user in users for one in self._olm.device_store.active_user_devices(user)
        )
        sessions = (self._olm.session_store.get(device.curve25519) for device in devices)
        return {session.id for session in sessions if session}

    def room_key_for(
        self, room_id: str, users: Collection[str], rotation: KeyRotation
    ) -> list[Json] | None:
        """The messages that hand out a new room key, or None if the old one still serves.

        Any change of audience makes a new key, so nobody reads from before or after their time.
        """
        audience = self.audience(users)
        if audience == self._audiences.get(room_id) and not self._is_spent(room_id, rotation):
            return None
        self._audiences[room_id] = audience
        self._olm.create_outbound_group_session(room_id)
        self._forget_keys_before(room_id, self._olm.outbound_group_sessions[room_id].id)
        shares = self._olm.share_group_session_parallel(
            room_id, list(users), ignore_unverified_devices=True
        )
        return [body for _, body in shares]

    def encrypt(self, room_id: str, content: Json) -> Json:
        """Only once all that `room_key_for` returned has been sent."""
        self._olm.outbound_group_sessions[room_id].mark_as_shared()
        message = {"type": "m.room.message", "content": content}
        return dict(self._olm.group_encrypt(room_id, message))

    def decrypt(self, room_id: str, session_id: str, ciphertext: str) -> Json | None:
        """A message's content, which is empty if it was something else. None without its key."""
        for sessions in self._olm.inbound_group_store[room_id].values():
            try:
                plaintext, _ = sessions[session_id].decrypt(ciphertext)
            except _MALFORMED:
                continue
            self._forget_keys_before(room_id, session_id)
            with suppress(*_MALFORMED):
                event = json.loads(plaintext)
                if (event["type"], event["room_id"]) == ("m.room.message", room_id):
                    return dict(event["content"])
            return {}
        return None

    def _is_spent(self, room_id: str, rotation: KeyRotation) -> bool:
        """nio knows only the default limits, which stay as the longest that a key may serve."""
        if self._olm.should_share_group_session(room_id):
            return True
        key = self._olm.outbound_group_sessions[room_id]
        age = (time.time() - key.creation_time.timestamp()) * 1_000
        return bool(key.message_count >= rotation.messages or age >= rotation.milliseconds)

    def _forget_keys_before(self, room_id: str, session_id: str) -> None:
        """nio keeps every room key for ever, on disk and in memory. The bot reads no history."""
        execute = self._olm.store.database.execute_sql
        for old, sender_key in execute(_SUPERSEDED, [session_id]).fetchall():
            execute("DELETE FROM megolminboundsessions WHERE session_id = ?", [old])
            self._olm.inbound_group_store[room_id][sender_key].pop(old, None)

    def _offered(self, keys: dict[str, Any], **marks: bool) -> Json:
        return {
            f"{ONE_TIME}:{key_id}": self._signed({"key": key.to_base64(), **marks})
            for key_id, key in keys.items()
        }

    def _signed(self, value: Json) -> Json:
        signature = {f"ed25519:{self.device_id}": self._olm.sign_json(value)}
        return value | {"signatures": {self.user: signature}}
