from random import Random

import pytest

from talemill_core.catalogue import GRAMMAR
from talemill_core.command import Seat
from talemill_core.journal.pages import oldest_first
from talemill_saves.shelf import Shelf
from tests.support import Result

OWNER = Seat()


def play(campaign, *lines, seat=OWNER, source=None):
    """The last line's result."""
    dice = Random(campaign.ledger.last_id)
    for line in lines:
        result = Result(campaign.play(GRAMMAR.parse(line, seat.venue), seat, dice, source).reply)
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
def shelf(tmp_path):
    return Shelf(tmp_path / "data")


@pytest.fixture
def saga(shelf):
    return shelf.open("saga")


@pytest.fixture
def cached(shelf, saga):
    """Long enough to have a cache."""
    play(saga, "npc add Hagar", *(f"note: {n} {'.' * 1_000}" for n in range(40)), "chaos 2")
    assert (shelf.folder / "cache" / "saga.cache").exists()
    return saga
