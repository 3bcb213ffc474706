"""Rolling on the player's own tables."""

from collections.abc import Iterator

from talemill_core.kernel.command import Access, Choice, Command, CompletionContext, Context
from talemill_core.kernel.event import Event
from talemill_core.tables.drawing import Draw, draw
from talemill_core.tables.names import find
from talemill_core.text.parsing import after_colon
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import counted


class Drawn(Event, frozen=True, tag="table"):
    draw: Draw

    def tell(self) -> list[Line]:
        source = f"  {self.draw.table}, {self.draw.notation}: {self.draw.roll}"
        return [line(Role.ANSWER(self.draw.result), Role.FAINT(source))]

    def fields(self) -> dict[str, object]:
        return {"result": self.draw.result, "table": self.draw.table}

    def again(self) -> str:
        return f"table: {self.draw.table}"


def complete_tables(context: CompletionContext) -> Iterator[Choice]:
    return (Choice(name, "table") for name in context.library.names())


@Command(
    "table",
    "TABLE",
    "Roll on one of your tables",
    ("table weather",),
    detail="The result is kept in the campaign, so changing the table never changes the story.",
    aliases=("table roll", "roll on", "roll table"),
    completes=(complete_tables,),
)
def roll_table(context: Context, rest: str) -> Drawn:
    return Drawn(draw(context.library, find(context.library, after_colon(rest)), context.roller))


@Command("tables", "", "List your tables", ("tables",), aliases=("table list",), access=Access.LOOK)
def list_tables(context: Context, _: str) -> Reply:
    names = list(context.library.names())
    if not names:
        advice = "There are no tables yet. In the terminal, `table import PATH` adds some."
        return Reply([prose(advice)], {"tables": names})
    heading = line(Role.HEADING(counted(len(names), "table")))
    return Reply([heading, *(line("• ", Role.NAME(name)) for name in names)], {"tables": names})
