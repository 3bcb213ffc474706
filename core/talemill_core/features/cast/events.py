"""What can happen to a character."""

from talemill_core.features.named import NamedEvent
from talemill_core.features.oracle.meanings import Meaning, show_meaning
from talemill_core.features.weights import MAX_WEIGHT, show_weight, with_reason
from talemill_core.kernel.event import Entry, Ref
from talemill_core.kernel.game import Character, Game, Side, amended, require
from talemill_core.text.lonelog import Notation, tag
from talemill_core.text.reply import Line, Role, line

KINDS = {Side.PC: "player character", Side.NPC: "NPC"}


class CharacterEvent(NamedEvent, frozen=True):
    noun = "character"


class CharacterAdded(CharacterEvent, frozen=True, tag="cast"):
    typed_fields = ("name", "qualities")

    side: Side
    qualities: tuple[str, ...] = ()

    def creates(self) -> list[Ref]:
        return [self.ref()]

    def needs(self) -> list[Ref]:
        return [self.free_name(self.name)]

    def apply(self, game: Game, entry: Entry) -> Game:
        character = Character(self.key, self.side, self.name, self.qualities, met_in=game.here)
        return game.but(cast=game.cast | {self.key: character})

    def tell(self) -> list[Line]:
        return [line(f"New {KINDS[self.side]}: ", *portrait(self.name, self.qualities))]

    def story(self) -> list[Line]:
        return [line("Enter ", *portrait(self.name, self.qualities), ".")]

    def lonelog(self) -> list[Notation]:
        return [tag("PC" if self.side is Side.PC else "N", self.name, *self.qualities)]

    def lonelog_story(self) -> list[Notation]:
        return self.lonelog()


class CharacterRenamed(CharacterEvent, frozen=True, tag="cast.name"):
    typed_fields = ("name",)

    former: str

    def creates(self) -> list[Ref]:
        return [self.free_name(self.former)]

    def needs(self) -> list[Ref]:
        return [*super().needs(), self.free_name(self.name)]

    def apply(self, game: Game, entry: Entry) -> Game:
        former = (*require(game.cast, self.key).former_names, self.former)
        return game.but(cast=amended(game.cast, self.key, name=self.name, former_names=former))

    def tell(self) -> list[Line]:
        return [line(Role.NAME(self.former), " is now ", Role.NAME(self.name), ".")]


class CharacterNoted(CharacterEvent, frozen=True, tag="cast.note"):
    in_story = False
    wording_field = "text"
    typed_fields = ("text",)

    text: str

    def apply(self, game: Game, entry: Entry) -> Game:
        notes = require(game.cast, self.key).notes | {entry.id: self.text}
        cast = amended(game.cast, self.key, notes=notes)
        return game.but(cast=cast, noted=game.noted | {entry.id: self.key})

    def tell(self) -> list[Line]:
        return [line("Of ", Role.NAME(self.name), ": ", Role.TEXT(self.text))]


class QualitiesSet(CharacterEvent, frozen=True, tag="cast.qualities"):
    in_story = False
    typed_fields = ("qualities",)

    qualities: tuple[str, ...]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(cast=amended(game.cast, self.key, qualities=self.qualities))

    def tell(self) -> list[Line]:
        qualities = Role.TEXT(", ".join(self.qualities) or "none")
        return [line("Qualities of ", Role.NAME(self.name), ": ", qualities)]


class CharacterMoved(CharacterEvent, frozen=True, tag="cast.active"):
    wording_field = "reason"
    typed_fields = ("reason",)

    active: bool
    reason: str = ""

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(cast=amended(game.cast, self.key, active=self.active))

    def tell(self) -> list[Line]:
        verb = "returns to" if self.active else "leaves"
        return [line(Role.NAME(self.name), f" {verb} the story", *with_reason(self.reason, "."))]


class CharacterPromoted(CharacterEvent, frozen=True, tag="cast.pc"):
    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(cast=amended(game.cast, self.key, side=Side.PC, active=True))

    def tell(self) -> list[Line]:
        return [line(Role.NAME(self.name), " is now a player character.")]


class CharacterWeighted(CharacterEvent, frozen=True, tag="cast.weight"):
    in_story = False

    weight: int

    def is_possible(self) -> bool:
        return super().is_possible() and 1 <= self.weight <= MAX_WEIGHT

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(cast=amended(game.cast, self.key, weight=self.weight))

    def tell(self) -> list[Line]:
        return [show_weight(self.name, self.weight)]


class CharacterPicked(CharacterEvent, frozen=True, tag="cast.pick"):
    in_story = False

    def tell(self) -> list[Line]:
        return [line("The lot falls on ", Role.NAME(self.name), ".")]


class Hooked(CharacterEvent, frozen=True, tag="hook"):
    in_story = False

    quality: str
    meaning: Meaning

    def tell(self) -> list[Line]:
        subject = line(Role.NAME(self.name), ", from ", Role.TEXT(self.quality))
        return [line("A hook for ", *subject, ": ", *show_meaning(self.meaning))]

    def fields(self) -> dict[str, object]:
        return {"quality": self.quality, "meaning": self.meaning}


def portrait(name: str, qualities: tuple[str, ...]) -> Line:
    return line(Role.NAME(name), Role.TEXT(f" ({', '.join(qualities)})") if qualities else "")
