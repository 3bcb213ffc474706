"""`make picture`: play real games for docs/game.svg and for the README's transcript."""

import json
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import pexpect
import pyte

README = Path(__file__).parents[1] / "README.md"
COLUMNS, ROWS = 96, 34
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 19, 16
SEED = 7
UNSEEN = ("pc add Strold: Honorable", "npc add Prince Hagar", "thread add Find Eohric", "chaos 1")
SHOWN = (
    "scene: Strold comes home to Ravenhall",
    "ask very likely: is Hagar here?",
    "What does he want?",
    "exploit add Drove two wolves from the ford",
    "rumor spread 1",
    "rumor hook 1",
)
HALF_TYPED = "ask very"
INK, PAPER = "#e4e0d6", "#1d1f24"
PALETTE = {"green": "#8fd18a", "red": "#f2877e", "magenta": "#d9a0e8", "cyan": "#7fd0d6"}


def play() -> pyte.Screen:
    screen = pyte.Screen(COLUMNS, ROWS)
    stream = pyte.Stream(screen)
    with TemporaryDirectory() as folder:
        arguments = [
            "-m",
            "talemill_repl",
            "--data-dir",
            folder,
            "--seed",
            str(SEED),
            "-c",
            "ravenhall",
        ]
        environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "PATH": os.environ["PATH"]}
        child = pexpect.spawn(
            sys.executable, arguments, env=environment, dimensions=(ROWS, COLUMNS), encoding="utf-8"
        )
        screen.write_process_input = child.send
        for keys in (
            "",
            *(f"{line}\r" for line in UNSEEN),
            "\x0c",
            *(f"{line}\r" for line in SHOWN),
            HALF_TYPED,
        ):
            child.send(keys)
            with suppress(pexpect.TIMEOUT):
                while True:  # pyte knows no faint text, so italics carry it through
                    stream.feed(child.read_nonblocking(65_536, 1).replace("\x1b[2m", "\x1b[3m"))
        child.close(force=True)
    return screen


def replay_transcript(readme: str) -> str:
    """The README, with today's replies to the game in its comment. Lines after `>` are shown."""
    found = re.search(r"<!-- --seed (\d+)\n(.*?)-->\n```console\n(.*?)```", readme, re.DOTALL)
    script = found[2].splitlines()
    typed = "\n".join(line.removeprefix("> ") for line in script)
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "talemill_repl", "--data-dir", folder, "--json"]
        said = subprocess.check_output([*command, "--seed", found[1]], input=typed.encode())
    rows = []
    for line, reply in zip(script, said.splitlines(), strict=True):
        if line.startswith("> "):
            for row in [f"game{line}", *json.loads(reply)["text"].splitlines()]:
                rows += textwrap.wrap(row, COLUMNS, subsequent_indent="  ", break_on_hyphens=False)
        elif rows and rows[-1] != "⋮":
            rows.append("⋮")
    return readme[: found.start(3)] + "\n".join(rows) + "\n" + readme[found.end(3) :]


def draw(screen: pyte.Screen) -> Iterator[str]:
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height}"'
    yield ' font-size="14" font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">'
    yield f'<rect width="100%" height="100%" rx="8" fill="{PAPER}"/>'
    for row in range(ROWS):
        column = 0
        cells = (screen.buffer[row][at] for at in range(COLUMNS))
        for style, run in groupby(cells, lambda cell: cell._replace(data=" " <= cell.data <= "~")):
            characters = [cell.data for cell in run]
            yield from _draw_run(
                style, characters, MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            )
            column += len(characters)
    yield "</svg>"


def _draw_run(style: pyte.screens.Char, characters: list[str], x: float, y: float) -> Iterator[str]:
    ink, paper = _colour(style.fg, INK), _colour(style.bg, PAPER)
    if style.reverse:
        ink, paper = paper, ink
    if paper != PAPER:
        size = f'width="{len(characters) * CELL_WIDTH + 0.5:.1f}" height="{CELL_HEIGHT + 0.5}"'
        yield f'<rect x="{x:.1f}" y="{y}" {size} fill="{paper}"/>'
    if text := "".join(characters).rstrip():
        look = ' font-weight="bold"' * style.bold + ' opacity=".6"' * style.italics
        fit = f' textLength="{len(text) * CELL_WIDTH:.1f}"' * text.isascii()
        content = escape(text).replace(" ", "\u00a0")
        yield f'<text x="{x:.1f}" y="{y + 14}" fill="{ink}"{look}{fit}>{content}</text>'


def _colour(name: str, default: str) -> str:
    return default if name == "default" else PALETTE.get(name, f"#{name}")


if __name__ == "__main__":
    Path(__file__).with_name("game.svg").write_text("\n".join(draw(play())) + "\n", "utf-8")
    README.write_text(replay_transcript(README.read_text("utf-8")), "utf-8")
