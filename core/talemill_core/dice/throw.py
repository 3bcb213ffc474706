"""A roll that has been made: the fact that a campaign keeps, and how it is told."""

from functools import lru_cache

from talemill_core.kernel.record import Record
from talemill_core.text.lonelog import Notation, notation
from talemill_core.text.reply import Line, Role, Span, line
from talemill_core.text.strings import counted

# What became of a die. These letters are part of the file format.
KEPT, DROPPED, REROLLED, SUCCESS = "k", "d", "r", "s"
# What a total is. So are these.
SUM, SUCCESSES, TEST = "sum", "successes", "test"

_SHAPES = {KEPT: "{} ", SUCCESS: "{}* ", DROPPED: "({}) ", REROLLED: "{}→"}


@lru_cache(maxsize=512)  # an export words every die in the journal, and most are alike
def _show_die(face: int, fate: str, fudge: bool) -> tuple[Span, Span]:
    """With the gap that follows it, which may be empty."""
    shown = ("-0+"[face + 1] if fudge else str(face)) + "!" * fate.isupper()
    text = _SHAPES[fate.lower()].format(shown)
    role = Role.SPARE_DIE if fate.lower() in (DROPPED, REROLLED) else Role.DIE
    return role(text.rstrip()), Span(" " * text.endswith(" "))


class Handful(Record, frozen=True):
    """One pool's dice as they fell. `fates` has a letter for each: a capital if it exploded."""

    faces: tuple[int, ...]
    fates: str
    fudge: bool = False

    def tell(self) -> Line:
        spans: list[Span] = []
        for face, fate in zip(self.faces, self.fates, strict=True):
            spans += _show_die(face, fate, self.fudge)
        return line("[", *spans[:-1], "]")


class Throw(Record, frozen=True):
    """`dice` holds each repeat's pools, or nothing for a roll too large to show."""

    notation: str
    label: str | None
    totals: tuple[int, ...]
    dice: tuple[tuple[Handful, ...], ...] = ()
    measure: str = SUM

    def is_possible(self) -> bool:
        return bool(self.totals) and self.measure in (SUM, SUCCESSES, TEST)

    def tell(self) -> list[Line]:
        return [line(Role.ANSWER(self._answer()), " · ") + self._workings()]

    def lonelog(self) -> Notation:
        return notation("d: {} -> {}", self._workings(), self._answer())

    def _workings(self) -> Line:
        parts: list[str | Span] = [Role.TEXT(self.label), " · "] if self.label else []
        parts.append(Role.FAINT(self.notation))
        for repeat, handfuls in enumerate(self.dice):
            parts.append("," if repeat else "")
            for handful in handfuls:
                parts += [" ", *handful.tell()]
        return line(*parts)

    def _answer(self) -> str:
        totals = ", ".join(map(str, self.totals))
        single = len(self.totals) == 1
        if self.measure == SUCCESSES:
            return (
                counted(self.totals[0], "success", SUCCESSES) if single else f"{totals} successes"
            )
        if self.measure == TEST and single:
            return f"{totals} ({'success' if self.totals[0] else 'failure'})"
        return totals
