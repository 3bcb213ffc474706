"""The journal's commands, as the catalogue lists them, and its part of a recap."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice

from talemill_core.features.journal import editing, notes, purge, undo
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Game
from talemill_core.kernel.journal_events import (
    AllRedone,
    AllUndone,
    Edited,
    Lost,
    Purged,
    Redone,
    Undone,
    is_purged,
)
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import brief

_RECAP_NOTES = 1


def _recap(game: Game, pages: Sequence[Page]) -> Iterator[Line]:
    texts = (page.entry.event.wording for page in pages if page.entry.event.kind.is_prose)
    if latest := list(islice(filterfalse(is_purged, texts), _RECAP_NOTES)):
        yield from (line("Lately: ", Role.TEXT(brief(text))) for text in reversed(latest))


JOURNAL = Feature(
    area="Journal",
    commands=(
        notes.note,
        notes.interpret,
        editing.edit,
        undo.undo,
        undo.undo_all,
        undo.redo,
        undo.again,
        purge.purge,
    ),
    events=(
        notes.Noted,
        notes.Interpreted,
        Edited,
        Undone,
        Redone,
        AllUndone,
        AllRedone,
        Purged,
        Lost,
    ),
    recap=_recap,
    recap_order=1,
)
