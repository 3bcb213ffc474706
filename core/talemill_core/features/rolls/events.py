"""Rolls as they fell, and the macros that stand for them."""

from collections.abc import Iterator

from msgspec.structs import replace

from talemill_core.dice.rolling import Roller
from talemill_core.dice.throw import Throw
from talemill_core.kernel.event import Entry, Event, EventKind, RollContext
from talemill_core.kernel.game import Game
from talemill_core.kernel.record import Record
from talemill_core.text.lonelog import Notation, notation
from talemill_core.text.reply import Line, Role, line

_BY_DICE_BEATEN = ("miss", "weak hit", "strong hit")


class Rolled(Event, frozen=True, tag="roll"):
    kind = EventKind.MOVE
    is_roll = True
    in_story = False
    typed_fields = ("label",)

    throw: Throw

    def tell(self) -> list[Line]:
        return self.throw.tell()

    def tell_without_dice(self) -> list[Line]:
        return replace(self.throw, dice=()).tell()

    def fields(self) -> dict[str, object]:
        return {"totals": self.throw.totals, "label": self.throw.label}

    def lonelog(self) -> list[Notation]:
        return [self.throw.lonelog()]

    def repeat(self, context: RollContext) -> "Rolled":
        return Rolled(Roller(context.dice).repeat(self.throw))


class Attempt(Record, frozen=True):
    """One roll of a line. With two totals, `against` is two dice that are beaten one by one."""

    throw: Throw
    added: tuple[str, ...] = ()  # what each name in it stood for, as in “Hunter +4”
    against: Throw | None = None

    def is_possible(self) -> bool:
        return self.against is None or len(self.against.totals) in (1, 2)

    @property
    def is_match(self) -> bool:
        return len(targets := self.targets) == 2 and targets[0] == targets[1]

    @property
    def targets(self) -> tuple[int, ...]:
        return self.against.totals if self.against else ()

    def outcomes(self) -> Iterator[str]:
        for total in self.throw.totals if self.against else ():
            if len(self.targets) == 2:
                yield _BY_DICE_BEATEN[sum(total > target for target in self.targets)]
            else:
                yield "success" if total >= self.targets[0] else "failure"

    def tell(self) -> Line:
        told = self.throw.tell()[0]
        added = Role.FAINT(f"  ({', '.join(self.added)})") if self.added else ""
        if self.against is None:
            return line(*told, added)
        total, *workings = told
        verdict = Role.ANSWER(self._verdict().capitalize())
        return line(verdict, " · ", total, f" vs {self._target()}", *workings, added)

    def lonelog(self) -> Notation:
        if self.against is None:
            return self.throw.lonelog()
        rolled = " ".join(filter(None, [self.throw.label, self.throw.notation]))
        totals = ", ".join(map(str, self.throw.totals))
        return notation("d: {}={} vs {} -> {}", rolled, totals, self._target(), self._verdict())

    def _verdict(self) -> str:
        return ", ".join(self.outcomes()) + (", with a match" if self.is_match else "")

    def _target(self) -> str:
        assert self.against
        shown = " and ".join(map(str, self.targets))
        is_opposed = len(self.targets) == 1 and self.against.notation != shown
        return f"{shown} ({self.against.notation})" if is_opposed else shown


class Attempted(Event, frozen=True, tag="rolls"):
    """A line with more to it than one plain roll."""

    kind = EventKind.MOVE
    is_roll = True
    in_story = False
    typed_fields = ("label", "added")

    attempts: tuple[Attempt, ...]

    def is_possible(self) -> bool:
        return bool(self.attempts)

    def tell(self) -> list[Line]:
        return [one.tell() for one in self.attempts]

    def fields(self) -> dict[str, object]:
        fields: dict[str, object] = {
            "totals": [total for one in self.attempts for total in one.throw.totals],
            "label": self.attempts[0].throw.label,
        }
        if outcomes := [outcome for one in self.attempts for outcome in one.outcomes()]:
            is_match = any(one.is_match for one in self.attempts)
            fields |= {"outcome": outcomes[0], "outcomes": outcomes, "match": is_match}
        return fields

    def lonelog(self) -> list[Notation]:
        return [one.lonelog() for one in self.attempts]

    def repeat(self, context: RollContext) -> "Attempted":
        again = Roller(context.dice).repeat
        return Attempted(
            tuple(
                Attempt(again(one.throw), one.added, one.against and again(one.against))
                for one in self.attempts
            )
        )


class MacroSet(Event, frozen=True, tag="macro"):
    kind = EventKind.HOUSEKEEPING
    typed_fields = ("name", "rolls")

    name: str
    rolls: str  # empty to remove it

    def apply(self, game: Game, entry: Entry) -> Game:
        theirs = game.macros.get(entry.actor.id, {}) | {self.name: self.rolls}
        kept = {name: rolls for name, rolls in theirs.items() if rolls}
        return game.but(macros=game.macros | {entry.actor.id: kept})

    def tell(self) -> list[Line]:
        if not self.rolls:
            return [line("Removed the macro ", Role.NAME(self.name), ".")]
        return [line("Macro ", Role.NAME(self.name), ": ", Role.TEXT(self.rolls))]
