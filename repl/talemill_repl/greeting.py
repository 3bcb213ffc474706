"""What the prompt says first."""

from itertools import islice

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.command import Request
from talemill_core.kernel.pages import newest_first
from talemill_core.text.reply import Line, Role, line, prose
from talemill_core.text.strings import shorten
from talemill_repl.session import Session

FIRST_LINES = (
    "pc add Strold: Honorable, Hunter [+4]",
    "scene: Strold comes home to Ravenhall",
    "ask likely: is the gate guarded?",
    "exploit add Drove two wolves from the ford",
    "rumor spread 1",
)
_LAST_ENTRIES = 3
# Not parsed, which would compile every shorthand's patterns before the first prompt.
_STATUS = Request(next(one for one in GRAMMAR.commands if one.words == "status"), "")


def greeting(session: Session) -> list[Line]:
    campaign = session.campaign
    if not campaign.ledger.last_id:
        return [
            line(Role.HEADING("talemill"), ", a game master in a box. Try these:"),
            *(line("  ", Role.COMMAND(text)) for text in FIRST_LINES),
            prose("New to this? `tutorial` plays one scene with you."),
            prose("Tab completes, `help` explains and Ctrl-D quits. Every line is saved at once."),
        ]
    status = session.play(_STATUS).lines
    standing = (page.entry for page in newest_first(campaign.archive) if page.stands)
    moves = islice((entry for entry in standing if not entry.event.housekeeping), _LAST_ENTRIES)
    lately = [line(Role.FAINT(f"#{entry.id} {shorten(entry.gist, 70)}")) for entry in moves]
    return [line("Welcome back to ", Role.NAME(campaign.name), "."), *status, *reversed(lately)]
