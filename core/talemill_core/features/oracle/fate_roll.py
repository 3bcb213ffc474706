"""A fate roll as it was made: what questions and scene checks share."""

from functools import cache

from talemill_core.features.oracle import fate
from talemill_core.features.oracle.meanings import require_meanings
from talemill_core.features.oracle.twists import Twist, draw_twist
from talemill_core.kernel.event import RollContext
from talemill_core.kernel.game import MAX_CHAOS
from talemill_core.kernel.record import Record
from talemill_core.text.lonelog import Notation
from talemill_core.text.parsing import real_faces
from talemill_core.text.reply import BY_HAND, Line, Role, Span, line


class FateRoll(Record, frozen=True):
    odds: int
    chaos: int
    dice: tuple[int, ...]
    answer: fate.Answer
    twist: Twist | None
    by_hand: bool

    def is_possible(self) -> bool:
        in_range = self.odds in fate.ODDS and 0 <= self.chaos <= MAX_CHAOS
        return in_range and len(self.dice) >= fate.HAND and set(self.dice) <= set(range(1, 7))

    def show_dice(self) -> Line:
        """The hand is in brackets, and the twist dice follow the dot."""
        kept = fate.hand(self.dice, self.odds + self.chaos)
        last = len(self.dice) - 1
        spans: list[Span] = []
        for at, face in enumerate(self.dice):
            spans += _show_die(face, at in kept, last - at)
        return tuple(spans) + self.show_terms()

    def show_terms(self) -> Line:
        return _show_terms(self.odds, self.chaos, self.by_hand)

    def lonelog_twist(self) -> list[Notation]:
        return [self.twist.lonelog()] if self.twist else []

    def fields(self) -> dict[str, object]:
        return {"dice": self.dice, "twist": self.twist and self.twist.fields()}


# An export words every roll in the journal, and these few pieces make them all.
@cache
def _show_die(face: int, is_kept: bool, dice_after: int) -> Line:
    """With the gap that follows it."""
    role = Role.DIE if is_kept else Role.SPARE_DIE
    die = Span(f"[{face}]" if is_kept else str(face), Role.TWIST_DIE if dice_after < 2 else role)
    return line(die, Role.FAINT(" · ") if dice_after == 2 else " " * bool(dice_after))


@cache
def _show_terms(odds: int, chaos: int, by_hand: bool) -> Line:
    return line(Role.FAINT(f"  {fate.ODDS[odds]}, chaos {chaos}"), BY_HAND if by_hand else "")


def roll_fate(context: RollContext, odds: int, real_dice: str | None) -> FateRoll:
    require_meanings(context)
    chaos = context.game.chaos
    pool = fate.pool_size(odds, context.game)
    if real_dice is None:
        dice = tuple(context.dice.randint(1, 6) for _ in range(pool))
    else:
        dice = real_faces(real_dice, pool, 6, f"{fate.ODDS[odds].capitalize()} at chaos {chaos}")
    twist = draw_twist(context) if fate.twists(dice, context.game) else None
    answer = fate.answer_of(dice, odds + chaos)
    return FateRoll(odds, chaos, dice, answer, twist, by_hand=real_dice is not None)
