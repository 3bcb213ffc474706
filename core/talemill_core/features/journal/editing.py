"""Rewording an entry."""

from talemill_core.dice.notation import inline_rolls
from talemill_core.features.journal.notes import Edited, entry_numbered
from talemill_core.kernel.command import Command, Context
from talemill_core.kernel.event import Entry
from talemill_core.kernel.pages import page_of
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import around_colon, needed, whole_number
from talemill_core.text.strings import tidy


@Command(
    "edit",
    "ID: TEXT",
    "Reword a note, a question or a scene's setup; never its dice",
    ("edit 1: Strold comes home to Ravenhall",),
    detail="The id is the number after # in a reply or the `log`. At the prompt, `edit ID` alone "
    "opens your editor.",
    multiline=True,
)
def edit(context: Context, rest: str) -> Edited:
    word, text = around_colon(rest)
    if whole_number(word) is None:
        word, _, text = rest.partition(" ")
    entry = entry_numbered(context, word, "edit 12: TEXT")
    if not entry.event.wording_field:
        raise Refusal(f"#{entry.id} has no note, question or setup to reword.")
    context.caller.require_author(
        entry.author, f"reword #{entry.id}, which {entry.actor.label} made"
    )
    return reworded(context, entry, needed(text, f"edit {entry.id}: TEXT"))


def reworded(context: Context, entry: Entry, text: str) -> Edited:
    if next(inline_rolls(text), None):
        raise Refusal("An edit rolls no dice. Write the number that was rolled.")
    if entry.event.wording_field == "text":
        return Edited(entry.id, text)
    former = page_of(context.archive, entry.id).entry.event.wording if entry.actor.id else ""
    return Edited(entry.id, tidy(text), former)
