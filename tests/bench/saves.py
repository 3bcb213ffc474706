"""What a command costs as a campaign grows."""

import subprocess
import sys
from itertools import cycle
from random import SystemRandom
from statistics import median

from msgspec.structs import replace

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel import play
from talemill_core.kernel.context import Venue
from talemill_saves import codec, frames
from talemill_saves.store import CampaignStore
from tests.bench.figures import Figure, milliseconds
from tests.support import OWNER, SETTING, Campaign

QUESTION = "is the gate guarded?"
SCENE = [f"ask likely: {QUESTION}"] * 8 + ["roll 2d6+1", "open: why?", "=> It is a trap."] * 3
SCENE += ["note: The rain has not stopped for three days.", "scene end", "scene: The next morning"]
# ru_maxrss would include the benchmark's own memory from before the exec.
WITH_PEAK = """import sys
from talemill_repl.main import main
main()
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)"""


def grow(store, entries):
    """Real entries, renumbered: playing a million would take minutes."""
    played = Campaign(*SETTING, *SCENE * 50).entries
    campaign = store.open(f"of {entries}")
    with campaign.path.open("ab") as file:
        repeated = cycle(played[len(SETTING) :])
        for number in range(1, entries + 1):
            entry = played[number - 1] if number <= len(SETTING) else next(repeated)
            file.write(frames.wrap(codec.encode(replace(entry, id=number))))
    return campaign


def one_shot(campaign, line, program=("-m", "talemill_repl")):
    command = [
        sys.executable,
        *program,
        "--data-dir",
        campaign.path.parents[1],
        "-c",
        campaign.name,
    ]
    return subprocess.run(
        [*command, line], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )


def peak_memory(campaign, line):
    return int(one_shot(campaign, line, ("-c", WITH_PEAK)).stderr) / 1_024


def scene_end_in_a_wide_world(store):
    world = store.open("world")
    for number in range(200):
        play(world, f"place add Town {number:03}", f"go Town {number:03}")
        if number % 2:
            play(world, f"exploit add Drove {number} wolves from the ford")
    play(world, *["scene: a day"] * 300)
    ends = []
    for _ in range(41):
        ends.append(milliseconds(lambda: play(world, "scene end")))
        play(world, "scene: a day")
    yield Figure("A scene's end with 200 places and 100 exploits, slowest", max(ends), "ms", 50)
    spreads = [milliseconds(lambda: play(world, "rumor spread 7")) for _ in range(41)]
    yield Figure("A spread through three mouths, slowest", max(spreads), "ms", 50)


def measure(folder):
    store = CampaignStore(folder)
    yield from scene_end_in_a_wide_world(store)
    new, small, large, huge = (grow(store, entries) for entries in (0, 100, 100_000, 1_000_000))
    yield Figure("Replay of 100,000 entries, with no cache", milliseconds(large.refresh), "ms")

    request, dice = GRAMMAR.parse(f"ask: {QUESTION}", Venue.TERMINAL), SystemRandom()
    size = large.path.stat().st_size
    pairs = [
        [milliseconds(lambda one=one: one.play(request, OWNER, dice)) for one in (small, large)]
        for _ in range(300)
    ]
    at_100, at_100_000 = map(median, zip(*pairs, strict=True))
    yield Figure("A command at 100 entries", at_100, "ms")
    yield Figure("  at 100,000, as a ratio", at_100_000 / at_100, "x", 1.2)
    cost = (large.path.stat().st_size - size) / 300 - len(QUESTION)
    yield Figure("A question's size beyond its text", cost, "bytes", 100)

    for line in (f"ask: {QUESTION}", "undo", "status", "log 20"):
        pairs = [
            [milliseconds(lambda one=one, line=line: one_shot(one, line)) for one in (new, large)]
            for _ in range(15)
        ]
        on_new, on_large = map(median, zip(*pairs, strict=True))
        yield Figure(f"One-shot `{line.partition(':')[0]}` on a new campaign", on_new, "ms")
        yield Figure("  at 100,000 entries, as a ratio", on_large / on_new, "x", 1.5)

    base = peak_memory(small, "status")
    yield Figure("Peak memory at 100 entries", base, "MiB")
    for line, doing in (("status", "replaying"), ("status", "cached"), ("find trap", "searching")):
        yield Figure(
            f"  at 1,000,000, {doing}, as a ratio", peak_memory(huge, line) / base, "x", 1.2
        )
    for line in (
        "find trap",
        f"export markdown {folder}/md --force",
        f"export html {folder}/html --force",
    ):
        seconds = milliseconds(lambda line=line: one_shot(large, line)) / 1_000
        yield Figure(f"`{' '.join(line.split()[:2])}` at 100,000 entries", seconds, "s")
        yield Figure("  peak memory", peak_memory(large, line), "MiB")
