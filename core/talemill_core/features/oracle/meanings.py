"""Sparks to interpret: pictures, word pairs, or rows of the player's own tables."""

from talemill_core.dice.rolling import Roller
from talemill_core.features.genre import genre_of
from talemill_core.kernel.event import RollContext
from talemill_core.retelling import meanings
from talemill_core.tables.drawing import draw
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Role, joined
from talemill_core.text.strings import quote

Meaning = tuple[str, ...]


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
    genre = genre_of(context)
    if rules.meaning == "words":
        lists = (meanings.verbs(genre, rules.tone), meanings.nouns(genre, rules.tone))
        return tuple(map(context.dice.choice, lists))[-count:]
    pictures = meanings.pictures(genre, rules.tone)
    return tuple(f"{pictures[name]} {name}" for name in context.dice.sample(list(pictures), count))


def show_meaning(meaning: Meaning) -> Line:
    return joined(map(Role.ANSWER, meaning), " + ")
