"""The `roll` command."""

from talemill_core.dice.rolling import Roller
from talemill_core.dice.throw import Throw
from talemill_core.kernel.arguments import REAL_DICE, Argument, ArgumentKind
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event, EventKind, RollContext
from talemill_core.kernel.feature import Feature
from talemill_core.text.errors import Refusal
from talemill_core.text.lonelog import Notation
from talemill_core.text.reply import Line


class Rolled(Event, frozen=True, tag="roll"):
    kind = EventKind.MOVE
    is_roll = True
    in_story = False
    typed_fields = ("label",)

    throw: Throw

    def tell(self) -> list[Line]:
        return self.throw.tell()

    def fields(self) -> dict[str, object]:
        return {"totals": self.throw.totals, "label": self.throw.label}

    def lonelog(self) -> list[Notation]:
        return [self.throw.lonelog()]

    def repeat(self, context: RollContext) -> "Rolled":
        return Rolled(Roller(context.dice).repeat(self.throw))


@Command(
    "roll",
    (Argument("DICE [LABEL]", ArgumentKind.DICE), REAL_DICE),
    "Roll dice for your own game",
    (
        "roll 2d6+1 climbing",
        "roll 4d6kh3+2 strength",
        "roll d20 adv",
        "roll 6#4d6dl1",
        "roll 6d10>=7",
    ),
    detail="It knows d%, d66, dF, keep and drop (kh, kl, dh, dl), exploding (!), compounding (!!), "
    "rerolls (r, ro), min and max for each die, adv and dis, arithmetic, repeats (6# or 6x), "
    "success counts (6d10>=7) and tests (d20+5>=15). After #, anything is a label.",
    aliases=("r",),
)
def roll(context: Context, text: str, real_dice: str | None) -> Rolled:
    if real_dice is not None:
        raise Refusal(
            "Real dice are for the oracle and for rumors. To keep a roll of yours: `note`"
        )
    if text.isdigit():
        raise Refusal(f"That has no dice. Did you mean `roll d{text[:7]}`?")
    return Rolled(Roller(context.dice).roll(text))


ROLLS = Feature(area="Dice", commands=(roll,), events=(Rolled,))
