"""Commands that the terminal carries out itself. They are listed here for parsing and help."""

from collections.abc import Iterator

from talemill_core.features.table_rolls import complete_tables
from talemill_core.kernel.command import Choice, Choices, Command, CompletionContext, Venue, choices


def _complete_campaigns(context: CompletionContext) -> Iterator[Choice]:
    return (Choice(name, "campaign") for name in context.campaigns())


def _errand(
    usage: str,
    summary: str,
    *examples: str,
    detail: str = "",
    aliases: tuple[str, ...] = (),
    completes: tuple[Choices, ...] = (),
) -> Command:
    words, _, arguments = usage.partition(" | ")
    return Command(
        words,
        arguments,
        summary,
        examples,
        detail,
        aliases,
        only_in=Venue.TERMINAL,
        completes=completes,
    )


CAMPAIGN_LIST = _errand(
    "campaign list", "List your campaigns", "campaign list", aliases=("campaigns",)
)
CAMPAIGN_NEW = _errand(
    "campaign new | NAME", "Start a campaign", "campaign new Salt Marsh", aliases=("new campaign",)
)
CAMPAIGN_OPEN = _errand(
    "campaign open | NAME",
    "Switch to another campaign",
    "campaign open salt",
    completes=(_complete_campaigns,),
)
CAMPAIGN_RENAME = _errand(
    "campaign rename | [OLD:] NAME [--force]",
    "Rename this campaign",
    "campaign rename The Bird of Wisdom",
)
CAMPAIGN_CHECK = _errand(
    "campaign check | [NAME]",
    "Read the whole file, and say where any damage is",
    "campaign check",
    completes=(_complete_campaigns,),
)
CAMPAIGN_REPAIR = _errand(
    "campaign repair | [NAME]",
    "Save every readable entry of a damaged campaign, keeping the original",
    "campaign repair",
    completes=(_complete_campaigns,),
)
CAMPAIGN_BACKUP = _errand(
    "campaign backup | PATH [--force]",
    "Copy the campaign, safely even while others play",
    "campaign backup ravenhall.msgpack",
    aliases=("backup",),
)
CAMPAIGN_IMPORT = _errand(
    "campaign import | PATH [as NAME] [--force]",
    "Take a backup or a JSON export back as a campaign",
    "campaign import ravenhall.msgpack as restored",
    detail="The campaign is named after the file unless you say otherwise. With --force, the "
    "campaign that it replaces is kept beside it.",
)
EXPORT = _errand(
    "export | markdown|html|lonelog|json [story] [secrets] PATH [--force]",
    "Write the journal to a file",
    "export html ravenhall.html",
    "export markdown story tale.md",
    "export json secrets everything.json",
    detail="With story, the dice are left out. Unrevealed secrets stay out unless you say secrets.",
    completes=(
        choices(
            html="one page to post or print",
            markdown="for notes apps",
            lonelog="solo-play notation",
            json="the whole history, to import again",
        ),
    ),
)
TABLE_IMPORT = _errand(
    "table import | PATH [--force]",
    "Add the tables in a file or a folder to your library",
    "table import weather.txt --force",
)
TABLE_REMOVE = _errand(
    "table remove | TABLE",
    "Take a table out of your library",
    "table remove weather",
    completes=(complete_tables,),
)
QUIT = _errand("quit", "Leave; everything is saved already", "quit", aliases=("exit", "q"))
