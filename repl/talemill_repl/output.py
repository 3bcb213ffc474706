"""Where replies go: a terminal or a pipe, as text or as JSON."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Protocol

import msgspec

from talemill_core.text.reply import Line, Reply, Role, backticked, plain, prose
from talemill_repl.command_words import command_words
from talemill_repl.progress import ProgressLine
from talemill_repl.render import styled, wrapped

_JSON = msgspec.json.Encoder(enc_hook=list)  # a long listing's entries come as an iterator
_ROWS_AT_ONCE = 50  # on a screen
_ON_WINDOWS = os.name == "nt"


class Output(Protocol):
    def reply(self, reply: Reply, notices: Sequence[str], *, ok: bool) -> None: ...


class JsonOutput:
    def __init__(self, progress: ProgressLine) -> None:
        self._progress = progress

    def reply(self, reply: Reply, notices: Sequence[str], *, ok: bool) -> None:
        text = "\n".join([*notices, *map(plain, reply.lines)])
        extra = {"notices": notices} if notices else {}
        encoded = _JSON.encode({"ok": ok, "text": text, **reply.data, **extra})
        self._progress.clear()
        print(encoded.decode(), flush=True)


class TerminalOutput:
    def __init__(self, progress: ProgressLine) -> None:
        self._progress = progress
        self._on_screen = sys.stdout.isatty()
        self._capable = self._on_screen and os.environ.get("TERM") != "dumb"
        self.colour = self._capable and not os.environ.get("NO_COLOR")

    def reply(self, reply: Reply, notices: Sequence[str], *, ok: bool) -> None:
        rows = self._rows(chain((prose(notice, Role.ALERT) for notice in notices), reply.lines))
        height = _screen().lines if self._capable and sys.stdin.isatty() else sys.maxsize
        first = list(islice(rows, height - 1 if self._on_screen else 1))
        self._progress.clear()
        if len(first) < height - 1 or not _page(chain(first, rows)):
            self._print(chain(first, rows))

    def show(self, lines: Iterable[Line]) -> None:
        self._print(self._rows(lines))

    def _rows(self, lines: Iterable[Line]) -> Iterator[str]:
        if columns := _screen().columns if self._on_screen else 0:
            marked = lines if self.colour else map(backticked, lines)
            lines = (row for told in marked for row in wrapped(told, columns))
        for row in map(styled if self.colour else plain, lines):
            yield row + "\n"

    def _print(self, rows: Iterator[str]) -> None:
        write = _write_to_console if self.colour and _ON_WINDOWS else sys.stdout.write
        while text := "".join(islice(rows, _ROWS_AT_ONCE if self.colour else 1)):
            self._progress.clear()
            write(text)
        self._progress.clear()
        sys.stdout.flush()


def _write_to_console(text: str) -> None:
    """A Windows console shows colour codes as they are, unless prompt_toolkit writes them."""
    from prompt_toolkit import ANSI, print_formatted_text

    print_formatted_text(ANSI(text), end="", file=sys.stdout, include_default_pygments_style=False)


def _screen() -> os.terminal_size:
    size = os.get_terminal_size(sys.stdout.fileno())
    return size if size.lines > 1 else os.terminal_size((80, 24))


def _page(rows: Iterable[str]) -> bool:
    """False, with no row read, if there is no pager to run."""
    import subprocess

    try:
        pager = subprocess.Popen(
            command_words(os.environ.get("PAGER") or "less"),
            stdin=subprocess.PIPE,
            encoding="utf-8",
            env={"LESS": "-RFX", "LESSCHARSET": "utf-8"} | dict(os.environ),
        )
    except (OSError, ValueError):
        return False
    assert pager.stdin is not None
    try:
        with suppress(BrokenPipeError, KeyboardInterrupt), pager.stdin as pipe:
            pipe.writelines(rows)
    finally:
        while pager.returncode is None:
            with suppress(KeyboardInterrupt):  # the pager has the keyboard, and handles it
                pager.wait()
    return True
