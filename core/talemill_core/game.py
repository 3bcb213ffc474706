"""The state of a game: everything that undo restores, and nothing of the journal.

A Game is never changed in place. Events make a new one, which shares what they left alone.
Characters, threads and exploits are never deleted, so a key means the same thing for ever.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, Self, TypeVar

from msgspec import Struct, structs

from talemill_core.errors import Orphaned
from talemill_core.record import Record
from talemill_core.retelling.gossipers import Gossiper

MAX_CHAOS = 4


class State(Struct, frozen=True, array_like=True):
    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


Kept = TypeVar("Kept", bound=State)


def amended(items: Mapping[int, Kept], key: int, **changes: Any) -> dict[int, Kept]:
    return {**items, key: require(items, key).but(**changes)}


def require(items: Mapping[int, Kept], key: int) -> Kept:
    if key not in items:
        raise Orphaned
    return items[key]


def next_key(items: dict[int, Kept]) -> int:
    return next(reversed(items), 0) + 1


class Rules(State, frozen=True):
    die: int = 10
    cap: int | None = None
    extra_die: bool = False
    focus: bool = True
    meaning: str = "pictures"  # or "words", or "tables"
    meaning_tables: tuple[str, ...] = ()


class Scene(State, frozen=True):
    number: int = 0
    setup: str = ""
    running: bool = False
    entry: int = 0


class Side(IntEnum):
    PC = 0
    NPC = 1

    @property
    def word(self) -> str:
        return self.name.lower()


class Character(State, frozen=True):
    key: int
    side: Side
    name: str
    qualities: tuple[str, ...] = ()
    active: bool = True
    former_names: tuple[str, ...] = ()
    note: str = ""  # the latest; the journal has them all
    note_entry: int = 0


class Thread(State, frozen=True):
    key: int
    name: str
    closed_in: int | None = None  # a scene's number
    former_names: tuple[str, ...] = ()


class Exploit(State, frozen=True):
    key: int
    truth: str
    told: str
    giver: int | None = None
    involved: tuple[int, ...] = ()
    retired: bool = False


class Distortion(IntEnum):
    NONE = 0
    PASSING = 1
    PERMANENT = 2
    CONTROL = 3


class OpenRumor(State, frozen=True):
    """A distortion that has been rolled and not yet put into words."""

    kind: Distortion
    exploit: int | None  # a key; under control the players choose
    place: str
    gossiper: Gossiper | None
    source: str = ""  # the wording that the suggestions grew from
    suggestions: tuple[str, ...] = ()  # the last is on offer


class Person(Record, frozen=True):
    """Someone in a chat room. Names change and clash; the id does neither."""

    id: str
    name: str


class Wait(State, frozen=True):
    people: tuple[Person, ...]
    since: int
    deadline: int | None
    entry: int


class Group(State, frozen=True):
    recording: bool = False
    players: tuple[Person, ...] = ()
    characters: dict[str, int] = {}  # a person's id to a character's key
    wait: Wait | None = None


class Game(State, frozen=True):
    chaos: int = 0
    scene: Scene = Scene()
    rules: Rules = Rules()
    cast: dict[int, Character] = {}
    threads: dict[int, Thread] = {}
    exploits: dict[int, Exploit] = {}
    open_rumors: tuple[OpenRumor, ...] = ()
    group: Group = Group()

    def active(self, side: Side) -> list[Character]:
        return [one for one in self.cast.values() if one.side is side and one.active]

    @property
    def open_threads(self) -> list[Thread]:
        return [thread for thread in self.threads.values() if thread.closed_in is None]

    @property
    def charter(self) -> list[Exploit]:
        """An exploit's number is its place here, from 1."""
        return [exploit for exploit in self.exploits.values() if not exploit.retired]

    def number_of(self, exploit_key: int) -> int:
        return [exploit.key for exploit in self.charter].index(exploit_key) + 1
