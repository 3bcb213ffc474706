"""Where the story stands, and how it got there."""

from collections.abc import Iterable, Sequence
from itertools import islice

from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.feature import Feature, Summary
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import newest_first
from talemill_core.text.reply import Line, Reply, clipped, line, plain, prose

_RECAP_ROWS, _RECAP_COLUMNS = 18, 59  # a screen of 60 by 20, less the prompt and the toolbar
_RECAP_REACH = 3_000  # entries; it keeps a recap quick in a campaign of any age


def summaries(features: Iterable[Feature], game: Game, now: int) -> list[Summary]:
    return [feature.summary(game, now) for feature in features]


def headline(features: Iterable[Feature], game: Game) -> Line:
    return tuple(span for summary in summaries(features, game, 0) for span in summary.headline)


def toolbar(features: Iterable[Feature], game: Game) -> str:
    found = summaries(features, game, 0)
    parts = [part for summary in found for part in summary.toolbar]
    return " · ".join([*parts, *filter(None, (summary.toolbar_list for summary in found))])


def status_command(features: Sequence[Feature]) -> Command:
    @Command("status", (), "Show where the game stands", ("status",), access=Access.LOOK)
    def status(context: Context) -> Reply:
        found = summaries(features, context.game, context.now)
        first = [span for summary in found for span in summary.headline]
        first += (span for summary in found for span in summary.warning)
        lines = [told for summary in found for told in summary.lines]
        fields = {name: value for summary in found for name, value in summary.fields.items()}
        return Reply([line(*first), *lines], fields)

    return status


def recap_command(features: Sequence[Feature]) -> Command:
    @Command(
        "recap",
        (),
        "Tell the story so far, and where you stand, in a screenful",
        ("recap",),
        detail="It ends with the threads that have gone longest untouched. A thread is touched "
        "when a command acts on it, or an entry mentions the names in it.",
        access=Access.LOOK,
    )
    def recap(context: Context) -> Reply:
        if not context.ledger.last_id:
            return Reply([prose("Nothing has happened yet. Start with `scene: SETUP`.")])
        recent = islice(newest_first(context.archive), _RECAP_REACH)
        pages = [page for page in recent if page.stands and not page.entry.event.housekeeping]
        game, now = context.game, context.now
        sections = [
            list(feature.recap(game, pages) if feature.recap else feature.summary(game, now).lines)
            for feature in sorted(features, key=lambda feature: feature.recap_order)
        ]
        return Reply(_fitted(sections))

    return recap


def _fitted(sections: list[list[Line]]) -> list[Line]:
    """The longest sections lose their last lines first, and any rows to spare let lines wrap."""
    while sum(map(len, sections)) > _RECAP_ROWS:
        max(sections[1:] if len(sections[0]) <= 5 else sections, key=len).pop()
    spare, fitted = _RECAP_ROWS - sum(map(len, sections)), []
    for told in (told for section in sections for told in section):
        wraps = spare > 0 and len(plain(told)) > _RECAP_COLUMNS
        spare -= wraps
        # Breaking between words wastes the end of a row.
        fitted.append(clipped(told, 2 * _RECAP_COLUMNS - 18 if wraps else _RECAP_COLUMNS))
    return fitted
