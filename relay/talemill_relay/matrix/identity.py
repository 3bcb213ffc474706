"""Cross-signing. A client that excludes unsigned devices gives an unsigned bot no keys at all."""

import json
import os
from base64 import b64encode
from pathlib import Path
from typing import NamedTuple

import msgspec
from Crypto.Signature import eddsa

from talemill_relay.matrix import folder
from talemill_relay.matrix.api import Homeserver, Json


class Seeds(msgspec.Struct, frozen=True):
    master: bytes
    self_signing: bytes


class Published(NamedTuple):
    """The account's keys, as the homeserver shows them to players."""

    user: str
    signing_key: str | None  # None if the account has no identity
    devices: Json

    def has_signed(self, device_id: str) -> bool:
        signatures = self.devices.get(device_id, {}).get("signatures", {}).get(self.user, {})
        return f"ed25519:{self.signing_key}" in signatures

    def is_made_from(self, seeds: Seeds | None) -> bool:
        return seeds is not None and self.signing_key == _public(seeds.self_signing)


async def published(server: Homeserver, user: str) -> Published:
    answer = await server.post("keys", "query", body={"device_keys": {user: []}})
    signing_keys = answer.get("self_signing_keys", {}).get(user, {}).get("keys", {}).values()
    signing_key = next(iter(signing_keys), "") if user in answer.get("master_keys", {}) else None
    return Published(user, signing_key, answer.get("device_keys", {}).get(user, {}))


async def cross_sign(server: Homeserver, path: Path, device: Json) -> bool:
    """False if the account has an identity that is not the bot's. That is never overwritten."""
    user, device_id = device["user_id"], device["device_id"]
    account = await published(server, user)
    if account.has_signed(device_id):
        return True
    seeds = folder.read(path, Seeds)
    if account.signing_key is None:
        seeds = seeds or Seeds(os.urandom(32), os.urandom(32))
        folder.write(path, msgspec.json.encode(seeds))
        signing_key = _key(user, "self_signing", seeds.self_signing)
        identity = {
            "master_key": _key(user, "master", seeds.master),
            "self_signing_key": _signed(signing_key, seeds.master),
        }
        await server.post("keys", "device_signing", "upload", body=identity)
    elif not seeds or not account.is_made_from(seeds):
        return False
    signed = {user: {device_id: _signed(device, seeds.self_signing)}}
    return not (await server.post("keys", "signatures", "upload", body=signed)).get("failures")


def unsigned_advice(path: Path, device_id: str, fingerprint: str) -> str:
    return (
        f"the account has a cross-signing identity whose keys are not in {path}, so players whose "
        "apps exclude unsigned devices can't play in encrypted rooms. Restore that file, or verify "
        f"the device {device_id} (fingerprint {fingerprint}) from an app that holds the identity"
    )


def _key(user: str, usage: str, seed: bytes) -> Json:
    return {"user_id": user, "usage": [usage], "keys": {f"ed25519:{_public(seed)}": _public(seed)}}


def _signed(value: Json, seed: bytes) -> Json:
    bare = {key: part for key, part in value.items() if key != "signatures"}
    canonical = json.dumps(bare, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    signature = eddsa.new(eddsa.import_private_key(seed), "rfc8032").sign(canonical.encode())
    return bare | {
        "signatures": {value["user_id"]: {f"ed25519:{_public(seed)}": _base64(signature)}}
    }


def _public(seed: bytes) -> str:
    return _base64(eddsa.import_private_key(seed).public_key().export_key(format="raw"))


def _base64(data: bytes) -> str:
    return b64encode(data).decode().rstrip("=")
