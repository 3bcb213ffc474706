"""What characters and threads share: a weight in twists and picks, and a reason for ending."""

from talemill_core.kernel.arguments import PROSE, Argument, ArgumentKind
from talemill_core.kernel.context import Context
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import whole_number
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import fold

MAX_WEIGHT = 10


def _read_weight(context: Context, text: str) -> int:
    weight = whole_number(fold(text).removeprefix("x")) or 0
    if text.startswith("+") or not 1 <= weight <= MAX_WEIGHT:
        raise Refusal(f"End with a weight from 1 to {MAX_WEIGHT}, as in `thread weight eohric 3`.")
    return weight


def _split_weight(game: Game, rest: str) -> tuple[str, str]:
    name, _, weight = rest.rpartition(" ")
    return weight, name.rstrip(":")


WEIGHT = Argument("WEIGHT", ArgumentKind.WORD, _split_weight, _read_weight, split_first=True)
REASON = PROSE.but(label="REASON", optional=True, after_colon=True)


def show_weight(name: str, weight: int) -> Line:
    often = f"{weight} times as often as the others" if weight > 1 else "as often as any other"
    return line(Role.NAME(name), f" now comes up {often}, in twists and picks.")


def with_reason(reason: str, otherwise: str = "") -> Line:
    return line(": ", Role.TEXT(reason)) if reason else line(otherwise)
