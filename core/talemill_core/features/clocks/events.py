"""What can happen to a clock."""

from talemill_core.features.weights import with_reason
from talemill_core.kernel.event import Entry, Event, EventKind, Importance, Ref, named
from talemill_core.kernel.game import Clock, Game, amended
from talemill_core.text.lonelog import Notation, consequences, tag
from talemill_core.text.reply import Line, Role, line

MAX_SEGMENTS = 24


class ClockEvent(Event, frozen=True):
    kind = EventKind.MOVE

    key: int
    name: str

    def needs(self) -> list[Ref]:
        return [Ref("clock", self.key)]


class ClockAdded(ClockEvent, frozen=True, tag="clock"):
    importance = Importance.NOTABLE
    typed_fields = ("name", "outcome")
    in_story = False

    size: int
    outcome: str = ""
    filled: int = 0

    def is_possible(self) -> bool:
        return self.key >= 1 and 0 <= self.filled < self.size <= MAX_SEGMENTS

    def creates(self) -> list[Ref]:
        return [Ref("clock", self.key)]

    def needs(self) -> list[Ref]:
        return [named("free clock", self.name)]

    def apply(self, game: Game, entry: Entry) -> Game:
        clock = Clock(self.key, self.name, self.size, self.outcome, self.filled)
        return game.but(clocks=game.clocks | {self.key: clock})

    def tell(self) -> list[Line]:
        outcome = line("  when full: ", Role.TEXT(self.outcome)) if self.outcome else ()
        return [line("New clock: ", *show_clock(self.name, self.filled, self.size), *outcome)]

    def lonelog(self) -> list[Notation]:
        return [tag("Clock", f"{self.name} {self.filled}/{self.size}")]


class ClockTicked(ClockEvent, frozen=True, tag="tick"):
    importance = Importance.NOTABLE

    filled: int
    size: int
    outcome: str

    def is_possible(self) -> bool:
        return 0 <= self.filled <= self.size <= MAX_SEGMENTS

    def creates(self) -> list[Ref]:
        """It holds where the clock ended, so each tick rests on the one before."""
        return [Ref("clock", self.key)]

    def apply(self, game: Game, entry: Entry) -> Game:
        is_due = self.filled == self.size
        return game.but(clocks=amended(game.clocks, self.key, filled=self.filled, is_due=is_due))

    def tell(self) -> list[Line]:
        full = line("  ", Role.ALERT("It is full"), *with_reason(self.outcome, "."))
        return [
            line(*show_clock(self.name, self.filled, self.size), *full * (self.filled == self.size))
        ]

    def story(self) -> list[Line]:
        came = line("The time has come. ", Role.NAME(self.name), *with_reason(self.outcome, "."))
        return [came] * (self.filled == self.size)

    def lonelog(self) -> list[Notation]:
        return [tag("Clock", f"{self.name} {self.filled}/{self.size}"), *consequences(self.story())]

    def fields(self) -> dict[str, object]:
        return (
            {}
            if self.is_aftermath
            else {"name": self.name, "filled": self.filled, "size": self.size}
        )


class ClockRan(ClockTicked, frozen=True, tag="tick.auto"):
    is_aftermath = True


class ClockDue(ClockEvent, frozen=True, tag="clock.due"):
    is_aftermath = True
    in_story = False

    outcome: str

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(clocks=amended(game.clocks, self.key, is_due=False))

    def tell(self) -> list[Line]:
        return [
            line(
                Role.ALERT("Bring it into this scene: "),
                Role.NAME(self.name),
                " is full",
                *with_reason(self.outcome, "."),
            )
        ]


class ClockSet(ClockEvent, frozen=True, tag="clock.auto"):
    in_story = False

    is_automatic: bool

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(clocks=amended(game.clocks, self.key, is_automatic=self.is_automatic))

    def tell(self) -> list[Line]:
        when = "as each scene ends" if self.is_automatic else "only by hand"
        return [line(Role.NAME(self.name), f" ticks {when}.")]


class ClockRemoved(ClockEvent, frozen=True, tag="clock.remove"):
    in_story = False

    def creates(self) -> list[Ref]:
        return [named("free clock", self.name)]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(clocks={key: one for key, one in game.clocks.items() if key != self.key})

    def tell(self) -> list[Line]:
        return [line("The clock ", Role.NAME(self.name), " is put away.")]


def show_clock(name: str, filled: int, size: int) -> Line:
    return line(
        Role.NAME(name),
        " ",
        Role.ALERT("▰" * filled),
        Role.FAINT("▱" * (size - filled)),
        f" {filled}/{size}",
    )
