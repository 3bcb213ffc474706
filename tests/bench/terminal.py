"""Start-up beside litecli's, and completion in a crowded campaign."""

import os
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

import pexpect
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from talemill_core.kernel.context import CompletionContext
from talemill_repl.completer import GrammarCompleter
from talemill_saves.store import CampaignStore
from tests.bench.figures import PEERS, Figure, milliseconds
from tests.saves.conftest import play
from tests.support import SETTING

STARTS = 31


def time_to_prompt(command, prompt, home):
    environment = {
        "HOME": str(home),
        "TERM": "xterm",
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
    }
    began = perf_counter()
    child = pexpect.spawn(str(command[0]), command[1:], env=environment, cwd=home)
    child.delayafterread = None
    child.expect_exact(prompt)
    elapsed = (perf_counter() - began) * 1_000
    child.close(force=True)
    return elapsed


def start(folder):
    store = CampaignStore(folder / "data")
    play(store.open("game"), *SETTING)
    ours = [Path(sys.executable).with_name("talemill"), "--data-dir", str(store.folder)]
    pairs = [
        (
            time_to_prompt(ours, "game>", folder),
            time_to_prompt([PEERS / "litecli", "db"], "db>", folder),
        )
        for _ in range(STARTS)
    ]
    talemill, litecli = map(median, zip(*pairs, strict=True))
    yield Figure("Start to first prompt", talemill, "ms")
    yield Figure("  litecli", litecli, "ms")
    yield Figure("  ratio", talemill / litecli, "x", 0.7)


def completion(folder):
    store = CampaignStore(folder)
    crowd = store.open("crowd")
    play(crowd, *(f"npc add Señor Guard{number} of the Gate: Loyal" for number in range(2_000)))
    completer = GrammarCompleter(lambda: CompletionContext(crowd.ledger.game, store.library, list))

    def complete(typed):
        return milliseconds(
            lambda: list(completer.get_completions(Document(typed), CompleteEvent()))
        )

    lines = ("npc note ", "npc note guard19", "npc note zz", "ask: is gu", "about ga", "ru")
    slowest = max(median(complete(typed) for _ in range(21)) for typed in lines)
    yield Figure("Completion with 2,000 names, slowest of six lines", slowest, "ms", 16)
