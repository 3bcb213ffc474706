"""The one table of commands, and the events that they record.

A command or an event joins by being defined in one of the modules listed here.
"""

from collections.abc import Iterator
from types import ModuleType

from talemill_core import errands, house_rules, threads
from talemill_core import help as help_command
from talemill_core.cast import commands as cast
from talemill_core.command import Command
from talemill_core.dice import commands as dice
from talemill_core.event import Event
from talemill_core.grammar import Grammar
from talemill_core.group import catchup, people, recording, secrets, turns
from talemill_core.journal import about, editing, notes, overview, purge, search, undo
from talemill_core.oracle import questions, scenes, twists
from talemill_core.rumors import boast, charter, checks, lineage, retellings
from talemill_core.tables import commands as tables

_AREAS = {
    "Questions": (questions, twists),
    "Scenes": (scenes,),
    "Cast": (cast,),
    "Threads": (threads,),
    "Reputation": (charter, checks, retellings, boast, lineage),
    "Journal": (notes, editing, overview, search, about, undo, purge),
    "Dice": (dice, tables),
    "House rules": (house_rules,),
    "Group": (catchup, recording, people, turns, secrets),
    "Files": (errands,),
    "Help": (help_command,),
}


def _commands_in(module: ModuleType) -> Iterator[Command]:
    for name, value in vars(module).items():
        if name == "COMMANDS":
            yield from value
        elif isinstance(value, Command):
            yield value


def _tagged(kind: type[Event]) -> Iterator[type[Event]]:
    for subclass in kind.__subclasses__():
        # Left without a tag, a class only shares fields, and msgspec tags it with its own name.
        if subclass.__struct_config__.tag != subclass.__name__:
            yield subclass
        yield from _tagged(subclass)


GRAMMAR = Grammar(
    {
        area: [command for module in modules for command in _commands_in(module)]
        for area, modules in _AREAS.items()
    }
)
EVENTS = tuple(_tagged(Event))
