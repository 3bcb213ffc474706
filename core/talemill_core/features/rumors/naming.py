"""Finding an exploit by its number or its words."""

import re
from collections.abc import Iterator

from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.context import CompletionContext
from talemill_core.kernel.game import Exploit, Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, name_and_text, pick, whole_number
from talemill_core.text.strings import ascii_punctuation, counted


def require_charter(game: Game) -> list[Exploit]:
    if not (charter := game.charter):
        raise Refusal(
            "The charter is empty. Add a deed: `exploit add Slew two wolves at the ford`."
        )
    return charter


def wordings(exploits: list[Exploit]) -> dict[str, Exploit]:
    return {
        f"{number}. {one.truth}" + (f" / {one.told}" if one.told != one.truth else ""): one
        for number, one in enumerate(exploits, 1)
    }


def find_exploit(game: Game, wanted: str) -> Exploit:
    """By its number or some of its words. The only one needs no naming."""
    charter = require_charter(game)
    wanted = after_colon(wanted)
    number = 1 if not wanted and len(charter) == 1 else whole_number(wanted)
    if not wanted and number is None:
        raise Refusal(f"Which exploit? Give its number on the `charter`, 1 to {len(charter)}.")
    if number is None:
        return pick(wanted, wordings(charter), "exploit")
    if not 1 <= number <= len(charter):
        held = counted(len(charter), "exploit")
        raise Refusal(f"There is no exploit {number}: the `charter` holds {held}.")
    return charter[number - 1]


def exploit_and_text(game: Game, rest: str) -> tuple[str, str]:
    """Words name an exploit only before a colon, since a new wording repeats those of the old."""
    first, _, text = rest.partition(" ")
    if ":" in ascii_punctuation(rest) and (whole_number(first) is None):
        first, text = name_and_text(rest, wordings(game.charter))
    elif whole_number(first) is None:
        first, text = "", rest
    else:
        text = re.sub(r"^(to|as) ", "", text)
    return first, text


def complete_exploits(context: CompletionContext) -> Iterator[Choice]:
    for number, exploit in enumerate(context.game.charter, 1):
        yield Choice(str(number), exploit.told)


def retired(game: Game) -> dict[str, Exploit]:
    return {exploit.truth: exploit for exploit in game.exploits.values() if exploit.retired}


EXPLOIT = Argument(
    "EXPLOIT",
    ArgumentKind.NAME,
    read=lambda context, wanted: find_exploit(context.game, wanted),
    choices=complete_exploits,
)
EXPLOIT_BEFORE_TEXT = EXPLOIT.but(split=exploit_and_text)
