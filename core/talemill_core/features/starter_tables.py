"""The tables that every campaign has: a row from one list, and a turn to it from another."""

from talemill_core.features.campaign_tables import table_of
from talemill_core.features.genre import genre_of
from talemill_core.features.inventing.words import draw_words, options
from talemill_core.kernel.event import RollContext
from talemill_core.kernel.table import Table
from talemill_core.tables.drawing import Draw

STARTERS = {
    "reaction": ("reaction", ": ", "reason"),
    "weather": ("sky", ", ", "omen"),
    "complication": ("complication", ", ", "timing"),
    "find": ("find", ", ", "oddity"),
}


def starter_table(context: RollContext, name: str) -> Table:
    return table_of(name, options(genre_of(context), STARTERS[name][0], context.game.rules.tone))


def draw_starter(context: RollContext, name: str) -> Draw:
    table, (_, joint, turns) = starter_table(context, name), STARTERS[name]
    row = context.dice.choice(table.rows)
    return Draw(
        name, table.dice, row.low, row.text + joint + draw_words(context, genre_of(context), turns)
    )
