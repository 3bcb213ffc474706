"""What a player has missed."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.event import EventKind, Importance
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.journal_events import Reversal
from talemill_core.kernel.pages import Page, oldest_first
from talemill_core.text.reply import Line, Reply, Role, line, plain, prose
from talemill_core.text.strings import counted, shorten
from talemill_core.views.status import headline, summaries

_ROOM = 14  # entries; with its frame, a catch-up fits one page of a private reply on IRC
_LATEST_WORDS = 2  # posts and notes
_LATEST_SCENES = 3  # starts and ends; `recap` and `scenes` have the others


def catchup_command(features: Sequence[Feature]) -> Command:
    return Command(
        "catchup",
        (),
        "Hear privately what has happened that you have not been shown",
        ("catchup",),
        aliases=("catch up", "catch-up"),
        access=Access.LOOK,
        only_in=Venue.CHAT,
    )(partial(_catchup, features))


def _catchup(features: Sequence[Feature], context: Context) -> Reply:
    me = context.caller.actor.id
    activity = context.ledger.people.get(me)
    last = context.ledger.last_id
    # A mark past the end belongs to a file that has since been restored from a backup.
    mark = context.caller.caught_up if context.caller.caught_up <= last else 0
    shown_spans = context.caller.shown
    if shown_spans is None:  # the room has kept no record of what they saw
        shown_spans = [(0, activity.last_move if activity else 0)]
    for start, end in sorted(shown_spans):
        mark = max(mark, end) if start <= mark and end <= last else mark
    first = mark + 1

    def was_shown(entry_id: int) -> bool:
        return entry_id < first or any(start < entry_id <= end for start, end in shown_spans)

    pages = oldest_first(context.archive, first)
    count, shown = _condense(page for page in pages if _is_news(page, was_shown, me))
    if not count:
        lines = [line("You have missed nothing. ", *headline(features, context.game))]
    elif count == len(shown):
        lines = [
            line(Role.HEADING(f"{counted(count, 'entry', 'entries')} since you were last here"))
        ]
        lines += [told for page in shown for told in page.show()]
    else:
        lines = [line(Role.HEADING(f"{count:,} entries since you were last here, in brief"))]
        lines += [_in_brief(page) for page in shown]
        lines.append(prose(f"For all of it: `log from {first}`"))
        if context.caller.has_story_page:
            lines[-1] += prose(". To read it at leisure: `story`")
        lines[-1] += prose(". On Matrix, `export html` sends a file.")
    found = summaries(features, context.game, context.now)
    pressing = [told for summary in reversed(found) for told in summary.pressing]
    return Reply([*pressing, *lines, *(told for summary in found for told in summary.reminders)])


def _is_news(page: Page, was_shown: Callable[[int], bool], me: str) -> bool:
    event = page.entry.event
    if page.entry.actor.id == me or was_shown(page.entry.id):
        return False
    if isinstance(event, Reversal):
        return any(map(was_shown, event.targets))  # they saw what it overturned
    return page.stands


def _condense(pages: Iterable[Page]) -> tuple[int, list[Page]]:
    """How many there are, and those to show: the latest words and scenes, then the weightiest."""
    count = 0
    words: deque[Page] = deque(maxlen=_LATEST_WORDS)
    scenes: deque[Page] = deque(maxlen=_ROOM)
    by_weight: list[deque[Page]] = [deque(maxlen=_ROOM) for _ in Importance]
    for page in pages:
        count += 1
        event = page.entry.event
        if event.kind.is_prose:
            words.append(page)
        is_scene = event.kind in (EventKind.OPENING, EventKind.ENDING)
        (scenes if is_scene else by_weight[event.importance]).append(page)
    landmarks, *lesser = by_weight
    tiers: list[Sequence[Page]] = [
        words,
        list(scenes)[-_LATEST_SCENES:],
        landmarks,
        scenes,
        *lesser,
    ]
    ranked = {page.entry.id: page for tier in tiers for page in reversed(tier)}
    return count, [ranked[entry_id] for entry_id in sorted(list(ranked)[:_ROOM])]


def _in_brief(page: Page) -> Line:
    """Its point alone: an arrival, say, and not the new road that led there."""
    event = page.entry.event
    lines = Page(replace(page.entry, events=(event,)), page.undone_by, page.reworded).show()
    if event.point_comes_last and len(lines) > 1:
        lines = [line(*lines[0], *lines[-1])]
    return line(shorten(plain(lines[0]), 300))
