"""Taking words out of the campaign for good."""

from talemill_core.kernel.arguments import entry_id
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.erasing import Eraser
from talemill_core.kernel.event import Entry
from talemill_core.kernel.journal_events import Purged
from talemill_core.text.errors import Refusal


@Command(
    "purge",
    (entry_id("purge 12"),),
    "Erase an entry's words for good; its id and its dice stay",
    ("purge 1",),
    detail="Its earlier wordings go too. The author or an organiser may, and it can't be undone. "
    "Backups and earlier exports still hold the words.",
    access=Access.OWN,
)
def purge(context: Context, entry: Entry) -> Purged:
    if not context.caller.is_author(entry.author):
        deed = f"purge #{entry.id}, which {entry.actor.label} made"
        context.caller.require_author(entry.author, deed)
        context.caller.require_trusted(deed)
    if not has_words(entry):
        raise Refusal(f"#{entry.id} holds none of a player's words.")
    return Purged(entry.id)


def has_words(entry: Entry) -> bool:
    """One that can be edited may have them in a later wording."""
    return bool(entry.event.wording_field) or Eraser(entry.id).clean(entry) != entry
