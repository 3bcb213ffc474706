"""Word travelling through a wide world."""

from talemill_core.features.places.names import MAX_PLACES
from talemill_saves.store import CampaignStore
from tests.bench.figures import Figure, milliseconds
from tests.saves.conftest import play

EXPLOITS = 100


def measure(folder):
    store = CampaignStore(folder)
    for places in (200, MAX_PLACES):
        world = store.open(f"{places} places")
        for number in range(places):
            play(world, f"place add Town {number:03}", f"go Town {number:03}")
            if number % (places // EXPLOITS) == 1:
                play(world, f"exploit add Drove {number} wolves from the ford")
        play(world, *["scene: a day"] * 300)
        ends = []
        for _ in range(41):
            ends.append(milliseconds(play, world, "scene end"))
            play(world, "scene: a day")
        what = f"A scene's end, {places} places and {EXPLOITS} exploits, slowest"
        yield Figure(what, max(ends), "ms", 50)
    spreads = [milliseconds(play, world, "rumor spread 7") for _ in range(41)]
    yield Figure("A spread through three mouths, words loaded, slowest", max(spreads), "ms", 50)
