"""The slowest that any one line can be, since a daemon's tables share one interpreter."""

from contextlib import suppress

from talemill_core.catalogue import GRAMMAR
from talemill_core.features.group import recording
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import MAX_LINE
from tests.bench.figures import Figure, milliseconds
from tests.support import ALICE, OWNER, SETTING, Campaign

RUNS = [*",;:?([#.-+*/\"'9d", "a", "é", "a ", "1 ", ", ", "a,", "1,", "1h", "[[", "((", "? ", "+1"]
RUNS += ["dice 1 ", "dice:", " to", "a:", "d6+", "[[d6", "[a]", "(a", "from ", " and", "\n", " \n"]
FRAMES = ["{}", "{}!", "a {}!", "a 1{}!", "hagar: {}!", "1: {}]", "a ({}", "d6 {}x", "a? dice {}!"]


def slowest_lines():
    starts = ["", *(command.words for command in GRAMMAR.commands if command.run)]
    for start in dict.fromkeys(starts):
        for run in RUNS:
            game = Campaign(*SETTING)
            for frame in FRAMES:
                line = f"{start} " + frame.format(run * ((MAX_LINE - 40) // len(run)))

                def attempt(line=line, game=game):
                    recording.story_in(line)
                    with suppress(Refusal):
                        game(line, ALICE if line[0] != " " else OWNER)

                yield milliseconds(attempt), f"{start} {frame.format(run * 3)}"


def measure(folder):
    took, line = max(slowest_lines())
    yield Figure(f"The slowest line of {MAX_LINE:,} characters, {line!r}", took, "ms", 100)
