"""Sparks to interpret: pictures, word pairs, or rows of the player's own tables."""

from functools import cache

from msgspec import Struct

from talemill_core.dice.rolling import Roller
from talemill_core.kernel.event import RollContext
from talemill_core.tables.drawing import draw
from talemill_core.text import wordlists
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Role, joined
from talemill_core.text.strings import quote

Meaning = tuple[str, ...]


class _Lists(Struct):
    pictures: dict[str, str]
    verbs: list[str]
    nouns: list[str]


@cache
def _lists() -> _Lists:
    return wordlists.load("meanings", _Lists)


def require_meanings(context: RollContext) -> None:
    """Call before rolling: to refuse only the rolls that twist would load the dice."""
    for name in context.game.rules.meaning_tables:
        if name not in context.library.names():
            raise Refusal(
                f"Meanings come from the table {quote(name)}, which this library lacks. "
                "Import it, or change the rule: `rules meaning pictures`."
            )


def draw_meaning(context: RollContext, count: int = 2) -> Meaning:
    require_meanings(context)
    rules = context.game.rules
    if rules.meaning_tables:
        names = (rules.meaning_tables * 2)[:count]
        roller = Roller(context.dice)
        return tuple(draw(context.library, name, roller).result for name in names)
    lists = _lists()
    if rules.meaning == "words":
        return (context.dice.choice(lists.verbs), context.dice.choice(lists.nouns))[-count:]
    drawn = context.dice.sample(list(lists.pictures), count)
    return tuple(f"{lists.pictures[name]} {name}" for name in drawn)


def show_meaning(meaning: Meaning) -> Line:
    return joined(map(Role.ANSWER, meaning), " + ")
