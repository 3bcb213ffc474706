"""The encryption of a test's Matrix client."""

import json
from base64 import b64decode, b64encode
from contextlib import suppress
from uuid import uuid4

import vodozemac as olm

OLM, MEGOLM = "m.olm.v1.curve25519-aes-sha2", "m.megolm.v1.aes-sha2"


def canonical(value):
    bare = {key: part for key, part in value.items() if key not in ("signatures", "unsigned")}
    return json.dumps(bare, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode()


def is_signed(value, user, key_id, key):
    """Raises if the signature is there and wrong."""
    if signature := value.get("signatures", {}).get(user, {}).get(f"ed25519:{key_id}"):
        signature = olm.Ed25519Signature.from_base64(signature)
        olm.Ed25519PublicKey.from_base64(key).verify_signature(canonical(value), signature)
    return bool(signature)


class Keys:
    def __init__(self, person):
        self.person, self.account = person, olm.Account()
        self.curve = self.account.curve25519_key.to_base64()
        self.fingerprint = self.account.ed25519_key.to_base64()
        self.signed_devices_only = False
        self.sessions = {}  # Olm, by the other's curve key, newest first
        self.inbound = {}
        self._outbound, self._first_keys, self._shared, self._encrypted = {}, {}, {}, set()
        keys = {f"curve25519:{person.device}": self.curve}
        keys[f"ed25519:{person.device}"] = self.fingerprint
        device = {"user_id": person.id, "device_id": person.device, "algorithms": [OLM, MEGOLM]}
        self._publish(10, device_keys=self._signed(device | {"keys": keys}))

    def is_encrypted(self, room):
        if room not in self._encrypted and self.person.state(room, "m.room.encryption"):
            self._encrypted.add(room)
        return room in self._encrypted

    def devices(self, *users):
        answer = self.person.call("POST", "keys/query", {"device_keys": {one: [] for one in users}})
        devices = [one for user in answer["device_keys"].values() for one in user.values()]
        for device in devices:
            device["unsigned"] = {"cross_signed": _is_cross_signed(device, answer)}
        return devices

    def claim(self, device):
        user, name = device["user_id"], device["device_id"]
        wanted = {"one_time_keys": {user: {name: "signed_curve25519"}}}
        claimed = self.person.call("POST", "keys/claim", wanted)["one_time_keys"]
        return next(iter(claimed.get(user, {}).get(name, {}).values()), None)

    def discard(self, room):
        """Use a new room key from now on."""
        session = self._outbound[room] = olm.GroupSession()
        self._first_keys[room], self._shared[room] = session.session_key.to_base64(), set()

    def share(self, room):
        """Give the room key, from its first message on, to every device that lacks it."""
        if room not in self._outbound:
            self.discard(room)
        members = self.person.members(room)
        key = {"algorithm": MEGOLM, "room_id": room, "session_key": self._first_keys[room]}
        key["session_id"] = self._outbound[room].session_id
        for device in self.devices(*(one for one in members if members[one] in ("join", "invite"))):
            name = device["device_id"]
            is_excluded = self.signed_devices_only and not device["unsigned"]["cross_signed"]
            is_due = name not in (self.person.device, *self._shared[room]) and not is_excluded
            if is_due and self.send(device, "m.room_key", key):
                self._shared[room].add(name)

    def send(self, device, kind, content, one_time_key=None):
        user, name = device["user_id"], device["device_id"]
        curve = device["keys"][f"curve25519:{name}"]
        if one_time_key or curve not in self.sessions:
            if not (one_time_key := one_time_key or self.claim(device)):
                return False
            keys = map(olm.Curve25519PublicKey.from_base64, (curve, one_time_key["key"]))
            self.sessions.setdefault(curve, []).insert(
                0, self.account.create_outbound_session(*keys)
            )
        payload = {"type": kind, "content": content, "sender": self.person.id, "recipient": user}
        payload["keys"] = {"ed25519": self.fingerprint}
        payload["recipient_keys"] = {"ed25519": device["keys"][f"ed25519:{name}"]}
        form, body = self.sessions[curve][0].encrypt(json.dumps(payload).encode()).to_parts()
        sealed = {curve: {"type": form, "body": b64encode(bytes(body)).decode().rstrip("=")}}
        self.send_raw(device, {"algorithm": OLM, "sender_key": self.curve, "ciphertext": sealed})
        return True

    def send_raw(self, device, content):
        messages = {"messages": {device["user_id"]: {device["device_id"]: content}}}
        self.person.call("PUT", f"sendToDevice/m.room.encrypted/{uuid4().hex}", messages)

    def encrypt(self, room, content):
        if room not in self._outbound:
            self.discard(room)
        session, content = self._outbound[room], dict(content)
        outer = {"m.relates_to": content.pop("m.relates_to")} if "m.relates_to" in content else {}
        payload = json.dumps({"type": "m.room.message", "room_id": room, "content": content})
        outer["ciphertext"] = session.encrypt(payload.encode()).to_base64()
        return outer | {"algorithm": MEGOLM, "session_id": session.session_id}

    def decrypt(self, room, content):
        if session := self.inbound.get((room, content.get("session_id"))):
            message = olm.MegolmMessage.from_base64(content["ciphertext"])
            return json.loads(bytes(session.decrypt(message).plaintext))["content"]
        return None

    def take(self, sync):
        for event in sync.get("to_device", {}).get("events", ()):
            payload = json.loads(bytes(self._open(event["content"])))
            if payload["type"] == "m.room_key":
                key = payload["content"]
                session = olm.InboundGroupSession(olm.SessionKey(key["session_key"]))
                self.inbound.setdefault((key["room_id"], key["session_id"]), session)
        if sync["device_one_time_keys_count"].get("signed_curve25519", 0) < 5:
            self._publish(10)

    def _open(self, content):
        sealed = content["ciphertext"][self.curve]
        message = olm.AnyOlmMessage.from_parts(sealed["type"], b64decode(sealed["body"] + "=="))
        sessions = self.sessions.setdefault(content["sender_key"], [])
        for session in sessions:
            with suppress(ValueError):
                return session.decrypt(message)
        sender = olm.Curve25519PublicKey.from_base64(content["sender_key"])
        session, plaintext = self.account.create_inbound_session(sender, message.to_pre_key())
        sessions.insert(0, session)
        return plaintext

    def _publish(self, count, **more):
        self.account.generate_one_time_keys(count)
        keys = {
            f"signed_curve25519:{name}": self._signed({"key": key.to_base64()})
            for name, key in self.account.one_time_keys.items()
        }
        self.person.call("POST", "keys/upload", {"one_time_keys": keys, **more})
        self.account.mark_keys_as_published()

    def _signed(self, value):
        signature = {
            f"ed25519:{self.person.device}": self.account.sign(canonical(value)).to_base64()
        }
        return value | {"signatures": {self.person.id: signature}}


def _is_cross_signed(device, answer):
    user = device["user_id"]
    master, signer = (
        answer.get(kind, {}).get(user) for kind in ("master_keys", "self_signing_keys")
    )
    if not master or not signer:
        return False
    (master_key,), (signing_key,) = master["keys"].values(), signer["keys"].values()
    return is_signed(signer, user, master_key, master_key) and is_signed(
        device, user, signing_key, signing_key
    )
