"""Synapse, and a person at a Matrix client.

The client shares no code with the relay. It speaks Olm and Megolm through vodozemac itself, so a
test can hold a key back, and it has no thread: it syncs whenever it is asked what it has heard.
"""

import http.client
import json
import re
from base64 import b64encode
from contextlib import closing
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import quote, urlencode
from uuid import uuid4

import trustme

from tests.servers.matrix_keys import Keys
from tests.servers.process import Process, fill_in, free_port, is_listening, missing, wait_for

PYTHON = Path(__file__).parents[2] / ".venv-synapse" / "bin" / "python"
PASSWORD = "correct horse"
_WHOLE_TIMELINE = json.dumps({"room": {"timeline": {"limit": 1_000}}})


class Refused(Exception):
    pass


class Synapse(Process):
    """`settings` are added to synapse.yaml; one given as None goes back to Synapse's default."""

    def __init__(self, folder, port=None, **settings):
        if not (PYTHON.parents[1] / ".ready").exists():
            missing("needs Synapse: make .venv-synapse/.ready")
        self.port, self.name = port or free_port(), settings.get("server_name", "localhost")
        self.url = f"http://127.0.0.1:{self.port}"
        config = fill_in("synapse.yaml", folder, PORT=self.port)
        entries = re.split(r"\n(?=\S)", config.read_text())
        lines = [one for one in entries if one.split(":")[0] not in settings]
        lines += [f"{key}: {json.dumps(one)}" for key, one in settings.items() if one is not None]
        config.write_text("\n".join(lines))
        seed = b64encode(uuid4().bytes * 2).decode().rstrip("=")
        (Path(folder) / "signing.key").write_text(f"ed25519 test {seed}\n")
        command = [PYTHON, "-m", "synapse.app.homeserver", "-c", config]
        super().__init__(command, Path(folder) / "log", cwd=folder)

    def start(self):
        super().start()
        wait_for(lambda: is_listening(self.port), lambda: f"synapse: {self.log}", timeout=120)
        return self

    def call(self, method, path, body=None, token=None, **query):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        address = f"/_matrix/client/v3/{quote(path)}?{urlencode(query)}"
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as link:
            link.request(method, address, None if body is None else json.dumps(body), headers)
            response = link.getresponse()
            answer = json.load(response)
        if response.status != 200:
            raise Refused(response.status, answer)
        return answer

    def register(self, name):
        """The id of a new account. It is never used twice, so tests can share a server."""
        body = {"username": f"{name}.{uuid4().hex[:6]}", "password": PASSWORD}
        body |= {"auth": {"type": "m.login.dummy"}, "inhibit_login": True}
        return self.call("POST", "register", body)["user_id"]

    def person(self, name, bot=None, **options):
        person = Person(self, self.register(name), bot, **options)
        person.rename(name)
        return person


def federated(*folders):
    """Synapses that know only each other. Each is named by its address, so none asks the DNS."""
    authority, names = trustme.CA(), [f"127.0.0.1:{free_port()}" for _ in folders]
    elsewhere = list(ip_network("0.0.0.0/0").address_exclude(ip_network("127.0.0.1/32")))
    servers = []
    for folder, name in zip(folders, names, strict=True):
        key, port = folder / "tls.pem", free_port()
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(key)
        authority.cert_pem.write_to_path(folder / "ca.pem")
        listeners = [
            {"port": number, "bind_addresses": ["127.0.0.1"], "type": "http", "tls": tls}
            | {"resources": [{"names": [resource]}]}
            for number, tls, resource in [
                (port, False, "client"),
                (int(name.partition(":")[2]), True, "federation"),
            ]
        ]
        settings = {
            "server_name": name,
            "listeners": listeners,
            "tls_certificate_path": str(key),
            "tls_private_key_path": str(key),
            "federation_custom_ca_list": [str(folder / "ca.pem")],
            "federation_domain_whitelist": names,
            "ip_range_blacklist": [*map(str, elsewhere), "::/0"],
            "no_proxy_hosts": ["127.0.0.1"],
            "rc_federation": {"sleep_limit": 1_000, "reject_limit": 1_000, "concurrent": 100},
        }
        servers.append(Synapse(folder, port, **settings))
    return servers


def matrix_section(url, bot, folder, **settings):
    (folder / "matrix.secret").write_text(PASSWORD)
    return {"homeserver": url, "user": bot, "password_file": "matrix.secret"} | settings


class Event(dict):
    """A raw event. `content` is decrypted, and None while there is no key for it."""

    content = None

    @property
    def body(self):
        return (self.content or {}).get("body", "")

    @property
    def relation(self):
        return self["content"].get("m.relates_to", {})

    @property
    def answers(self):
        return self.relation.get("m.in_reply_to", {}).get("event_id")


class Person:
    """One device. `bot` is whose messages `heard`, `hear` and `play` are about."""

    def __init__(self, server, user, bot=None, *, encrypts=True):
        self.server, self.id, self.bot = server, user, bot
        login = {"type": "m.login.password", "password": PASSWORD}
        login = server.call(
            "POST", "login", login | {"identifier": {"type": "m.id.user", "user": user}}
        )
        self.token, self.device = login["access_token"], login["device_id"]
        self.keys = Keys(self) if encrypts else None
        self.timelines, self.invitations = {}, {}
        self._since, self._used, self._seen, self._sealed = None, set(), set(), []

    def call(self, method, path, body=None, **query):
        return self.server.call(method, path, body, self.token, **query)

    def rename(self, name):
        self.call("PUT", f"profile/{self.id}/displayname", {"displayname": name})
        for room in self.call("GET", "joined_rooms")["joined_rooms"]:  # Synapse takes its time
            self.set_state(
                room, "m.room.member", {"membership": "join", "displayname": name}, self.id
            )

    def create_room(self, *, encrypted=False, public=False, invite=(), **options):
        options.setdefault("preset", "public_chat" if public else "private_chat")
        if encrypted:
            algorithm = {"algorithm": "m.megolm.v1.aes-sha2"}
            options["initial_state"] = [{"type": "m.room.encryption", "content": algorithm}]
        return self.call("POST", "createRoom", {"invite": list(invite), **options})["room_id"]

    def invite(self, room, user):
        self.call("POST", f"rooms/{room}/invite", {"user_id": user})

    def join(self, room):
        self.call("POST", f"join/{room}", {})
        return self

    def leave(self, room):
        self.call("POST", f"rooms/{room}/leave", {})

    def state(self, room, kind, key=""):
        try:
            return self.call("GET", f"rooms/{room}/state/{kind}/{key}")
        except Refused:
            return None

    def set_state(self, room, kind, content, key=""):
        self.call("PUT", f"rooms/{room}/state/{kind}/{key}", content)

    def set_power(self, room, user, level):
        """None takes them off the list."""
        levels = self.state(room, "m.room.power_levels")
        users = levels.get("users", {}) | {user: level}
        levels["users"] = {who: power for who, power in users.items() if power is not None}
        self.set_state(room, "m.room.power_levels", levels)

    def members(self, room):
        events = self.call("GET", f"rooms/{room}/members")["chunk"]
        return {event["state_key"]: event["content"]["membership"] for event in events}

    def say(self, room, text, *, share_key=True, **content):
        """Returns the event's id."""
        return self.send(room, {"msgtype": "m.text", "body": text} | content, share_key=share_key)

    def send(self, room, content, *, share_key=True):
        kind = "m.room.message"
        if self.keys and self.keys.is_encrypted(room):
            if share_key:
                self.keys.share(room)
            kind, content = "m.room.encrypted", self.keys.encrypt(room, content)
        return self.call("PUT", f"rooms/{room}/send/{kind}/{uuid4().hex}", content)["event_id"]

    def sync(self, wait=0):
        query = {"since": self._since, "timeout": wait} if self._since else {}
        answer = self.call("GET", "sync", filter=_WHOLE_TIMELINE, **query)
        self._since, rooms = answer["next_batch"], answer.get("rooms", {})
        for room, news in rooms.get("invite", {}).items():
            events = news["invite_state"]["events"]
            self.invitations[room] = next(one for one in events if one.get("state_key") == self.id)
        for room, news in rooms.get("join", {}).items():
            self.invitations.pop(room, None)
            for raw in news["timeline"]["events"]:
                if raw["event_id"] not in self._seen and "state_key" not in raw:
                    self._note(room, Event(raw))
        if self.keys:
            self.keys.take(answer)
            for room, event in self._sealed:
                event.content = self.keys.decrypt(room, event["content"])
            self._sealed = [one for one in self._sealed if one[1].content is None]

    def _note(self, room, event):
        self._seen.add(event["event_id"])
        self.timelines.setdefault(room, []).append(event)
        if event["type"] != "m.room.encrypted":
            event.content = event["content"]
        elif event["sender"] != self.id:
            self._sealed.append((room, event))

    def heard(self, room, wait=0):
        """All that the bot has said in a room."""
        self.sync(wait)
        return [event for event in self.timelines.get(room, ()) if event["sender"] == self.bot]

    def hear(self, room, pattern="", *, answering=None, timeout=30):
        """The bot's next message that matches. Each is returned only once."""

        def unused_match():
            for event in self.timelines.get(room, ()):
                is_new = event["sender"] == self.bot and event["event_id"] not in self._used
                fits = is_new and event.content and answering in (None, event.answers)
                if fits and re.search(pattern, event.body):
                    self._used.add(event["event_id"])
                    return event
            return self.sync(wait=1_000)

        def wanted():
            return f"{pattern!r} after {[event.body or event for event in self.heard(room)[-8:]]}"

        return wait_for(unused_match, wanted, timeout)

    def play(self, room, text, **content):
        """Say a line, and return the text of the bot's reply to it."""
        return self.hear(room, answering=self.say(room, text, **content)).body

    def await_bot(self, room):
        self.hear(room, "I am talemill")
        return self

    def accept_direct(self):
        """Join the direct room to which the bot invites this person, and return its id."""

        def invited():
            self.sync(wait=200)
            rooms = self.invitations.items()
            return next((room for room, one in rooms if one["sender"] == self.bot), None)

        room = wait_for(invited, "an invitation from the bot")
        del self.invitations[room]
        self.join(room)
        return room
