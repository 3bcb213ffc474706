"""Rolling on a table: the campaign's, the library's or a starter."""

from collections.abc import Iterator

from talemill_core.dice.rolling import Roller
from talemill_core.features.campaign_tables import OwnTables, TableSet, add_table, remove_table
from talemill_core.features.starter_tables import STARTERS, draw_starter, starter_table
from talemill_core.features.table_import import TABLE_IMPORT
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import CompletionContext, Context, Venue
from talemill_core.kernel.event import Event, EventKind, Ref, RollContext, named
from talemill_core.kernel.feature import Feature
from talemill_core.tables.drawing import Draw, draw
from talemill_core.tables.names import find, matching, name_key
from talemill_core.text.lonelog import Notation, notation
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import counted, listed


class Drawn(Event, frozen=True, tag="table"):
    kind = EventKind.MOVE
    is_roll = True
    in_story = False
    gossip_fields = ("table", "result")

    draw: Draw

    def quotes(self) -> list[Ref]:
        return [named("table", self.draw.table)]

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


def _starter(own: OwnTables, wanted: str) -> str | None:
    """Any table of the player's that the word could mean comes first."""
    name = name_key(wanted).removesuffix("s")
    return name if name in STARTERS and not matching(own, wanted) else None


def _drawn(context: RollContext, wanted: str) -> Drawn:
    own = OwnTables(context.game, context.library)
    if starter := _starter(own, wanted):
        return Drawn(draw_starter(context, starter))
    return Drawn(draw(own, find(own, wanted), Roller(context.dice)))


def complete_tables(context: CompletionContext) -> Iterator[Choice]:
    tables = dict.fromkeys(OwnTables(context.game, context.library).names(), "table")
    starters = {name: "starter table" for name in STARTERS if name not in tables}
    return (Choice(*pair) for pair in (tables | starters).items())


TABLE = Argument("TABLE", ArgumentKind.NAME, choices=complete_tables)


@Command(
    "table",
    (TABLE,),
    "Roll on one of your tables, or on reaction, weather, complication or find",
    ("table weather",),
    detail="The result is kept in the campaign, so changing the table never changes the story.",
    aliases=("table roll", "roll on", "roll table"),
)
def roll_table(context: Context, wanted: str) -> Drawn:
    return _drawn(context, wanted)


@Command("tables", (), "List your tables", ("tables",), aliases=("table list",), access=Access.LOOK)
def list_tables(context: Context) -> Reply:
    names = list(OwnTables(context.game, context.library).names())
    starters = f"Every campaign has {listed(STARTERS)}."
    if not names:
        advice = "For your own: `table add NAME: ROW, ROW`, or in the terminal “table import PATH”."
        return Reply([prose(f"{starters} {advice}")], {"tables": names})
    heading = line(Role.HEADING(counted(len(names), "table")))
    listing = (line("• ", Role.NAME(name)) for name in names)
    return Reply([heading, *listing, line(Role.FAINT(starters))], {"tables": names})


@Command(
    "table show",
    (TABLE,),
    "Show a whole table, without rolling",
    ("table show weather",),
    access=Access.LOOK,
)
def show_table(context: Context, wanted: str) -> Reply:
    own = OwnTables(context.game, context.library)
    starter = _starter(own, wanted)
    table = starter_table(context, starter) if starter else own.get(find(own, wanted))
    width = max(len(row.rolls) for row in table.rows)
    heading = line(Role.HEADING(table.name), Role.FAINT(f"  {table.describe()}"))
    lines = (line(Role.FAINT(f"{row.rolls:>{width}}  "), Role.TEXT(row.text)) for row in table.rows)
    rows = [{"low": row.low, "high": row.high, "text": row.text} for row in table.rows]
    return Reply([heading, *lines], {"table": table.name, "dice": table.dice, "rows": rows})


TABLE_REMOVE = Command(
    "table remove",
    (TABLE,),
    "Take a table out of your library, or out of this campaign",
    ("table remove weather",),
    only_in=Venue.TERMINAL,
)


TABLE_ROLLS = Feature(
    area="Dice",
    commands=(
        roll_table,
        list_tables,
        show_table,
        add_table,
        TABLE_IMPORT,
        TABLE_REMOVE,
        remove_table,
    ),
    events=(Drawn, TableSet),
)
