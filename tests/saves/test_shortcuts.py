"""The quick ways of reading a campaign agree with the plain one."""

from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from talemill_core.kernel.ledger import Ledger
from talemill_core.kernel.pages import newest_first, oldest_first
from talemill_core.text.errors import Refusal
from talemill_saves import archive, cache
from tests.saves.conftest import play
from tests.support import MOVES


def play_at_random(campaign, chance):
    for number in range(1, 250):
        earlier = chance.randint(1, number)
        amending = ("undo", "redo", f"edit {earlier}: anew", f"reveal {earlier}", "secret roll d6")
        lines = (*amending, "place note carrow: undo the edit", "npc note hagar: proud")
        with suppress(Refusal):
            play(campaign, chance.choice(lines if chance.random() < 0.4 else MOVES))


@pytest.mark.parametrize("seed", range(4))
def test_skipping_to_the_amendments_misses_none(saga, monkeypatch, seed):
    monkeypatch.setattr(archive, "_STRETCH", (20, 300, 1_000, 1_000_000)[seed])
    play_at_random(saga, Random(seed))
    pages = list(newest_first(saga.archive))[::-1]
    for first in range(1, len(pages), 37):
        assert list(oldest_first(saga.archive, first)) == pages[first - 1 :]


def test_skipping_reports_its_progress(cached, monkeypatch):
    monkeypatch.setattr(archive, "_STRETCH", 4_000)
    shares = []
    watched = replace(cached.archive, progress=lambda entry_id, doing, done: shares.append(done))
    assert list(watched.amendments()) == []
    assert (len(shares) > 5, shares) == (True, sorted(shares))


def test_the_cache_gives_back_every_mapping(saga):
    play_at_random(saga, Random(1))
    play(saga, "go Carrow", "exploit add Stole a bell")
    play(saga, *["roll d6"] * 130)  # so that all of that is beyond undo, and cached as state
    cache.store(saga.cache_path, saga.ledger, cache.Position())
    with saga.path.open("rb") as file:
        restored, _ = cache.load(saga.cache_path, file, saga.archive.end)
    assert restored.game.noted
    assert restored.game.place.stories
    assert restored.game == Ledger.replay(saga.archive.forward).game
