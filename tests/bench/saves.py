"""What a command costs as a campaign grows."""

from functools import partial
from random import SystemRandom

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.context import Venue
from talemill_saves.store import CampaignStore
from tests.bench.campaigns import QUESTION, grow, one_shot, replay
from tests.bench.figures import Figure, alternating, milliseconds
from tests.support import OWNER

# ru_maxrss would include the benchmark's own memory from before the exec.
WITH_PEAK = """import sys
from talemill_repl.main import main
main()
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)"""


def peak_memory(campaign, line):
    return int(one_shot(campaign, line, ("-c", WITH_PEAK)).stderr) / 1_024


def growth(folder):
    store = CampaignStore(folder)
    new, small, large, huge = (grow(store, entries) for entries in (0, 100, 100_000, 1_000_000))
    large.refresh()

    request, dice = GRAMMAR.parse(f"ask: {QUESTION}", Venue.TERMINAL), SystemRandom()
    size = large.path.stat().st_size
    commands = [partial(one.play, request, OWNER, dice) for one in (small, large)]
    at_100, at_100_000 = alternating(commands, 300)
    yield Figure("A command at 100 entries", at_100, "ms")
    yield Figure("  at 100,000, as a ratio", at_100_000 / at_100, "x", 1.2)
    cost = (large.path.stat().st_size - size) / 300 - len(QUESTION)
    yield Figure("A question's size beyond its text", cost, "bytes", 100)

    for line in (f"ask: {QUESTION}", "undo", "status", "log 20"):
        on_new, on_large = alternating([partial(one_shot, one, line) for one in (new, large)], 15)
        yield Figure(f"One-shot `{line.partition(':')[0]}` on a new campaign", on_new, "ms")
        yield Figure("  at 100,000 entries, as a ratio", on_large / on_new, "x", 1.5)

    base = peak_memory(small, "status")
    yield Figure("Peak memory at 100 entries", base, "MiB")
    for line, doing in (("status", "replaying"), ("status", "cached"), ("find trap", "searching")):
        yield Figure(
            f"  at 1,000,000, {doing}, as a ratio", peak_memory(huge, line) / base, "x", 1.2
        )


def reading(folder):
    store = CampaignStore(folder)
    large = grow(store, 100_000)
    replayed, found = alternating(
        [partial(replay, store, large), partial(one_shot, large, "find trap")], 5
    )
    yield Figure("Replay of 100,000 entries, with no cache", replayed, "ms")
    yield Figure("One-shot `find` at 100,000 entries", found, "ms")
    yield Figure("  as a ratio to that replay", found / replayed, "x", 2)
    yield Figure("  peak memory", peak_memory(large, "find trap"), "MiB")
    for form in ("markdown", "html"):
        line = f"export {form} {folder}/{form} --force"
        seconds = milliseconds(one_shot, large, line) / 1_000
        yield Figure(f"`export {form}` at 100,000 entries", seconds, "s")
        yield Figure("  peak memory", peak_memory(large, line), "MiB")
