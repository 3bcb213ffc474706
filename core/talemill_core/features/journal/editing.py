"""Rewording an entry."""

from talemill_core.dice.notation import inline_rolls
from talemill_core.kernel.arguments import LINES, entry_id
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry
from talemill_core.kernel.game import Game
from talemill_core.kernel.journal_events import Edited
from talemill_core.kernel.pages import page_of
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import around_colon, whole_number
from talemill_core.text.strings import tidy


def _split_id(game: Game, rest: str) -> tuple[str, str]:
    word, text = around_colon(rest)
    if whole_number(word) is None:
        word, _, text = rest.partition(" ")
    return word, text


@Command(
    "edit",
    (entry_id("edit 12: TEXT").but(split=_split_id), LINES.but(after_colon=True)),
    "Reword a note, a question or a scene's setup; never its dice",
    ("edit 1: Strold comes home to Ravenhall",),
    detail="The id is the number after # in a reply or the `log`. At the prompt, `edit ID` alone "
    "opens your editor.",
)
def edit(context: Context, entry: Entry, text: str) -> Edited:
    if not entry.event.wording_field:
        raise Refusal(f"#{entry.id} has no note, question or setup to reword.")
    context.caller.require_author(
        entry.author, f"reword #{entry.id}, which {entry.actor.label} made"
    )
    return reworded(context, entry, text)


def reworded(context: Context, entry: Entry, text: str) -> Edited:
    if next(inline_rolls(text), None):
        raise Refusal("An edit rolls no dice. Write the number that was rolled.")
    if entry.event.wording_field == "text":
        return Edited(entry.id, text)
    former = page_of(context.archive, entry.id).entry.event.wording if entry.actor.id else ""
    return Edited(entry.id, tidy(text), former)
