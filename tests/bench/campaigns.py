"""Campaigns of any length, written straight to disk: playing a million moves would take minutes."""

import subprocess
import sys
from itertools import chain, cycle, islice

from msgspec.structs import replace

from talemill_core.features.scenes.events import SceneEnded, SceneStarted
from talemill_saves import codec, frames
from tests.support import SETTING, Campaign

QUESTION = "is the gate guarded?"
SCENE = [f"ask likely: {QUESTION}"] * 8 + ["roll 2d6+1", "open: why?", "=> It is a trap."] * 3
SCENE += ["note: The rain has not stopped for three days.", "scene end", "scene: The next morning"]


def write(store, name, entries):
    campaign = store.open(name)
    with campaign.path.open("ab") as file:
        for number, entry in enumerate(entries, 1):
            file.write(frames.wrap(codec.encode(replace(entry, id=number))))
    return campaign


def story(length):
    """A thousand really played entries, over and over."""
    played = Campaign(*SETTING, *SCENE * 50).entries
    repeated = chain(played[: len(SETTING)], cycle(played[len(SETTING) :]))
    return with_scenes_renumbered(islice(repeated, length))


def with_scenes_renumbered(entries):
    """Otherwise there would be no scene 4000 to look up."""
    scene = 0
    for entry in entries:
        events = []
        for event in entry.events:
            scene += isinstance(event, SceneStarted)
            numbered = isinstance(event, SceneStarted | SceneEnded)
            events.append(replace(event, number=scene) if numbered else event)
        yield replace(entry, events=tuple(events))


def grow(store, length, name=None):
    return write(store, name or f"of {length}", story(length))


def command(campaign, line, program=("-m", "talemill_repl")):
    place = ["--data-dir", campaign.path.parents[1], "-c", campaign.name]
    return [sys.executable, *program, *place, line]


def one_shot(*arguments):
    return subprocess.run(
        command(*arguments), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )


def replay(store, campaign):
    campaign.cache_path.unlink(missing_ok=True)
    store.get(campaign.name).refresh()
