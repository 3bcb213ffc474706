import json
import re
import signal
from uuid import uuid4

from tests.servers.process import wait_for


def account_folder(relay):
    (folder,) = (relay.data_dir / "matrix").iterdir()
    return folder


def login(relay):
    return json.loads((account_folder(relay) / "device" / "login.json").read_text())


def await_nothing_owed(relay):
    """Every reply has been sent, and the daemon has noted that on disk."""
    files = account_folder(relay) / "rooms"
    wait_for(
        lambda: not any('"letters"' in path.read_text() for path in files.glob("*.json")),
        "the outboxes to empty",
    )


def reload(relay, **settings):
    reloads = relay.log.count("reloaded")
    relay.configure(**settings)
    relay.send_signal(signal.SIGHUP)
    relay.await_log("reloaded", reloads + 1)


def campaign_in(greeting):
    return re.search(r"The campaign here is (.*)\.", greeting.body)[1]


def answers(person, room, event_id):
    return [event.body for event in person.heard(room) if event.answers == event_id]


def settle(person, room):
    """Return once the bot has answered all that was said before."""
    person.play(room, "!chaos")


def redact(person, room, event_id):
    person.call("PUT", f"rooms/{room}/redact/{event_id}/{uuid4().hex}", {})


def edit(person, room, event_id, text):
    replacement = {
        "m.new_content": {"msgtype": "m.text", "body": text},
        "m.relates_to": {"rel_type": "m.replace", "event_id": event_id},
    }
    return person.say(room, f"* {text}", **replacement)


def texts(relay):
    return [entry["text"] for entry in relay.entries("saga")]


def holds(relay, words):
    return words.encode() in (relay.data_dir / "campaigns" / "saga.msgpack").read_bytes()
