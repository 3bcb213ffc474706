"""`table import`, which the terminal carries out. It is declared here for parsing and help."""

import re

from talemill_core.kernel.arguments import Argument, ArgumentKind
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Venue
from talemill_core.kernel.game import Game
from talemill_core.tables.options import OPTIONS_HELP
from talemill_core.text.patterns import Regex

# Autocorrect makes one long dash of two short ones.
_FIRST_OPTION = Regex(r"(?:^| )(?:(?:--|[–—])[a-z]|-force\b)", re.IGNORECASE)


def _split_options(game: Game, rest: str) -> tuple[str, str]:
    closing_quote = max(rest.rfind(mark) for mark in '"”') + 1
    found = _FIRST_OPTION.search(rest, closing_quote)
    return (rest[found.start() :].strip(), rest[: found.start()]) if found else ("", rest)


TABLE_IMPORT = Command(
    "table import",
    (
        Argument("PATH", ArgumentKind.PATH),
        Argument("OPTIONS", ArgumentKind.WORD, _split_options, optional=True, split_first=True),
    ),
    "Add the tables in a file or a folder to your library",
    ("table import weather.txt --force",),
    detail=f"The reply says how each table was read, and what was skipped. {OPTIONS_HELP}",
    only_in=Venue.TERMINAL,
)
