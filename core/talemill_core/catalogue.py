"""The one table of commands, and the events that they record.

A command or an event joins by being defined in one of the modules listed here.
"""

from collections.abc import Iterator
from types import ModuleType

from talemill_core.features import file_commands as errands
from talemill_core.features import house_rules, scenes, threads
from talemill_core.features import rolls as dice
from talemill_core.features import table_rolls as tables
from talemill_core.features.cast import commands as cast
from talemill_core.features.group import people, recording, secrets, turns
from talemill_core.features.journal import editing, notes, purge, undo
from talemill_core.features.oracle import questions, twists
from talemill_core.features.rumors import charter, checks, lineage, retellings
from talemill_core.features.rumors import spreading as boast
from talemill_core.kernel.command import Command
from talemill_core.kernel.event import Event
from talemill_core.kernel.grammar import Grammar
from talemill_core.views import about, catchup, search
from talemill_core.views import help as help_command
from talemill_core.views import status as overview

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
