"""The state of a game: everything that undo restores, and nothing of the journal.

A Game is never changed in place. Events make a new one, which shares what they left alone.
Characters, threads and exploits are never deleted, so a key means the same thing for ever. What a
campaign can gather without limit is on a PersistentMap, so that an event need not copy all of it.
"""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any, Self, TypeVar, overload

from msgspec import Struct, structs

from talemill_core.kernel.claims import Claim, Deed
from talemill_core.kernel.gossip import Gossiper
from talemill_core.kernel.persistent_map import LatestLast, PersistentMap
from talemill_core.kernel.record import Record
from talemill_core.text.errors import Orphaned, Refusal

MAX_CHAOS = 4


class State(Struct, frozen=True, array_like=True, gc=False):
    """A part of the game. Only the cache holds these, so their fields may change freely.

    Being immutable, they form no cycles, and the collector need not visit a large cast.
    """

    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


Kept = TypeVar("Kept", bound=State)


@overload
def amended(items: PersistentMap[Kept], key: int, **changes: Any) -> PersistentMap[Kept]: ...
@overload
def amended(items: dict[int, Kept], key: int, **changes: Any) -> dict[int, Kept]: ...
def amended(
    items: PersistentMap[Kept] | dict[int, Kept], key: int, **changes: Any
) -> Mapping[int, Kept]:
    return items | {key: require(items, key).but(**changes)}


def require(items: Mapping[int, Kept], key: int) -> Kept:
    try:
        return items[key]
    except KeyError:
        raise Orphaned from None


def next_key(items: Mapping[int, Kept]) -> int:
    return max(items, default=0) + 1


class Rules(State, frozen=True):
    die: int = 10
    cap: int | None = None
    extra_die: bool = False
    focus: bool = True
    meaning: str = "pictures"  # or "words", or "tables"
    meaning_tables: tuple[str, ...] = ()
    genre: str | None = None  # until one is set, it is inferred
    tone: str = "wry"
    world: bool = True
    twists: str = "normal"  # or "often"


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
    notes: PersistentMap[str] = PersistentMap()  # by their entries' ids
    met_in: int | None = None  # a place's key
    weight: int = 1

    @property
    def note(self) -> str:
        return next(reversed(self.notes.values()), "")


class Thread(State, frozen=True):
    key: int
    name: str
    closed_in: int | None = None  # a scene's number
    former_names: tuple[str, ...] = ()
    weight: int = 1


class Track(State, frozen=True):
    key: int
    owner: int | None  # a character's key, or None for the party
    name: str
    value: int
    maximum: int | None = None
    minimum: int = 0


class Clock(State, frozen=True):
    key: int
    name: str
    size: int
    outcome: str = ""
    filled: int = 0
    is_automatic: bool = False
    is_due: bool = False  # it is full, and no scene has started since


class Story(Record, frozen=True, gc=False):
    """One version of an exploit. Without a claim, its words are read as a new deed."""

    told: str
    claim: Claim | None = None

    @property
    def size(self) -> int:
        """How many mouths have told its first lie."""
        return self.claim.lies[0].size if self.claim and self.claim.lies else 0


class Place(State, frozen=True):
    key: int
    name: str
    qualities: tuple[str, ...] = ()
    active: bool = True
    former_names: tuple[str, ...] = ()
    notes: PersistentMap[str] = PersistentMap()
    roads: tuple[int, ...] = ()
    factors: tuple[str, ...] = ()
    stories: LatestLast[Story] = LatestLast()  # by an exploit's key
    # Of those that have changed since the party came, what it last heard here, if anything.
    last_heard: PersistentMap[str | None] = PersistentMap()

    def is_news(self, exploit_key: int) -> bool:
        """Whether the party has yet to hear that story as it is now told here."""
        told = self.stories[exploit_key].told
        return self.last_heard.get(exploit_key, told) != told


Weighted = TypeVar("Weighted", Character, Thread)


def by_weight(items: Iterable[Weighted]) -> list[Weighted]:
    """Each as many times as its weight, to draw from evenly."""
    return [one for one in items for _ in range(one.weight)]


def keys_by_every_name(items: Mapping[int, Character | Thread | Place]) -> dict[str, int]:
    """Where one now bears another's former name, it means the one who bears it."""
    former = {name: key for key, one in items.items() for name in one.former_names}
    return former | {one.name: key for key, one in items.items()}


class Author(State, frozen=True):
    """Who made an entry, as far as it can be proved. The default is the terminal."""

    id: str = ""
    visit: int = 0  # for a bare IRC nick, which anyone may take: one unbroken stay


class Exploit(State, frozen=True):
    key: int
    truth: str
    told: str
    giver: int | None = None
    involved: tuple[int, ...] = ()
    retired: bool = False
    author: Author = Author()
    deed: Deed | None = None  # the truth, as it was read
    claim: Claim | None = None  # behind `told`
    standing: str = "admired"  # where the truth is believed
    is_boast: bool = False

    @property
    def story(self) -> Story:
        """The version at large."""
        return Story(self.told, self.claim)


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
    claim: Claim | None = None  # behind that one
    nameless: bool = False  # it goes round without the party's names
    place_key: int | None = None
    scene: int = 0
    entry: int = 0

    @property
    def identity(self) -> tuple[Distortion, int | None, int | None]:
        """A newer one that is the same in these replaces it."""
        return self.kind, self.exploit, self.place_key


class Patronage(State, frozen=True):
    """The latest patron, whom `rumor another` may yet swap for a new one."""

    entry: int
    exploit: int
    character: int | None  # None for someone who was in the cast already
    thread: int
    offered: tuple[str, ...]  # the names and demands drawn so far


class Visitor(Record, frozen=True):
    """Someone whom a story has brought to the party."""

    role: str  # such as "bounty hunter"
    name: str
    exploit: int
    place: int
    place_name: str
    told: str
    wants: str
    thread: str
    way_out: str


class VisitorOffer(State, frozen=True):
    visitor: Visitor
    scene: int  # at whose end they came
    entry: int


class Person(Record, frozen=True):
    """Someone in a chat room. Names change and clash; the id does neither."""

    id: str
    name: str


class Wait(State, frozen=True):
    people: tuple[Person, ...]
    since: int
    deadline: int | None
    entry: int

    def without(self, who: str) -> "Wait | None":
        people = tuple(person for person in self.people if person.id != who)
        return self.but(people=people) if people else None


class Group(State, frozen=True):
    recording: bool = False
    players: tuple[Person, ...] = ()
    characters: dict[str, int] = {}  # a person's id to a character's key
    shared_with: dict[str, int] = {}  # the same, for a character that they may take up too
    wait: Wait | None = None
    terminal_name: str = ""


class Game(State, frozen=True):
    """Where a campaign stands. A feature that has state keeps it in a field here."""

    chaos: int = 0
    scene: Scene = Scene()
    rules: Rules = Rules()
    cast: PersistentMap[Character] = PersistentMap()
    threads: PersistentMap[Thread] = PersistentMap()
    exploits: PersistentMap[Exploit] = PersistentMap()
    open_rumors: tuple[OpenRumor, ...] = ()
    patron: Patronage | None = None
    places: dict[int, Place] = {}
    # By a note's entry, the key of the character or place that has it.
    noted: PersistentMap[int] = PersistentMap()
    here: int | None = None
    visitor: VisitorOffer | None = None
    last_visit: int = 0  # the scene at whose end the latest visitor came
    tracks: dict[int, Track] = {}
    clocks: dict[int, Clock] = {}
    secret_clocks: dict[str, dict[int, Clock]] = {}  # by their keeper's id
    macros: dict[str, dict[str, str]] = {}  # by a person's id, and then by name
    tables: dict[str, tuple[str, ...]] = {}  # those made in one line
    premise: Scene = Scene()  # the first scene
    first_met: dict[str, int] = {}  # for each thing that has a tip, the entry that brought it up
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

    @property
    def place(self) -> Place | None:
        """Where the party is."""
        return self.places[self.here] if self.here else None

    def number_of(self, exploit_key: int) -> int:
        return [exploit.key for exploit in self.charter].index(exploit_key) + 1


def require_scenes(game: Game, span: tuple[int, int]) -> None:
    count = game.scene.number
    if not 1 <= span[0] <= min(span[1], count):
        known = f"`scenes` lists 1 to {count}" if count else "there is none yet"
        raise Refusal(f"There is no such scene: {known}. To start one: `scene: SETUP`")
