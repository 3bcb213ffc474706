import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.context import CompletionContext
from talemill_core.kernel.ledger import Ledger
from talemill_core.text.errors import Refusal
from talemill_repl.completer import COMPLETIONS
from talemill_saves import codec
from tests.support import ALICE, MOVES, OWNER, SETTING, WORLD, Campaign, ListArchive

SCRAPS = [":", ",", "?", "(", ")", "/", "+1", "-", "1", "2", "0", "9" * 30, "²", "٣", '"', "`", "#"]
SCRAPS += ["dice:", "likely", "hagar", "eohric", "bob", "none", "off", "d6", "[[", "]]", "to", "1h"]
SCRAPS += ["roll", "ask", "from", "thread", "\n", "\x1b[2J", "\ud800", "İ", "\u0301", " "]

lines = st.builds(
    lambda command, gap, parts: command + gap + gap.join(parts),
    st.sampled_from(["", *(command.words for command in GRAMMAR.commands if command.run)]),
    st.sampled_from([" ", " ", ""]),
    st.lists(st.sampled_from(SCRAPS) | st.text(max_size=4), max_size=5),
)
scripts = st.lists(st.sampled_from([*MOVES, *["undo", "redo"] * 5]), max_size=60)


@settings(max_examples=300)
@given(st.lists(lines, min_size=5, max_size=15), st.sampled_from([OWNER, ALICE]))
def test_any_line_is_played_or_refused(typed, caller):
    game = Campaign(*SETTING)
    for line in typed:
        COMPLETIONS.suggestions(line, CompletionContext(game.game, game.library, list))
        COMPLETIONS.forecast(line, game.game)
        with suppress(Refusal):
            if GRAMMAR.parse(line, caller.venue).command.run:
                assert not re.search("[\0-\t\v-\x1f\x7f-\x9f]", game(line, caller).text)
    assert [codec.parse(codec.encode(entry)) for entry in game.entries] == game.entries
    assert len(game("log all")["entries"]) == len(game.entries)
    assert game("recap").lines


def slips(example):
    """The line cut short, and with each word left out or made a zero."""
    words = example.split()
    for at in range(1, len(words)):
        before, after = words[:at], words[at + 1 :]
        yield from map(" ".join, (before, before + after, [*before, "0", *after]))


def test_a_slip_in_any_example_is_played_or_refused():
    start = Campaign(*SETTING, *WORLD, "track supply 5", "clock add Doom 6")
    examples = [one for command in GRAMMAR.commands if command.run for one in command.examples]
    for line in sorted({slip for example in examples for slip in slips(example)}):
        game = Campaign()
        game.ledger, game.entries = start.ledger.copy(), ListArchive(start.entries)
        with suppress(Refusal):
            if GRAMMAR.parse(line, OWNER.venue).command.run:
                assert game(line).lines, line


@given(scripts)
def test_undo_restores_each_earlier_state_and_redo_each_later_one(script):
    game = Campaign()
    states = [game.game]
    for line in script:
        with suppress(Refusal):
            if line not in ("undo", "redo") and game(line):
                states.append(game.game)
    for state in reversed(states[:-1]):
        game("undo")
        assert game.game == state
    for state in states[1:]:
        game("redo")
        assert game.game == state


@given(scripts)
def test_a_replay_and_a_snapshot_equal_the_live_ledger(script):
    game = Campaign()
    for line in script:
        with suppress(Refusal):
            game(line)
    replayed = Ledger()
    for entry in game.entries:
        replayed.add(codec.parse(codec.encode(entry)))
    assert vars(replayed) == vars(game.ledger) == vars(Ledger.restore(*game.ledger.snapshot()))
    assert game("status")["chaos"] == replayed.game.chaos
