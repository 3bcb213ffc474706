"""What others have done at the same table, for a place that has yet to see it."""

from collections import deque
from collections.abc import Callable
from itertools import takewhile

from talemill_core.event import Entry
from talemill_core.journal.pages import Archive, newest_first
from talemill_core.reply import Line, prose


def news(archive: Archive, seen_id: int, is_news: Callable[[Entry], bool], most: int) -> list[Line]:
    """Marked with who and where. Past `most` entries, one line stands for them all."""
    unseen = takewhile(lambda page: page.entry.id > seen_id, newest_first(archive))
    pages = deque((page for page in unseen if is_news(page.entry)), maxlen=most + 1)
    if len(pages) <= most:
        return [told for page in reversed(pages) for told in page.show(with_place=True)]
    first = pages[-1].entry.id
    return [prose(f"Much has been played elsewhere. To read it: `log from {first}`")]
