"""What others have done at the same table, for a place that has yet to see it."""

from collections import deque
from collections.abc import Callable
from itertools import takewhile

from msgspec import Struct

from talemill_core.kernel.event import Entry
from talemill_core.kernel.pages import Archive, newest_first
from talemill_core.text.reply import Line, prose


class NewsItem(Struct, frozen=True):
    first_id: int
    lines: list[Line]


def news(
    archive: Archive, seen_id: int, is_news: Callable[[Entry], bool], most: int
) -> list[NewsItem]:
    """One for each entry, marked with who and where. Past `most`, one stands for them all."""
    unseen = takewhile(lambda page: page.entry.id > seen_id, newest_first(archive))
    oldest = deque((page for page in unseen if is_news(page.entry)), maxlen=most + 1)
    if len(oldest) <= most:
        return [NewsItem(page.entry.id, page.show(with_place=True)) for page in reversed(oldest)]
    first = oldest[-1].entry.id
    return [NewsItem(first, [prose(f"Much has been played elsewhere: `log from {first}`")])]
