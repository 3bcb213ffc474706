"""Rewording an entry."""

from talemill_core.command import Command, Turn
from talemill_core.dice.notation import inline_rolls
from talemill_core.errors import Refusal
from talemill_core.event import Entry
from talemill_core.journal.notes import Edited, entry_numbered
from talemill_core.journal.pages import page_of
from talemill_core.phrasing import around_colon, needed, whole_number
from talemill_core.text import tidy


@Command(
    "edit",
    "ID: TEXT",
    "Reword a note, a question or a scene's setup; never its dice",
    ("edit 1: Strold comes home to Ravenhall",),
    detail="The id is the number after # in a reply or the `log`. At the prompt, `edit ID` alone "
    "opens your editor.",
    multiline=True,
)
def edit(turn: Turn, rest: str) -> Edited:
    word, text = around_colon(rest)
    if whole_number(word) is None:
        word, _, text = rest.partition(" ")
    entry = entry_numbered(turn, word, "edit 12: TEXT")
    if not entry.event.wording_field:
        raise Refusal(f"#{entry.id} has no note, question or setup to reword.")
    turn.seat.require_author(entry.author, f"reword #{entry.id}, which {entry.actor.label} made")
    return reworded(turn, entry, needed(text, f"edit {entry.id}: TEXT"))


def reworded(turn: Turn, entry: Entry, text: str) -> Edited:
    if next(inline_rolls(text), None):
        raise Refusal("An edit rolls no dice. Write the number that was rolled.")
    if entry.event.wording_field == "text":
        return Edited(entry.id, text)
    former = page_of(turn.archive, entry.id).entry.event.wording if entry.actor.id else ""
    return Edited(entry.id, tidy(text), former)
