"""Write docs/commands.md's tables from the command table: `python docs/make_reference.py`."""

from collections.abc import Iterator
from pathlib import Path

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Venue

PAGE = Path(__file__).with_name("commands.md")
MARK = "<!-- The rest is written by make_reference.py. -->\n"


def page() -> str:
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(_tables()) + "\n"


def _tables() -> Iterator[str]:
    for area, commands in GRAMMAR.areas.items():
        yield f"\n## {area}\n\n| Command | What it does | Examples |\n|---|---|---|"
        yield from map(_row, commands)


def _row(command: Command) -> str:
    notes = [
        f"{command.summary}.",
        command.detail,
        "Also: " + ", ".join(f"`{name}`" for name in command.aliases) + "."
        if command.aliases
        else "",
        {Venue.TERMINAL: "*Terminal only.*", Venue.CHAT: "*Chat only.*", None: ""}[command.only_in],
        "*Organisers only.*" if command.access is Access.ORGANISE else "",
    ]
    examples = "<br>".join(f"`{one}`" for one in command.examples if one != command.usage)
    cells = (f"`{command.usage}`", " ".join(filter(None, notes)), examples)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
