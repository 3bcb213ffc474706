"""The `talemill` program: its flags, and which way of playing they choose."""

import argparse
import io
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random, SystemRandom

from talemill_core.text import MAX_LINE
from talemill_repl.output import JsonOutput, TerminalOutput
from talemill_repl.progress import ProgressLine
from talemill_repl.session import Session
from talemill_saves.shelf import Shelf, data_folder

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    flags = _read_flags(arguments)
    if flags.version:
        from importlib.metadata import version

        print("talemill", version("talemill"))
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    progress = ProgressLine()
    dice = SystemRandom() if flags.seed is None else Random(flags.seed)
    session = Session(Shelf(data_folder(flags.data_dir), progress), flags.campaign, dice)
    output = JsonOutput(progress) if flags.json else TerminalOutput(progress)
    try:
        if flags.command:
            return _play(session, output, iter([" ".join(flags.command)]))
        if isinstance(output, TerminalOutput) and sys.stdin.isatty() and sys.stdout.isatty():
            from talemill_repl.prompt import Prompt  # prompt_toolkit is half of a start-up

            return Prompt(session, output).run()
        return _play(session, output, _piped_lines())
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # `| head` has seen enough; keep the last flush quiet too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _read_flags(arguments: Sequence[str] | None) -> argparse.Namespace:
    """A command may hold dashes, as in `ask -2: …`, but our own flags are flags after it too."""
    parser = _parser()
    flags = parser.parse_args(arguments)
    words = flags.command
    for at, word in enumerate(words):
        if word.partition("=")[0] in ("-c", "--campaign", "--data-dir", "--seed", "--json"):
            parser.parse_args(words[at:], flags)
            flags.command = words[:at] + flags.command
            break
    return flags


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="talemill",
        description="A game master in a box. With no command, it opens a prompt or reads a pipe.",
        epilog="`talemill help` lists the commands.",
    )
    parser.add_argument("-c", "--campaign", help="open or create it (default: the one last played)")
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="where all files are kept (or TALEMILL_DATA_DIR)",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="make this run's dice repeatable")
    parser.add_argument("--version", action="store_true", help="say which version this is")
    parser.add_argument("--json", action="store_true", help="reply with one JSON object a line")
    parser.add_argument(
        "command", nargs=argparse.REMAINDER, metavar="COMMAND ...", help="play this"
    )
    return parser


def _play(session: Session, output: JsonOutput | TerminalOutput, lines: Iterator[str]) -> int:
    refused = False
    for typed in lines:
        refused |= not session.play(typed, output)
        if session.finished:
            break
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
