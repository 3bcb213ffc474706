"""Commands that a front end carries out itself. They are listed here for parsing and help."""

import re
from collections.abc import Iterator
from functools import partial

from talemill_core.features.export_options import EXPORT_FORMAT, EXPORT_OPTIONS, EXPORT_SCENES
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import CompletionContext, Venue
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Game
from talemill_core.text.parsing import after_colon, around_colon
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import ascii_punctuation

# Autocorrect makes one long dash of two short ones.
_FORCE_AT_END = Regex(r"(?:^| )--?force$", re.IGNORECASE)
_AS_NAME = Regex(r"(.+) (as .+)", re.IGNORECASE)


def _split_force(game: Game, rest: str) -> tuple[str, str]:
    match = _FORCE_AT_END.search(ascii_punctuation(rest))
    return ("--force", rest[: match.start()].strip()) if match else ("", rest)


def _split_as_name(game: Game, rest: str) -> tuple[str, str]:
    named = _AS_NAME.fullmatch(rest)
    return (named[2], named[1]) if named else ("", rest)


def _split_old_name(game: Game, rest: str) -> tuple[str, str]:
    first, second = around_colon(after_colon(rest))
    return (first, second) if second else ("", first)


def _complete_campaigns(context: CompletionContext) -> Iterator[Choice]:
    return (Choice(name, "campaign") for name in context.campaigns())


_CAMPAIGN = Argument("NAME", ArgumentKind.NAME, choices=_complete_campaigns)
_NEW_NAME = Argument("NAME", ArgumentKind.NEW_NAME)
_OLD_NAME = _CAMPAIGN.but(label="OLD:", split=_split_old_name, choices=None, optional=True)
_PATH = Argument("PATH", ArgumentKind.PATH)
_FORCE = Argument("--force", ArgumentKind.WORD, _split_force, optional=True, split_first=True)
_AS = _FORCE.but(label="as NAME", split=_split_as_name)

_terminal = partial(Command, only_in=Venue.TERMINAL)
_organisers = partial(Command, access=Access.ORGANISE)

CAMPAIGN_LIST = _organisers(
    "campaign list",
    (),
    "List your campaigns",
    ("campaign list",),
    detail="In chat, it lists only that room's own.",
    aliases=("campaigns",),
)
CAMPAIGN_NEW = _organisers(
    "campaign new",
    (_NEW_NAME, _FORCE.but(label="")),
    "Start a campaign",
    ("campaign new Salt Marsh",),
    detail="In chat, the room switches to it, and linked rooms stay where they are.",
    aliases=("new campaign",),
)
CAMPAIGN_OPEN = _organisers(
    "campaign open", (_CAMPAIGN,), "Switch to another campaign", ("campaign open salt",)
)
CAMPAIGN_RENAME = _terminal(
    "campaign rename",
    (_OLD_NAME, _NEW_NAME, _FORCE),
    "Rename this campaign",
    ("campaign rename The Bird of Wisdom",),
)
CAMPAIGN_CHECK = _terminal(
    "campaign check",
    (_CAMPAIGN.but(optional=True),),
    "Read the whole file, and say where any damage is",
    ("campaign check",),
)
CAMPAIGN_REPAIR = _terminal(
    "campaign repair",
    (_CAMPAIGN.but(optional=True),),
    "Save every readable entry of a damaged campaign, keeping the original",
    ("campaign repair",),
)
CAMPAIGN_BACKUP = _terminal(
    "campaign backup",
    (_PATH, _FORCE),
    "Copy the campaign, safely even while others play",
    ("campaign backup ravenhall.msgpack",),
    aliases=("backup",),
)
CAMPAIGN_IMPORT = _terminal(
    "campaign import",
    (_PATH, _AS, _FORCE),
    "Take a backup or a JSON export back as a campaign",
    ("campaign import ravenhall.msgpack as restored",),
    detail="The campaign is named after the file unless you say otherwise. With --force, the "
    "campaign that it replaces is kept beside it.",
)
EXPORT = _terminal(
    "export",
    (EXPORT_FORMAT, EXPORT_OPTIONS, EXPORT_SCENES, _PATH, _FORCE),
    "Write the journal to a file",
    (
        "export html ravenhall.html",
        "export markdown story tale.md",
        "export json secrets everything.json",
        "export obsidian vault/ravenhall",
    ),
    detail="With story, the dice are left out. Unrevealed secrets stay out unless you say secrets. "
    "Obsidian takes a folder, and can be run again to bring it up to date.",
)
TUTORIAL = _terminal(
    "tutorial", (), "Play one guided scene, in a campaign that is thrown away", ("tutorial",)
)
QUIT = _terminal("quit", (), "Leave; everything is saved already", ("quit",), aliases=("exit", "q"))

FILES = Feature(
    area="Files",
    commands=(
        CAMPAIGN_LIST,
        CAMPAIGN_NEW,
        CAMPAIGN_OPEN,
        CAMPAIGN_RENAME,
        CAMPAIGN_CHECK,
        CAMPAIGN_REPAIR,
        CAMPAIGN_BACKUP,
        CAMPAIGN_IMPORT,
        EXPORT,
        TUTORIAL,
        QUIT,
    ),
)
