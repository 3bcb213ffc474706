"""Which threads have gone longest untouched.

A set of pages is an int, whose bit 0 is the newest page. So each page is read once and each thread
weighed once, however many words they have in common.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from talemill_core.features.threads.events import ThreadEvent
from talemill_core.kernel.game import Thread
from talemill_core.kernel.pages import Page
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import fold

_WORD = Regex(r"\w{4,}")


def last_touches(threads: Iterable[Thread], pages: Sequence[Page]) -> dict[int, int]:
    """By each thread's key, the index of the first page that acts on it or has most of its words.

    The pages are newest first. Where there is no such page, it is their number.
    """
    acting_on: defaultdict[int, int] = defaultdict(int)
    with_word: defaultdict[str, int] = defaultdict(int)
    for age, page in enumerate(pages):
        if isinstance(event := page.entry.event, ThreadEvent):
            acting_on[event.key] |= 1 << age
        else:
            for word in _words(page.text):
                with_word[word] |= 1 << age

    def last_touch(thread: Thread) -> int:
        mentioning = _in_most([with_word.get(word, 0) for word in _key_words(thread.name)])
        touching = acting_on.get(thread.key, 0) | mentioning
        return (touching & -touching).bit_length() - 1 if touching else len(pages)

    return {thread.key: last_touch(thread) for thread in threads}


def _in_most(sets: Sequence[int]) -> int:
    """The pages that are in over half of these sets."""
    most = len(sets) // 2 + 1
    in_at_least = [~0] + [0] * most
    for pages in sets:
        for count in range(most, 0, -1):
            in_at_least[count] |= in_at_least[count - 1] & pages
    return in_at_least[most]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(fold(text)))


def _key_words(name: str) -> set[str]:
    """The names in a thread, such as Eohric in `Find Eohric`; failing those, its longer words."""
    return _words(" ".join(word for word in name.split()[1:] if word[0].isupper())) or _words(name)
