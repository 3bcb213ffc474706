"""What can happen to a place."""

from typing import Literal

from talemill_core.features.cast.events import portrait
from talemill_core.features.named import NamedEvent
from talemill_core.kernel.event import Entry, Ref
from talemill_core.kernel.game import Game, Place, Story, amended, require
from talemill_core.text.lonelog import Notation, tag
from talemill_core.text.reply import Line, Role, line


class PlaceEvent(NamedEvent, frozen=True):
    noun = "place"


class PlaceAdded(PlaceEvent, frozen=True, tag="place"):
    typed_fields = ("name", "qualities")
    in_story = False

    qualities: tuple[str, ...] = ()

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(places=game.places | {self.key: Place(self.key, self.name, self.qualities)})

    def creates(self) -> list[Ref]:
        return [self.ref()]

    def needs(self) -> list[Ref]:
        return [self.free_name(self.name)]

    def tell(self) -> list[Line]:
        return [line("New place: ", *portrait(self.name, self.qualities))]

    def lonelog(self) -> list[Notation]:
        return [tag("L", self.name, *self.qualities)]


class PlaceRenamed(PlaceEvent, frozen=True, tag="place.name"):
    typed_fields = ("name",)

    former: str

    def apply(self, game: Game, entry: Entry) -> Game:
        former = (*require(game.places, self.key).former_names, self.former)
        return game.but(places=amended(game.places, self.key, name=self.name, former_names=former))

    def creates(self) -> list[Ref]:
        return [self.free_name(self.former)]

    def needs(self) -> list[Ref]:
        return [*super().needs(), self.free_name(self.name)]

    def tell(self) -> list[Line]:
        return [line(Role.NAME(self.former), " is now called ", Role.NAME(self.name), ".")]


class PlaceNoted(PlaceEvent, frozen=True, tag="place.note"):
    wording_field = "text"
    typed_fields = ("text",)

    text: str

    def apply(self, game: Game, entry: Entry) -> Game:
        notes = require(game.places, self.key).notes | {entry.id: self.text}
        places = amended(game.places, self.key, notes=notes)
        return game.but(places=places, noted=game.noted | {entry.id: self.key})

    def tell(self) -> list[Line]:
        return [line("Of ", Role.NAME(self.name), ": ", Role.TEXT(self.text))]

    def story(self) -> list[Line]:
        return [line(Role.NAME(self.name), ": ", Role.TEXT(self.text))]


class PlaceListSet(PlaceEvent, frozen=True, tag="place.list"):
    typed_fields = ("items",)
    in_story = False

    which: Literal["qualities", "factors"]
    items: tuple[str, ...]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(places=amended(game.places, self.key, **{self.which: self.items}))

    def tell(self) -> list[Line]:
        lead = "Qualities of " if self.which == "qualities" else "Mitigating factors in "
        return [line(lead, Role.NAME(self.name), ": ", Role.TEXT(", ".join(self.items) or "none"))]


class PlaceMoved(PlaceEvent, frozen=True, tag="place.active"):
    active: bool

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(places=amended(game.places, self.key, active=self.active))

    def tell(self) -> list[Line]:
        return [
            line(Role.NAME(self.name), f" {'returns to' if self.active else 'leaves'} the map.")
        ]


class RoadSet(PlaceEvent, frozen=True, tag="road"):
    in_story = False

    other_key: int
    other_name: str
    is_open: bool = True

    def is_possible(self) -> bool:
        return super().is_possible() and self.key != self.other_key

    def apply(self, game: Game, entry: Entry) -> Game:
        places = game.places
        for start, end in ((self.key, self.other_key), (self.other_key, self.key)):
            others = tuple(key for key in require(places, start).roads if key != end)
            places = amended(places, start, roads=(*others, end) if self.is_open else others)
        return game.but(places=places)

    def needs(self) -> list[Ref]:
        return [*super().needs(), Ref("place", self.other_key)]

    def tell(self) -> list[Line]:
        lead = "A road joins " if self.is_open else "No road now joins "
        return [line(lead, Role.NAME(self.name), " and ", Role.NAME(self.other_name), ".")]


def with_story(game: Game, place_key: int | None, exploit_key: int, story: Story) -> Game:
    """With that version held in that place or, for no place, on the charter."""
    require(game.exploits, exploit_key)
    if place_key is None:
        exploits = amended(game.exploits, exploit_key, told=story.told, claim=story.claim)
        return game.but(exploits=exploits)
    place = require(game.places, place_key)
    heard = place.last_heard
    if exploit_key not in heard:
        former = place.stories.get(exploit_key)
        heard |= {exploit_key: former.told if former else None}
    stories = place.stories | {exploit_key: story}
    return game.but(places=amended(game.places, place_key, stories=stories, last_heard=heard))


def place_refs(*keys: int | None) -> list[Ref]:
    return [Ref("place", key) for key in keys if key]
