"""Losing any part of the device, and an identity that is not the bot's."""

import shutil

import pytest

from tests.matrix.support import account_folder, login, settle
from tests.servers.matrix import Person
from tests.servers.process import wait_for

LOSSES = {
    "the store": lambda device: (device / "keys.db").unlink(),
    "the login": lambda device: (device / "login.json").unlink(),
    "an emptied store": lambda device: (device / "keys.db").write_bytes(b""),
    "a damaged store": lambda device: (device / "keys.db").write_bytes(b"junk" * 1_000),
}


def play_on_a_new_device(relay, person, room):
    relay.await_log("logged in as a new device", 2)
    wait_for(lambda: "plays saga" in relay.log.split("logged in as")[-1], "the room")
    return person.play(room, "!roll d6")


@pytest.mark.parametrize("loss", LOSSES)
def test_losing_part_of_the_device_makes_a_new_signed_one(serve, alice, loss):
    alice.keys.signed_devices_only = True
    relay, room = serve(encrypted=True)
    alice.play(room, "!roll d6")
    relay.stop()
    LOSSES[loss](account_folder(relay) / "device")
    assert "#2" in play_on_a_new_device(relay.start(), alice, room)


@pytest.mark.parametrize("keys_used", [0, 30], ids=["a key is unknown", "its own are refused"])
def test_restoring_an_old_store_makes_a_new_device(serve, alice, bob, bot, tmp_path, keys_used):
    relay, room = serve(encrypted=True)
    settle(alice, room)
    store = account_folder(relay) / "device" / "keys.db"
    relay.stop()
    shutil.copy(store, tmp_path / "old.db")
    (device,) = bob.keys.devices(bot)
    while not bob.keys.claim(device).get("fallback"):
        pass
    relay.start()
    settle(alice, room)
    relay.stop()
    shutil.copy(tmp_path / "old.db", store)
    for _ in range(keys_used):
        bob.keys.claim(device)
    bob.keys.send(device, "m.dummy", {})
    assert "#1" in play_on_a_new_device(relay.start(), alice, room)
    assert [one["device_id"] for one in bob.keys.devices(bot)] == [login(relay)["device_id"]]


def test_a_revoked_token_makes_a_new_device(serve, synapse, alice, bot):
    alice.keys.signed_devices_only = True
    relay, room = serve(encrypted=True)
    Person(synapse, bot, encrypts=False).call("POST", "logout/all", {})
    alice.set_state(room, "m.room.name", {"name": "so that its long poll returns"})
    relay.await_log("its token was revoked")
    assert "#1" in play_on_a_new_device(relay, alice, room)


def test_an_expired_token_keeps_the_device(serve, alice, proxy):
    relay, room = serve(encrypted=True, url=proxy.url)
    before = login(relay)
    expiry = proxy.add("GET .*/sync", 401, {"errcode": "M_UNKNOWN_TOKEN", "soft_logout": True})
    command = alice.say(room, "!roll d6")
    relay.await_log("its token has expired")
    expiry.lift()
    relay.await_log("connected as", 2)
    assert "#1" in alice.hear(room, answering=command).body
    assert login(relay)["device_id"] == before["device_id"]
    assert login(relay)["token"] != before["token"]


def test_an_identity_whose_seeds_are_lost_is_reported_and_kept(serve, alice, bot, tmp_path):
    def master_key():
        return alice.call("POST", "keys/query", {"device_keys": {bot: []}})["master_keys"][bot]

    relay, room = serve(encrypted=True)
    before, folder = master_key(), account_folder(relay)
    relay.stop()
    shutil.move(folder / "identity.json", tmp_path)
    shutil.rmtree(folder / "device")
    assert "#1" in play_on_a_new_device(relay.start(), alice, room)
    assert f"verify the device {login(relay)['device_id']}" in relay.log
    assert "FAIL matrix: encryption" in relay.check().stdout
    assert master_key() == before

    relay.stop()
    shutil.move(tmp_path / "identity.json", folder)
    relay.start()
    settle(alice, room)
    assert "is cross-signed" in relay.check().stdout
