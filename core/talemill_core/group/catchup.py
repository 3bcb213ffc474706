"""What a player has missed."""

from collections import deque
from collections.abc import Iterable

from talemill_core.command import Access, Command, Turn, Venue
from talemill_core.event import Event
from talemill_core.group.turns import show_wait
from talemill_core.journal.notes import Noted
from talemill_core.journal.pages import Page, oldest_first
from talemill_core.journal_events import Reversal
from talemill_core.oracle.questions import Asked
from talemill_core.oracle.scenes import SceneEnded, SceneStarted, show_scene
from talemill_core.reply import Line, Reply, Role, line, plain, prose
from talemill_core.rumors.exploits import ExploitEvent
from talemill_core.text import counted, shorten
from talemill_core.threads import ThreadEvent

_ROOM = 14  # entries; with its frame, a catch-up fits one page of a private reply on IRC
_LATEST = 5


@Command(
    "catchup",
    "",
    "Hear privately what has happened since your last command or catch-up",
    ("catchup",),
    aliases=("catch up", "catch-up"),
    access=Access.LOOK,
    only_in=Venue.CHAT,
)
def catchup(turn: Turn, _: str) -> Reply:
    me = turn.seat.actor.id
    presence = turn.ledger.people.get(me)
    last = turn.ledger.last_id
    # A mark past the end belongs to a file that has since been restored from a backup.
    mark = turn.seat.caught_up if turn.seat.caught_up <= last else 0
    first = max(mark, presence.last_move if presence else 0) + 1
    missed = (page for page in oldest_first(turn.archive, first) if _is_news(page, first, me))
    count, shown = _condense(missed)
    if not count:
        lines = [line("You have missed nothing. ", *show_scene(turn.game))]
    elif count == len(shown):
        lines = [
            line(Role.HEADING(f"{counted(count, 'entry', 'entries')} since you were last here"))
        ]
        lines += [told for page in shown for told in page.show()]
    else:
        lines = [line(Role.HEADING(f"{count:,} entries since you were last here, in brief"))]
        lines += [_in_brief(page) for page in shown]
        lines.append(prose(f"For all of it: `log from {first}`"))
    if wait := turn.game.group.wait:
        lines.append(show_wait(wait, turn.now))
    return Reply(lines)


def _is_news(page: Page, first: int, me: str) -> bool:
    event = page.entry.event
    if isinstance(event, Reversal):
        return min(event.targets) < first  # they saw what it overturned
    return page.stands and not (event.table_talk and page.entry.actor.id == me)


def _weight(event: Event) -> int:
    if isinstance(event, SceneStarted | SceneEnded | ThreadEvent | ExploitEvent):
        return 0
    return 1 if isinstance(event, Noted | Asked) else 2


def _condense(pages: Iterable[Page]) -> tuple[int, list[Page]]:
    """How many there are, and those to show: the very latest, then the weightiest."""
    count = 0
    latest: deque[Page] = deque(maxlen=_LATEST)
    by_weight: list[deque[Page]] = [deque(maxlen=_ROOM) for _ in range(3)]
    for page in pages:
        count += 1
        latest.append(page)
        by_weight[_weight(page.entry.event)].append(page)
    ranked = {page.entry.id: page for tier in (latest, *by_weight) for page in reversed(tier)}
    return count, [ranked[entry_id] for entry_id in sorted(list(ranked)[:_ROOM])]


def _in_brief(page: Page) -> Line:
    event = page.entry.event
    lines = page.show()
    if isinstance(event, ExploitEvent) and len(lines) > 1:
        lines = [line(*lines[0], *lines[-1])]
    return line(shorten(plain(lines[0]), 300))


# The room carries this one out, since it holds the rest of the reply.
MORE = Command(
    "more",
    "",
    "Get the next part of a long reply",
    ("more",),
    access=Access.LOOK,
    only_in=Venue.CHAT,
)
