"""The `talemill` program: its flags, and which way of playing they choose."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from random import Random, SystemRandom

from talemill_core.text.strings import MAX_LINE
from talemill_repl.dispatch import play_line
from talemill_repl.flags import read_flags
from talemill_repl.loading import collector_paused
from talemill_repl.output import JsonOutput, TerminalOutput
from talemill_repl.progress import ProgressLine
from talemill_repl.session import Session
from talemill_saves.store import CampaignStore, data_folder

_INTERRUPTED = 130


def run(arguments: Sequence[str] | None) -> int:
    flags = read_flags(arguments)
    if flags.version:
        from importlib.metadata import version

        print("talemill", version("talemill"))
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    progress = ProgressLine()
    dice = SystemRandom() if flags.seed is None else Random(flags.seed)
    session = Session(CampaignStore(data_folder(flags.data_dir), progress), flags.campaign, dice)
    output = JsonOutput(progress) if flags.json else TerminalOutput(progress)
    try:
        typed = " ".join(flags.command)
        is_interactive = (
            typed.lower() in ("", "tutorial") and sys.stdin.isatty() and sys.stdout.isatty()
        )
        if isinstance(output, TerminalOutput) and is_interactive:
            with collector_paused():
                from talemill_repl.prompt import Prompt  # prompt_toolkit is half of a start-up

            return Prompt(session, output).run(typed)
        return _play(session, output, iter([typed]) if flags.command else _piped_lines())
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # `| head` has seen enough; keep the last flush quiet too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        session.end_tutorial()


def _play(session: Session, output: JsonOutput | TerminalOutput, lines: Iterator[str]) -> int:
    refused = False
    for typed in lines:
        refused |= not play_line(session, typed, output)
        if session.finished:
            break
    while session.tutorial and not refused:  # with nobody left to type, it plays itself
        refused = not play_line(session, session.tutorial.suggestion, output)
    return int(refused)


def _piped_lines() -> Iterator[str]:
    """Of a line past the limit, only enough is kept for it to be refused."""
    source = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="surrogateescape")
    while typed := source.readline(MAX_LINE + 1):
        rest = typed
        while rest and not rest.endswith("\n"):
            rest = source.readline(MAX_LINE)
        if typed.strip() or len(typed) > MAX_LINE + typed.endswith("\n"):
            yield typed.removesuffix("\n")
