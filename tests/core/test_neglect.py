from random import Random

import pytest

from talemill_core.features.journal.notes import Noted
from talemill_core.features.threads.events import ThreadPicked
from talemill_core.features.threads.neglect import last_touches
from talemill_core.kernel.event import Actor, Entry
from talemill_core.kernel.game import Thread
from talemill_core.kernel.pages import Page

WORDS = [f"word{number}" for number in range(12)]


@pytest.mark.parametrize("seed", range(10))
def test_a_thread_is_touched_by_a_command_or_by_over_half_of_its_words(seed):
    chance = Random(seed)

    def phrase(longest):
        return " ".join(chance.sample(WORDS, chance.randint(0, longest)))

    def touches(event, thread):
        if isinstance(event, ThreadPicked):
            return event.key == thread.key
        own = set(thread.name.split())
        return 2 * len(own & set(event.text.split())) > len(own)

    threads = [Thread(key, phrase(7)) for key in range(1, 40)]
    events = [ThreadPicked(chance.randint(1, 40), phrase(3)) for _ in range(10)]
    events += [Noted(phrase(4)) for _ in range(70)]
    chance.shuffle(events)
    pages = [Page(Entry(1, 0, Actor(), (event,))) for event in events]
    assert last_touches(threads, pages) == {
        thread.key: next((age for age, one in enumerate(events) if touches(one, thread)), 80)
        for thread in threads
    }
