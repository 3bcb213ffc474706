"""What can happen to a track."""

from typing import ClassVar

from talemill_core.dice.throw import Throw
from talemill_core.kernel.event import Entry, Event, EventKind, Ref, named
from talemill_core.kernel.game import Game, Track, require
from talemill_core.text.lonelog import Notation, tag
from talemill_core.text.reply import Line, Role, line

LARGEST = 1_000_000_000


class TrackEvent(Event, frozen=True):
    kind = EventKind.MOVE
    in_story = False

    key: int
    owner: int | None
    owner_name: str
    name: str

    def needs(self) -> list[Ref]:
        return [Ref("track", self.key), *([Ref("character", self.owner)] if self.owner else [])]

    def _title(self) -> Line:
        return line(Role.NAME(self.owner_name or "The party"), ": ", Role.TEXT(self.name))


class TrackSet(TrackEvent, frozen=True, tag="track"):
    """It holds where the track ended, so that undoing an earlier step would change nothing: each
    step therefore rests on the one before.
    """

    typed_fields: ClassVar[tuple[str, ...]] = ("label",)

    value: int
    maximum: int | None
    minimum: int
    before: int | None  # None for a new track
    step: int | None = None  # as it was asked for, which may be further than it went
    throw: Throw | None = None
    label: str = ""

    def is_possible(self) -> bool:
        top = LARGEST if self.maximum is None else self.maximum
        return self.key >= 1 and -LARGEST <= self.minimum <= self.value <= top <= LARGEST

    def creates(self) -> list[Ref]:
        return [Ref("track", self.key)]

    def needs(self) -> list[Ref]:
        return super().needs()[self.before is None :]

    def apply(self, game: Game, entry: Entry) -> Game:
        if self.owner:
            require(game.cast, self.owner)
        track = Track(self.key, self.owner, self.name, self.value, self.maximum, self.minimum)
        return game.but(tracks=game.tracks | {self.key: track})

    def tell(self) -> list[Line]:
        change = ""
        if self.before is not None and self.step is not None:
            limit = ", its lowest" if self.step < 0 else ", its highest"
            change = f" ({self.before} {self.step:+}" + (
                f"; it stops here{limit})" if self._stopped else ")"
            )
        elif self.before not in (None, self.value):
            change = f" (was {self.before})"
        label = line("  ", Role.TEXT(self.label)) if self.label else ()
        told = line(
            *self._title(), " ", Role.ANSWER(show_value(self.value, self.maximum)), change, *label
        )
        return [told, *(self.throw.tell() if self.throw else ())]

    @property
    def _stopped(self) -> bool:
        return (self.before or 0) + (self.step or 0) != self.value

    def lonelog(self) -> list[Notation]:
        stat = f"{self.name} {show_value(self.value, self.maximum)}"
        rolled = [self.throw.lonelog()] if self.throw else []
        return [*rolled, tag("Track", f"{self.owner_name} {stat}".strip())]

    def fields(self) -> dict[str, object]:
        return {
            "owner": self.owner_name or None,
            "name": self.name,
            "value": self.value,
            "max": self.maximum,
        }


class TrackAdded(TrackSet, frozen=True, tag="track.new"):
    typed_fields = ("name", "label")

    def needs(self) -> list[Ref]:
        return [*super().needs(), named("free track", f"{self.owner} {self.name}")]


class TrackRemoved(TrackEvent, frozen=True, tag="track.remove"):
    def creates(self) -> list[Ref]:
        return [named("free track", f"{self.owner} {self.name}")]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(tracks={key: one for key, one in game.tracks.items() if key != self.key})

    def tell(self) -> list[Line]:
        return [line(*self._title(), " is no longer tracked.")]


def show_value(value: int, maximum: int | None) -> str:
    return str(value) if maximum is None else f"{value}/{maximum}"
