"""Rolling on the player's own tables."""

from collections.abc import Iterator

from talemill_core.dice.rolling import Roller
from talemill_core.features.table_import import TABLE_IMPORT
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import CompletionContext, Context, Venue
from talemill_core.kernel.event import Event, EventKind, RollContext
from talemill_core.kernel.feature import Feature
from talemill_core.tables.drawing import Draw, draw
from talemill_core.tables.names import find
from talemill_core.text.lonelog import Notation, notation
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import counted


class Drawn(Event, frozen=True, tag="table"):
    kind = EventKind.MOVE
    is_roll = True
    in_story = False

    draw: Draw

    def tell(self) -> list[Line]:
        rolled = "" if self.draw.notation == "d1" else f", {self.draw.notation}: {self.draw.roll}"
        source = f"  {self.draw.table}{rolled}"
        return [line(Role.ANSWER(self.draw.result), Role.FAINT(source))]

    def fields(self) -> dict[str, object]:
        return {"result": self.draw.result, "table": self.draw.table}

    def lonelog(self) -> list[Notation]:
        source = f"{self.draw.table} {self.draw.notation}={self.draw.roll}"
        return [notation('tbl: {} -> "{}"', source, self.draw.result)]

    def repeat(self, context: RollContext) -> "Drawn":
        return _drawn(context, self.draw.table)


def _drawn(context: RollContext, wanted: str) -> Drawn:
    return Drawn(draw(context.library, find(context.library, wanted), Roller(context.dice)))


def complete_tables(context: CompletionContext) -> Iterator[Choice]:
    return (Choice(name, "table") for name in context.library.names())


TABLE = Argument("TABLE", ArgumentKind.NAME, choices=complete_tables)


@Command(
    "table",
    (TABLE,),
    "Roll on one of your tables",
    ("table weather",),
    detail="The result is kept in the campaign, so changing the table never changes the story.",
    aliases=("table roll", "roll on", "roll table"),
)
def roll_table(context: Context, wanted: str) -> Drawn:
    return _drawn(context, wanted)


@Command("tables", (), "List your tables", ("tables",), aliases=("table list",), access=Access.LOOK)
def list_tables(context: Context) -> Reply:
    names = list(context.library.names())
    if not names:
        advice = "There are no tables yet. In the terminal, `table import PATH` adds some."
        return Reply([prose(advice)], {"tables": names})
    heading = line(Role.HEADING(counted(len(names), "table")))
    return Reply([heading, *(line("• ", Role.NAME(name)) for name in names)], {"tables": names})


@Command(
    "table show",
    (TABLE,),
    "Show a whole table, without rolling",
    ("table show weather",),
    access=Access.LOOK,
)
def show_table(context: Context, wanted: str) -> Reply:
    table = context.library.get(find(context.library, wanted))
    width = max(len(row.rolls) for row in table.rows)
    heading = line(Role.HEADING(table.name), Role.FAINT(f"  {table.describe()}"))
    lines = (line(Role.FAINT(f"{row.rolls:>{width}}  "), Role.TEXT(row.text)) for row in table.rows)
    rows = [{"low": row.low, "high": row.high, "text": row.text} for row in table.rows]
    return Reply([heading, *lines], {"table": table.name, "dice": table.dice, "rows": rows})


TABLE_REMOVE = Command(
    "table remove",
    (TABLE,),
    "Take a table out of your library",
    ("table remove weather",),
    only_in=Venue.TERMINAL,
)

TABLE_ROLLS = Feature(
    area="Dice",
    commands=(roll_table, list_tables, show_table, TABLE_IMPORT, TABLE_REMOVE),
    events=(Drawn,),
)
