"""The program's flags, and telling them from the words of a command."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_saves.store import CampaignStore, data_folder

_VALUES_TAKEN = {"-c": 1, "--campaign": 1, "--data-dir": 1, "--seed": 1, "--json": 0}


def read_flags(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Our flags may follow the command, but in the middle of a player's text they are text."""
    parser = _parser()
    flags = parser.parse_args(arguments)
    words: list[str] = flags.command
    at, is_doubtful = 0, False
    while at < len(words):
        length = _flag_length(words, at)
        in_text = length and _has_text(words[:at])
        if length and (not in_text or _are_all_flags(words, at)):
            campaign = flags.campaign
            parser.parse_args(words[at : at + length], flags)
            is_doubtful |= bool(in_text) and flags.campaign != campaign
            del words[at : at + length]
        else:
            at += 1
    flags.command = words
    if is_doubtful and not _exists(flags):
        parser.error(
            "the line ends in -c and a name that is no campaign's. To start that campaign, put -c "
            "before the command; to keep the words, put the whole command in quotes"
        )
    return flags


def _flag_length(words: Sequence[str], at: int) -> int:
    """How many words the flag at this place takes up; 0 if it is none."""
    name, equals, _ = words[at].partition("=")
    if name not in _VALUES_TAKEN:
        return 0
    return 1 if equals else 1 + _VALUES_TAKEN[name]


def _are_all_flags(words: Sequence[str], at: int) -> bool:
    while at < len(words) and (length := _flag_length(words, at)):
        at += length
    return at == len(words)


def _has_text(words: Sequence[str]) -> bool:
    """Whether a player's own words have begun. A line that is no command may be a question."""
    request = GRAMMAR.recognise(" ".join(words))
    if request is None:
        return len(words) > 1
    try:
        texts = zip(request.command.arguments, request.texts(Game()), strict=True)
    except Refusal:
        return True
    return any(
        argument.is_prose and (" " in text if argument.kind is ArgumentKind.DICE else text)
        for argument, text in texts
    )


def _exists(flags: argparse.Namespace) -> bool:
    try:
        return CampaignStore(data_folder(flags.data_dir)).has(flags.campaign)
    except Refusal:
        return False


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
