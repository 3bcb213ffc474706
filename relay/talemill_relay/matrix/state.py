"""A room's state, read from raw events: nio's forgets creators and remembers removed moderators."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from talemill_core.text.strings import fold, shorten, tidy
from talemill_relay.matrix.events import RoomEvent

MEMBER, CREATE, POWER = "m.room.member", "m.room.create", "m.room.power_levels"
ENCRYPTION, TOMBSTONE = "m.room.encryption", "m.room.tombstone"
NAME, ALIAS = "m.room.name", "m.room.canonical_alias"
STATE_TYPES = (MEMBER, CREATE, POWER, ENCRYPTION, TOMBSTONE, NAME, ALIAS)

_ORGANISER = 50


class KeyRotation(NamedTuple):
    """How long one room key may serve. The defaults are the spec's."""

    milliseconds: int = 604_800_000
    messages: int = 100


def localpart(identifier: str) -> str:
    return identifier[1:].partition(":")[0]


def server_of(identifier: str) -> str:
    return identifier.partition(":")[2]


class RoomState:
    """Who is in a room, with what power, and how the room is set up."""

    def __init__(self, events: Iterable[RoomEvent] = ()) -> None:
        self.members: dict[str, RoomEvent] = {}
        self.settings: dict[str, RoomEvent] = {}
        self.apply(events)

    def apply(self, events: Iterable[RoomEvent]) -> None:
        for event in events:
            if event.type == MEMBER and event.state_key:
                self.members[event.state_key] = event
            elif event.state_key == "":
                self.settings[event.type] = event

    @property
    def is_encrypted(self) -> bool:
        return ENCRYPTION in self.settings

    @property
    def key_rotation(self) -> KeyRotation:
        given = (self._raw(ENCRYPTION, f"rotation_period_{unit}") for unit in ("ms", "msgs"))
        pairs = zip(given, KeyRotation(), strict=True)
        return KeyRotation(*(one if isinstance(one, int) else default for one, default in pairs))

    @property
    def is_space(self) -> bool:
        return self._text(CREATE, "type") == "m.space"

    @property
    def name(self) -> str:
        return self._text(NAME, "name")

    @property
    def alias(self) -> str:
        return self._text(ALIAS, "alias")

    @property
    def successor(self) -> str:
        named = self._text(TOMBSTONE, "replacement_room")
        return named if named.startswith("!") else ""

    @property
    def predecessor(self) -> object:
        return self._field(CREATE, "predecessor", dict).get("room_id")

    def membership(self, user: str) -> object:
        return self.members[user].content.get("membership") if user in self.members else None

    def users(self, *memberships: str) -> list[str]:
        return [user for user in self.members if self.membership(user) in memberships]

    def display_name(self, user: str) -> str:
        name = self.members[user].content.get("displayname") if user in self.members else None
        return shorten(tidy(name) if isinstance(name, str) else "", 60) or localpart(user)

    def distinct_name(self, user: str) -> str:
        """Taking another's display name must not put your rolls down to them."""
        name = self.display_name(user)
        others = (self.display_name(other) for other in self.users("join") if other != user)
        return f"{shorten(name, 20)} ({user})" if fold(name) in map(fold, others) else name

    def is_organiser(self, user: str) -> bool:
        return self._is_creator(user) or self._power(user) >= _ORGANISER

    def may_redact(self, user: str) -> bool:
        """Other people's messages."""
        needed = self._raw(POWER, "redact")
        return self._is_creator(user) or self._power(user) >= _level(
            50 if needed is None else needed
        )

    def may_speak(self, user: str) -> bool:
        kind = "m.room.encrypted" if self.is_encrypted else "m.room.message"
        needed = self._field(POWER, "events", dict).get(kind, self._raw(POWER, "events_default"))
        return self._is_creator(user) or self._power(user) >= _level(needed)

    def _is_creator(self, user: str) -> bool:
        founder = self.settings[CREATE].sender if CREATE in self.settings else None
        return user == founder or user in self._field(CREATE, "additional_creators", list)

    def _power(self, user: str) -> int:
        default = self._raw(POWER, "users_default")
        return _level(self._field(POWER, "users", dict).get(user, default))

    def _raw(self, kind: str, key: str) -> object:
        return self.settings[kind].content.get(key) if kind in self.settings else None

    def _field(self, kind: str, key: str, shape: type) -> Any:
        value = self._raw(kind, key)
        return value if isinstance(value, shape) else shape()

    def _text(self, kind: str, key: str) -> str:
        return tidy(self._field(kind, key, str))


def _level(value: Any) -> int:
    """Rooms before version 10 may hold levels as strings."""
    try:
        return int(value)
    except (TypeError, ValueError):
        return 0
