"""What it costs to have ten times the characters, threads, notes or exploits."""

from functools import partial
from random import Random

from talemill_core.features.cast.events import CharacterAdded, CharacterNoted
from talemill_core.features.hearsay.arriving import Went
from talemill_core.features.journal.notes import Noted
from talemill_core.features.places.events import PlaceAdded
from talemill_core.features.rumors.exploits import ExploitAdded
from talemill_core.features.threads.events import ThreadAdded
from talemill_core.kernel.event import Actor, Entry
from talemill_core.kernel.game import Side
from talemill_core.kernel.journal_events import Edited
from talemill_saves.store import CampaignStore
from tests.bench import campaigns
from tests.bench.figures import Figure, alternating
from tests.saves.conftest import play

SIZES = (2_000, 20_000)


def character(key):
    return CharacterAdded(key, f"Guard{key} of the Gate", Side.NPC, ("Loyal",))


# For each key from 1, the events of as many entries.
CROWDS = {
    "characters": lambda key: [character(key)],
    "threads": lambda key: [ThreadAdded(key, f"Find Heir{key}")],
    "exploits": lambda key: [ExploitAdded(key, key, f"Drove {key} wolves from the ford")],
    "exploits in one place": lambda key: [
        *([PlaceAdded(1, "Carrow")] if key == 1 else []),
        ExploitAdded(key, key, f"Drove {key} wolves from the ford", place=1),
        Went(1, "Carrow", (), "admired", ()),
    ],
    "notes on one": lambda key: [CharacterNoted(1, "Guard", "proud") if key > 1 else character(1)],
    "edited notes": lambda key: [
        character(key),
        CharacterNoted(key, "Guard", "proud"),
        Edited(3 * key - 1, "humble"),
    ],
}


def entries(events):
    return [Entry(0, 1_800_000_000, Actor(), (event,)) for event in events]


def replay(folder):
    store = CampaignStore(folder)
    for what, events_for in CROWDS.items():
        replays = []
        for size in SIZES:
            events = (event for key in range(1, size + 1) for event in events_for(key))
            campaign = campaigns.write(store, f"{size} {what}", entries(events))
            replays.append(partial(campaigns.replay, store, campaign))
        few, many = alternating(replays, 9)
        yield Figure(f"Replay with no cache, 2,000 {what}", few, "ms")
        yield Figure("  at 20,000, as a ratio", many / few, "x", 10)


def recap(folder):
    """The threads' names share their words, and the latest 3,000 entries are full of those."""
    store, chance = CampaignStore(folder), Random(1)
    words = [f"Word{number}" for number in range(60)]
    notes = [Noted(" ".join(chance.sample(words, 2))) for _ in range(3_000)]
    recaps = []
    for size in SIZES:
        names = (f"Find {' '.join(chance.sample(words, 4))}" for _ in range(size))
        threads = [ThreadAdded(key, name) for key, name in enumerate(names, 1)]
        campaign = campaigns.write(store, f"{size} threads", entries(threads + notes))
        campaign.refresh()
        recaps.append(partial(play, campaign, "recap"))
    few, many = alternating(recaps, 5)
    yield Figure("`recap` with 2,000 threads", few, "ms", 300)
    yield Figure("  at 20,000, as a ratio", many / few, "x", 10)
