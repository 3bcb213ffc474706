"""All that the keyring needs of nio, private names and tables included, with no server.

To move nio's pin, run this first.
"""

import pytest

from talemill_relay.matrix.keyring import Keyring, KeysLost
from talemill_relay.matrix.state import KeyRotation

ROOM = "!room:example.org"


class Device:
    """A keyring, and what a homeserver would hold of it."""

    def __init__(self, folder, name):
        self.user, self.path = f"@{name}:example.org", folder / f"{name}.db"
        self.id = name.upper()
        self.keyring = Keyring(self.user, self.id, self.path)
        self.published = self.keyring.keys_to_publish(0, has_fallback=False)
        self.keyring.mark_published()

    def restart(self):
        self.keyring.close()
        self.keyring = Keyring(self.user, self.id, self.path)

    def learn(self, other):
        self.keyring.learn_devices({other.user: {other.id: other.keyring.device_keys()}})

    def begin_session(self, other):
        key = dict([other.published["one_time_keys"].popitem()])
        self.keyring.begin_sessions({other.user: {other.id: key}})

    def to_device(self, other, messages):
        content = messages[other.user][other.id]
        with other.keyring.transaction():
            event = {"type": "m.room.encrypted", "sender": self.user, "content": content}
            return other.keyring.receive([event])

    def send(self, other, text):
        for body in self.keyring.room_key_for(ROOM, [other.user], KeyRotation()) or ():
            assert self.to_device(other, body["messages"])
        return self.keyring.encrypt(ROOM, {"body": text})

    def read(self, sealed, room=ROOM):
        return self.keyring.decrypt(room, sealed["session_id"], sealed["ciphertext"])


@pytest.fixture
def pair(tmp_path):
    alice, bob = Device(tmp_path, "alice"), Device(tmp_path, "bob")
    alice.learn(bob)
    bob.learn(alice)
    assert alice.keyring.strangers([bob.user]) == [(bob.user, "BOB")]
    yield alice, bob
    alice.keyring.close()
    bob.keyring.close()


def test_a_message_is_read_across_a_restart_and_only_in_its_room(pair):
    alice, bob = pair
    alice.begin_session(bob)
    assert (alice.keyring.strangers([bob.user]), len(alice.keyring.audience([bob.user]))) == ([], 1)
    sealed, fingerprint = alice.send(bob, "hello"), bob.keyring.fingerprint
    bob.restart()
    assert (bob.read(sealed), bob.keyring.fingerprint) == ({"body": "hello"}, fingerprint)
    assert bob.read(sealed, "!other:example.org") is None
    assert alice.keyring.room_key_for(ROOM, [bob.user], KeyRotation()) is None


def test_keys_are_published_until_marked_and_refilled_from_zero(pair):
    alice, bob = pair
    key = next(iter(alice.published["one_time_keys"].values()))["key"]
    assert (alice.keyring.holds(key), bob.keyring.holds(key)) == (True, False)
    assert [one["fallback"] for one in alice.published["fallback_keys"].values()] == [True]
    count = len(alice.published["one_time_keys"])
    assert alice.keyring.keys_to_publish(count, has_fallback=True) == {}
    refill = alice.keyring.keys_to_publish(0, has_fallback=True)["one_time_keys"]
    alice.restart()
    assert (
        alice.keyring.keys_to_publish(0, has_fallback=True)["one_time_keys"].keys() == refill.keys()
    )
    assert len(refill) == count


def test_only_the_latest_room_keys_are_kept(pair):
    alice, bob = pair
    alice.begin_session(bob)
    sent = []
    for number in range(23):
        alice.keyring.room_key_for(ROOM, [], KeyRotation())  # a change of audience makes a new key
        sent.append(alice.send(bob, str(number)))
    assert bob.read(sent[-1]) == {"body": "22"}
    for _ in ("in memory", "on disk"):
        assert [bob.read(one) for one in sent[:3]] == [None, None, {"body": "2"}]
        bob.restart()


def test_a_device_that_went_can_come_back(pair):
    alice, bob = pair
    alice.keyring.learn_devices({bob.user: {}})
    assert alice.keyring.strangers([bob.user]) == []
    alice.learn(bob)
    assert alice.keyring.strangers([bob.user]) == [(bob.user, "BOB")]


def test_a_session_begun_with_an_unknown_key_is_noticed_and_repaired(pair):
    alice, bob = pair
    before = bob.path.read_bytes()
    bob.published = bob.keyring.keys_to_publish(0, has_fallback=True)
    bob.keyring.close()
    bob.path.write_bytes(before)  # a restored store, which lacks those keys
    bob.restart()
    alice.begin_session(bob)
    (share,) = alice.keyring.room_key_for(ROOM, [bob.user], KeyRotation())
    assert not alice.to_device(bob, share["messages"])
    assert bob.keyring.wedged() == [(alice.user, "ALICE")]
    bob.begin_session(alice)
    assert bob.to_device(alice, bob.keyring.take_repairs())
    assert (bob.keyring.wedged(), bob.keyring.take_repairs()) == ([], {})
    assert bob.read(alice.send(bob, "mended")) == {"body": "mended"}


def test_a_damaged_store_is_lost_keys(tmp_path):
    (tmp_path / "keys.db").write_bytes(b"not a database" * 99)
    with pytest.raises(KeysLost):
        Keyring("@alice:example.org", "DEVICE", tmp_path / "keys.db")
