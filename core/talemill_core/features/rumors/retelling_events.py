"""A distortion being worded, redrawn or dropped."""

from enum import IntEnum

from msgspec import field

from talemill_core.features.places.events import place_refs, with_story
from talemill_core.features.rumors.exploits import ExploitEvent, open_rumor, quoted
from talemill_core.features.rumors.tellers import what_changed
from talemill_core.kernel.claims import Claim
from talemill_core.kernel.event import Entry, Event, EventKind, Ref, Version
from talemill_core.kernel.game import Distortion, Game, OpenRumor, Story, require
from talemill_core.kernel.gossip import Gossiper
from talemill_core.text.reply import Line, Role, line, prose

_SUGGESTIONS_REMEMBERED = 8


class Cause(IntEnum):
    """The values of the Distortion that was open."""

    OVERRIDE = 0
    PASSING = 1
    PERMANENT = 2
    CONTROL = 3


class Retold(ExploitEvent, frozen=True, tag="retell"):
    """A story in new words: the gossip's, the players' or the GM's."""

    typed_fields = ("told", "claim")
    gossip_fields = ("claim",)
    feeds_gossip = True

    cause: Cause
    told: str
    is_truth: bool = False
    gossiper: Gossiper | None = None
    place: str = ""
    claim: Claim | None = None
    place_key: int | None = None

    @property
    def teller(self) -> str:
        if self.gossiper:
            return f"{self.gossiper.who}, {self.gossiper.why}"
        return "the party, in control" if self.cause is Cause.CONTROL else "the GM's override"

    def needs(self) -> list[Ref]:
        return [
            *super().needs(),
            open_rumor(self.cause, self.key, self.place_key),
            *place_refs(self.place_key),
        ]

    def apply(self, game: Game, entry: Entry) -> Game:
        require(game.exploits, self.key)
        game = _settle(game, Distortion(self.cause), self.key, self.place_key)
        story = Story(self.told, self.claim)
        if self.place_key:
            game = with_story(game, self.place_key, self.key, story)
        return game if self.cause is Cause.PASSING else with_story(game, None, self.key, story)

    def tell(self) -> list[Line]:
        if self.cause is Cause.PASSING:
            lead = f"A local telling of exploit {self.number}"
        else:
            lead = (
                f"Exploit {self.number} is now told {'as it happened' if self.is_truth else 'so'}"
            )
        where = f"; {self.place}" if self.place else ""
        return [line(f"{lead}: ", quoted(self.told), Role.FAINT(f"  ({self.teller}{where})"))]

    def fields(self) -> dict[str, object]:
        return {"exploit": self.number, "told": self.told, "cause": self.cause.name.lower()}

    def versions(self) -> list[Version]:
        is_local = self.cause is Cause.PASSING
        return [
            Version(
                Ref("exploit", self.key),
                self.told,
                self.teller,
                self.place,
                is_local,
                self.place_key,
            )
        ]

    def story(self) -> list[Line]:
        if self.cause is Cause.PASSING:
            lead = "But here they tell it so: "
        else:
            lead = "Now it is told as it happened: " if self.is_truth else "Now the story goes: "
        credit = "; ".join(filter(None, [self.teller if self.gossiper else "", self.place]))
        return [line(lead, quoted(self.told), Role.FAINT(f" ({credit})") if credit else "")]


class Resuggested(ExploitEvent, frozen=True, tag="another"):
    kind = EventKind.MOVE
    in_story = False
    gossip_fields = ("suggestion", "claim")

    distortion: Distortion = field(name="kind")
    source: str
    suggestion: str
    claim: Claim | None = None
    changed: str = ""
    place_key: int | None = None

    def needs(self) -> list[Ref]:
        return [*super().needs(), open_rumor(self.distortion, self.key, self.place_key)]

    def apply(self, game: Game, entry: Entry) -> Game:
        def renew(rumor: OpenRumor) -> OpenRumor:
            if rumor.identity != (self.distortion, self.key, self.place_key):
                return rumor
            suggestions = (*rumor.suggestions, self.suggestion)[-_SUGGESTIONS_REMEMBERED:]
            return rumor.but(
                source=self.source, suggestions=suggestions, claim=self.claim, entry=entry.id
            )

        return game.but(open_rumors=tuple(map(renew, game.open_rumors)))

    def tell(self) -> list[Line]:
        return [line(f"Another wording for exploit {self.number}: ", quoted(self.suggestion))]

    def answer(self, game: Game) -> list[Line]:
        return offer(self.suggestion, self.changed, self.number)

    def fields(self) -> dict[str, object]:
        return {"exploit": self.number, "suggestion": self.suggestion}


class RumorDropped(Event, frozen=True, tag="drop"):
    kind = EventKind.MOVE
    in_story = False

    distortion: Distortion = field(name="kind")
    key: int | None
    place_key: int | None = None

    def needs(self) -> list[Ref]:
        return [open_rumor(self.distortion, self.key, self.place_key)]

    def apply(self, game: Game, entry: Entry) -> Game:
        return _settle(game, self.distortion, self.key, self.place_key)

    def tell(self) -> list[Line]:
        what = (
            "chance of control"
            if self.key is None
            else f"{self.distortion.name.lower()} distortion"
        )
        return [line(f"The {what} goes untold, and the story stays as it was.")]


def offer(suggestion: str, changed: str, number: int) -> list[Line]:
    how = f"`rumor accept`, `rumor another`, or your own: `rumor retell {number}: …`"
    return [line("Perhaps: ", quoted(suggestion), what_changed(changed)), prose(how, Role.FAINT)]


def _settle(game: Game, kind: Distortion, key: int | None, place_key: int | None) -> Game:
    still_open = (
        rumor
        for rumor in game.open_rumors
        if rumor.identity not in ((kind, key, place_key), (kind, None, place_key))
    )
    return game.but(open_rumors=tuple(still_open))
