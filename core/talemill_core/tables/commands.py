"""Rolling on the player's own tables."""

from collections.abc import Iterator

from talemill_core.command import Access, Choice, Command, Surroundings, Turn
from talemill_core.event import Event
from talemill_core.phrasing import after_colon
from talemill_core.reply import Line, Reply, Role, line, prose
from talemill_core.tables.drawing import Draw, draw
from talemill_core.tables.table import find
from talemill_core.text import counted


class Drawn(Event, frozen=True, tag="table"):
    draw: Draw

    def tell(self) -> list[Line]:
        source = f"  {self.draw.table}, {self.draw.notation}: {self.draw.roll}"
        return [line(Role.ANSWER(self.draw.result), Role.FAINT(source))]

    def fields(self) -> dict[str, object]:
        return {"result": self.draw.result, "table": self.draw.table}

    def again(self) -> str:
        return f"table: {self.draw.table}"


def complete_tables(around: Surroundings) -> Iterator[Choice]:
    return (Choice(name, "table") for name in around.library.names())


@Command(
    "table",
    "TABLE",
    "Roll on one of your tables",
    ("table weather",),
    detail="The result is kept in the campaign, so changing the table never changes the story.",
    aliases=("table roll", "roll on", "roll table"),
    completes=(complete_tables,),
)
def roll_table(turn: Turn, rest: str) -> Drawn:
    return Drawn(draw(turn.library, find(turn.library, after_colon(rest)), turn.roller))


@Command("tables", "", "List your tables", ("tables",), aliases=("table list",), access=Access.LOOK)
def list_tables(turn: Turn, _: str) -> Reply:
    names = list(turn.library.names())
    if not names:
        advice = "There are no tables yet. In the terminal, `table import PATH` adds some."
        return Reply([prose(advice)], {"tables": names})
    heading = line(Role.HEADING(counted(len(names), "table")))
    return Reply([heading, *(line("• ", Role.NAME(name)) for name in names)], {"tables": names})
