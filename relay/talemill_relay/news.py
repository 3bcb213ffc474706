"""What a room is told of the moves and posts that were made elsewhere."""

from talemill_core.kernel.event import Entry
from talemill_core.kernel.pages import Archive
from talemill_core.text.reply import Line, Role, prose
from talemill_core.views.news import news
from talemill_relay.linked_room import LinkedRoom

_MOST_NEWS = 20
_MOST_NEWS_ON_RETURN = 5  # more than this, after a restart or an outage, would be a flood


def news_for(room: LinkedRoom, archive: Archive) -> list[list[Line]]:
    """The rows of each item. Those that are told in full are marked as displayed."""
    count = 0

    def is_news(entry: Entry) -> bool:
        nonlocal count
        is_from_elsewhere = entry.actor.place != room.adapter.label
        count += is_from_elsewhere
        return is_from_elsewhere

    most = _MOST_NEWS_ON_RETURN if room.news_checked_to is None else _MOST_NEWS
    told = []
    for item in news(archive, room.marks.seen or 0, is_news, most):
        rows = room.pager.rows(item.lines)
        if room.adapter.page_length(rows) < len(rows) or not room.adapter.fits_in_room(rows):
            rows = [*rows[:2], prose(f"The rest: `log from {item.first_id}`", Role.FAINT)]
        elif count <= most:  # or else one item stands for them all
            room.marks.display(item.first_id)
        told.append(rows)
    return told
