"""Each file in cases/tables stands for a kind of public file."""

from pathlib import Path
from random import Random

import pytest

from talemill_core.dice.rolling import Roller
from talemill_core.tables.drawing import draw
from talemill_core.tables.names import find
from talemill_core.tables.options import ImportOptions
from talemill_saves.library import TableLibrary

FOLDER = Path(__file__).parents[1] / "cases/tables"
FIRST, SECOND = ["Crooked", "Golden", "Sleeping", "Last"], ["Heron", "Kettle", "Boot", "Anchor"]
SOUNDS = ("d8", ["Dripping water", "A far bell", "A scream"])

# For each file: every table, by part of its name, with its dice and all its results.
TABLES = {
    "01": {"chance": ("d4", ["A bent spoon", "A wax seal", "A tin whistle", "A glass eye"])},
    "02": {"comma": SOUNDS},
    "02b": {"comma": SOUNDS},
    "03": {"sideways": ("2d6", ["Surly", "Bored", "Chatty"])},
    "04": {
        "04-roll-each-column": ("d1", [f"{one} {two}" for one in FIRST for two in SECOND]),
        "first word": ("d4", FIRST),
        "second word": ("d4", SECOND),
    },
    "05": {
        "catch": ("d2", ["Pike", "Eel", *(f"{count} crabs" for count in range(2, 9))]),
        "fish": ("d2", ["Pike", "Eel"]),
    },
    "06": {
        "meal": ("d2", ["Stew of hare", "Stew of mutton", "Roast hare", "Roast mutton"]),
        "meat": ("d2", ["hare", "mutton"]),
    },
    "07": {"bandits": ("d3", ["Bandit", "Bandit archer", "Bandit chief"])},
    "08": {"title": ("d4", ["A sleepy troll", "Two nuns", "A tax clerk", "Nobody"])},
    "09": {"header": ("d2", ["Paved — Delay: None", "Muddy — Delay: Half a day"])},
    "10": {"night events": ("d2", ["Owls", "Thieves"])},
    "11": {"colour": ("d2", ["red", "green"]), "beast": ("d2", ["stag", "boar"])},
    "12": {"smells": ("d3", ["Tar", "Fish", "Smoke"])},
    "13": {"sights": ("d2", ["Reeds", "A sunken cart"])},
    "14": {"shopkeeper": ("d2", ["Curt", "Nosy"])},
    "15": {"braces": ("d2", ["A door painted red", "A door painted blue", "An open arch"])},
    "16": {"harbour 1": ("d2", ["Haul", "Smuggle"]), "harbour 2": ("d2", ["Nets", "Cargo"])},
    "17": {"lights": ("d2", ["Candle", "Torch"])},
    "18": {"tide": ("d100", ["Rising", "Falling"]), "wreck": ("d50", ["Barge", "Skiff"])},
    "19": {"base motif": ("d100", ["Debt", "Kin"]), "caves motif": ("d100", ["Flooded", "Fungal"])},
    "22": {"gate": ("d10", ["Open", "Barred"])},
    "23": {"chest": ("d1", ["Comb", "Bead"]), "trinkets": ("d2", ["Comb", "Bead"])},
}
SKIPPED = {"10": ["Rules"], "13": ["Bog lurker"], "14": ["Prices"], "17": ["later.md"]}


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_a_file_gives_its_tables_and_no_others(path, tmp_path):
    number = path.name.partition("-")[0]
    library, dice = TableLibrary(tmp_path), Random(0)
    report = library.import_path(path, ImportOptions())
    assert [each.name for each in report.skipped] == SKIPPED.get(number, [])
    assert len(library.names()) == len(TABLES[number])
    for part, (notation, results) in TABLES[number].items():
        name = find(library, part)
        assert library.get(name).dice == notation
        assert {draw(library, name, Roller(dice)).result for _ in range(250)} == set(results)
