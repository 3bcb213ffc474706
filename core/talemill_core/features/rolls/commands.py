"""The `roll` command, and the lines that mean it."""

import re
from collections.abc import Iterator

from talemill_core.dice.rolling import Roller
from talemill_core.features.rolls import macros
from talemill_core.features.rolls.events import Attempt, Attempted, MacroSet, Rolled
from talemill_core.features.rolls.lines import plan
from talemill_core.features.rolls.names import Names, scores
from talemill_core.kernel.arguments import REAL_DICE, Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Command, Request
from talemill_core.kernel.context import CompletionContext, Context, Venue
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.grammar import BARE_DICE
from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex

_SECRET = r"(?:in )?(?:secret|secretly|private|privately|hidden)"
_PLAINLY_SECRET = Regex(
    rf"(?i)^{_SECRET},? |(?:, | --| (?=in |\w+ly$)){_SECRET}$| [(\[]{_SECRET}[)\]]$"
)
_SECRET_FOR_A_LABEL = Regex(rf"(?i)([\d%)]|^\w+|[-+]\w+) {_SECRET}(?= ?;|$)")


def _complete(context: CompletionContext) -> Iterator[Choice]:
    yield from macros.complete_macros(context)
    yield from (Choice(one.name, one.shown) for one in scores(context.game))


@Command(
    "roll",
    (Argument("DICE [LABEL]", ArgumentKind.DICE, choices=_complete), REAL_DICE),
    "Roll dice for your own game",
    (
        "roll 2d6+1 climbing",
        "roll 4d6kh3+2 strength",
        "roll d20+5 adv vs 12",
        "roll d6+hunter vs 2d10",
        "roll d20+3 attack; d6 damage",
        "roll 6#4d6dl1",
        "roll 6d10>=7",
    ),
    detail="It knows d%, d66, dF, keep and drop (kh, kl, dh, dl), exploding (!), compounding (!!), "
    "rerolls (r, ro), min and max for each die, adv and dis, arithmetic, repeats (6# or 6x), "
    "success counts (6d10>=7) and tests (d20+5>=15). After #, anything is a label. "
    "Qualities and tracks add by name. `vs 12` succeeds on 12 or more; `vs 2d10` says whether you "
    "beat both dice, one or neither.",
    aliases=("r",),
)
def roll(context: Context, text: str, real_dice: str | None) -> Rolled | Attempted:
    if real_dice is not None:
        raise Refusal(
            "Real dice are for the oracle and for rumors. To keep a roll of yours: `note`"
        )
    roller = Roller(context.dice)
    attempts = tuple(
        Attempt(
            roller.throw(one.roll), one.added, roller.throw(one.against) if one.against else None
        )
        for one in plan(text, macros.own_macros(context), Names(context))
    )
    first = attempts[0].throw
    return Rolled(first) if attempts == (Attempt(first),) else Attempted(attempts)


def _in_full(text: str, request: Request | None, venue: Venue) -> str | None:
    """Bare dice are a roll, except in chat, where another bot may roll them too."""
    if request is None and venue is Venue.TERMINAL and re.match(r"/r(oll)? ", text):
        return text[1:]
    if request is None:
        return f"roll {text}" if venue is Venue.TERMINAL and BARE_DICE.match(text) else None
    if request.command is not roll or " # " in request.rest:
        return None
    rest, is_secret = _PLAINLY_SECRET.subn("", request.rest)
    if not is_secret:
        rest, is_secret = _SECRET_FOR_A_LABEL.subn(r"\1", rest)
    if is_secret:
        return f"secret roll {rest}"
    if venue is Venue.CHAT and re.search(r"(?i)[\d%)] secret\b| secret ?(;|$)", rest):
        raise Refusal(
            "To roll in secret, start with the word: `secret roll d20 perception`. "
            "If it is only a label: `roll d20 # secret door`"
        )
    return None


ROLLS = Feature(
    area="Dice",
    commands=(roll, macros.add, macros.remove, macros.list_macros),
    events=(Rolled, Attempted, MacroSet),
    shorthand=_in_full,
)
