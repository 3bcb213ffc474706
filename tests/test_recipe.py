"""Following docs/architecture.md's recipe for a feature, on a copy of core."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FIELD = "torches: tuple[str, ...] = ()"
FEATURE = """\
\"\"\"Torches, which the party lights and counts.\"\"\"

from talemill_core.kernel.appendix import Listing, Register, Timeline
from talemill_core.kernel.arguments import Argument, ArgumentKind, choices
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event, EventKind
from talemill_core.kernel.feature import Feature, Summary
from talemill_core.kernel.game import Game
from talemill_core.text.reply import Line, Role, line


class TorchLit(Event, frozen=True, tag="torch"):
    kind = EventKind.MOVE
    typed_fields = ("colour",)

    colour: str

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(torches=(*game.torches, self.colour))

    def tell(self) -> list[Line]:
        return [line("A torch flares ", Role.TEXT(self.colour), ".")]


COLOUR = Argument("COLOUR", ArgumentKind.NEW_NAME, choices=choices(green="eerie"))


@Command("torch", (COLOUR,), "Light a torch", ("torch green",))
def torch(context: Context, colour: str) -> TorchLit:
    return TorchLit(colour)


def summary(game: Game, now: int) -> Summary:
    burning = [f"{len(game.torches)} burning"] if game.torches else []
    return Summary([line(text) for text in burning], {"torches": game.torches}, toolbar=burning)


def appendix(game: Game, timeline: Timeline) -> list[Register]:
    return [Register("Torches", {"Burning": [Listing(colour) for colour in game.torches]})]


TORCHES = Feature(
    area="Light", commands=(torch,), events=(TorchLit,), summary=summary, appendix=appendix
)
"""
IN_PROCESS = """
from talemill_core.catalogue import FEATURES
from talemill_core.kernel.context import CompletionContext
from talemill_core.views.status import toolbar
from talemill_repl.completer import COMPLETIONS
from tests.support import BOB, Campaign
game = Campaign("torch blue")
print(toolbar(FEATURES, game.game), game("catchup", BOB).text, game("help", BOB).text)
print(COMPLETIONS.suggestions("torch g", CompletionContext(game.game, game.library, list)))
"""


def edit(path, old, new):
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def core(tmp_path):
    core = shutil.copytree(ROOT / "core" / "talemill_core", tmp_path / "talemill_core")
    (core / "features" / "torches.py").write_text(FEATURE)
    last_field = "    group: Group = Group()\n"
    edit(core / "kernel" / "game.py", last_field, f"{last_field}    {FIELD}\n")
    listed = "from talemill_core.features.torches import TORCHES\nFEATURES = (TORCHES,"
    edit(core / "catalogue.py", "FEATURES = (", listed)
    return core


def python(core, *arguments, piped=""):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(core.parent), str(ROOT)])}
    options = {"cwd": core.parent, "env": environment, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, *arguments], input=piped, **options)


def test_it_is_the_pages_own_recipe():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    assert FEATURE in page
    assert FIELD in page


def test_the_feature_shows_up_everywhere(core):
    forms = ["html", "markdown", "lonelog", "json", "html story", "lonelog story"]
    lines = ["torch blue", "status", "recap", "help torch", "log"]
    lines += [*(f"export {form} {at}.txt" for at, form in enumerate(forms)), "undo", "status"]
    done = python(core, "-m", "talemill_repl", "--json", "--data-dir=data", piped="\n".join(lines))
    _, status, recap, explained, log, *_, undone = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, status["torches"], undone["torches"]) == (0, ["blue"], [])
    assert "1 burning" in status["text"]
    assert "1 burning" in recap["text"]
    assert "torch COLOUR" in explained["text"]
    assert "A torch flares blue." in log["text"]
    for at, form in enumerate(forms):
        exported = (core.parent / f"{at}.txt").read_text("utf-8")
        assert "A torch flares" in exported
        assert ("Burning" in exported) == form.startswith(("html", "markdown"))
    said = python(core, "-c", IN_PROCESS).stdout
    assert all(words in said for words in ("1 burning ·", "flares blue", "torch", "eerie"))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (', tag="torch"', "", "needs a tag of its own"),
        ('tag="torch"', 'tag="note"', "share a tag"),
        ("def tell", "def told", "needs a `tell` method"),
        ("kind = EventKind.MOVE", "", "needs a `kind`"),
    ],
)
def test_an_unfinished_event_fails_at_import(core, old, new, complaint):
    edit(core / "features" / "torches.py", old, new)
    assert complaint in python(core, "-c", "import talemill_core.catalogue").stderr
