from random import Random

import pytest

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.context import Caller
from talemill_core.kernel.pages import oldest_first
from talemill_saves.store import CampaignStore
from tests.support import Result

OWNER = Caller()


def play(campaign, *lines, caller=OWNER, source=None):
    """The last line's result."""
    dice = Random(campaign.ledger.last_id)
    for line in lines:
        result = Result(
            campaign.play(GRAMMAR.parse(line, caller.venue), caller, dice, source).reply
        )
    return result


def texts(campaign):
    campaign.refresh()
    return [page.text for page in oldest_first(campaign.archive)]


def frame_ends(campaign, lines):
    """Play the lines, and return the file's size before the first and after each."""
    sizes = [campaign.path.stat().st_size]
    for line in lines:
        play(campaign, line)
        sizes.append(campaign.path.stat().st_size)
    return sizes


def flip(path, offset, bit=0):
    data = bytearray(path.read_bytes())
    data[offset] ^= 1 << bit
    path.write_bytes(data)


@pytest.fixture
def store(tmp_path):
    return CampaignStore(tmp_path / "data")


@pytest.fixture
def saga(store):
    return store.open("saga")


@pytest.fixture
def cached(store, saga):
    """Long enough to have a cache."""
    play(saga, "npc add Hagar", *(f"note: {n} {'.' * 1_000}" for n in range(40)), "chaos 2")
    assert (store.folder / "cache" / "saga.cache").exists()
    return saga
