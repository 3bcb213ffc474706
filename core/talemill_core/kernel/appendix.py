"""What a feature adds at the back of an export, in shapes that every format can write."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from talemill_core.kernel.event import Ref, Version
from talemill_core.text.strings import listed


class Timeline(Protocol):
    """When things happened, from a pass over the journal."""

    def scene_of(self, ref: Ref) -> int | None:
        """The scene in which it was created."""

    def versions(self, ref: Ref) -> Iterator[tuple[int, Version]]:
        """Each with its scene, oldest first."""


class Listing(Struct, frozen=True):
    name: str
    current: bool = True
    qualities: str = ""
    history: str = ""
    note: str = ""


class Register(Struct, frozen=True):
    """Lists of names, such as the cast. Empty groups are left out."""

    title: str
    groups: Mapping[str, Sequence[Listing]]
    in_story: bool = True  # False for the game's numbers


class ChainLink(Struct, frozen=True):
    stage: Literal["truth", "retold", "local", "now"]
    text: str
    credit: str


class Chain(Struct, frozen=True):
    title: str
    current: bool
    circumstances: str
    links: Iterable[ChainLink]


class Chains(Struct, frozen=True):
    """Texts that changed step by step, such as rumors. They are read once, as they are written."""

    title: str
    chains: Iterable[Chain]


class MapPlace(Struct, frozen=True):
    key: int
    name: str
    standing: str
    is_here: bool


class Route(Struct, frozen=True):
    """The way that one story went."""

    title: str
    start: int | None
    steps: Sequence[Version]


class Atlas(Struct, frozen=True):
    """A picture of places and roads, for the formats that can draw."""

    title: str
    places: Sequence[MapPlace]
    roads: Sequence[tuple[int, int]]
    routes: Iterable[Route]


Section = Register | Chains | Atlas


def remarks(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def formerly(names: Sequence[str]) -> str:
    return f"formerly {listed(names)}" if names else ""


def in_scene(verb: str, scene: int | None) -> str:
    return f"{verb} in scene {scene}" if scene else ""
