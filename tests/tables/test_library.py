import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from random import Random

import pytest

from talemill_core.dice.rolling import Roller
from talemill_core.tables.drawing import Draw, draw
from talemill_core.tables.names import find
from talemill_core.tables.options import ImportOptions
from talemill_core.text.errors import Refusal
from talemill_saves.library import TableLibrary
from tests.dice.loaded import Loaded

PLAIN = ImportOptions()


@pytest.fixture
def library(tmp_path):
    return TableLibrary(tmp_path / "data")


@pytest.fixture
def add(library, tmp_path_factory):
    """Import a folder that has a text file for each keyword."""

    def add(force=False, **texts):
        folder = tmp_path_factory.mktemp("files")
        for name, text in texts.items():
            (folder / f"{name}.txt").write_text(text, "utf-8")
        return library.import_path(folder, ImportOptions(force=force))

    return add


def test_a_row_calls_tables_and_rolls_dice(library, add):
    add(foe="[[2d6]] wolves in {Sea Weather}\nNobody", sea_weather="rain\nfog")
    drawn = draw(library, "foe", Roller(Loaded(1, 3, 4, 2)))
    assert drawn == Draw("foe", "d2", 1, "7 wolves in fog")


def test_a_2d6_table_has_the_odds_of_two_dice(library, add):
    add(mood="2-6 Sour\n7 Calm\n8-12 Glad")
    falls = product(range(1, 7), repeat=2)
    results = Counter(draw(library, "mood", Roller(Loaded(*fall))).result for fall in falls)
    assert results == {"Sour": 15, "Calm": 6, "Glad": 15}


@pytest.mark.parametrize(("leaf", "cause"), [("x", "too many dice"), ("x" * 500, "runs past")])
def test_calls_that_multiply_are_cut_short(library, add, leaf, cause):
    add(a="{b}" * 40, b="{c}" * 40, c=leaf)
    with pytest.raises(Refusal, match=cause):
        draw(library, "a", Roller(Random(0)))


def test_a_choice_gives_one_of_its_options(library, add):
    add(door="A {red, blue, [[d4]]-barred} door")
    assert draw(library, "door", Roller(Loaded(1, 2))).result == "A blue door"
    assert draw(library, "door", Roller(Loaded(1, 3, 4))).result == "A 4-barred door"


@pytest.mark.parametrize(
    ("row", "result"),
    [
        ("Roll twice", "Rain; Fog"),
        ("Roll twice on this table, ignoring this result.", "Rain; Fog"),
        ("Reroll", "Rain"),
        ("Roll three times", "Rain; Fog; Fog"),
        ("Both at once (roll twice)", "Both at once (roll twice): Rain; Fog"),
        ("Roll twice on the Loot table", "Roll twice on the Loot table"),
        ("Roll twice for damage", "Roll twice for damage"),
        ("Roll twice and take the higher", "Roll twice and take the higher"),
        ("Roll twice, take the worse", "Roll twice, take the worse"),
        ("A troll twice your size", "A troll twice your size"),
    ],
)
def test_roll_twice(library, add, row, result):
    add(sky=f"Rain\nFog\n{row}")
    assert draw(library, "sky", Roller(Loaded(3, 3, 1, 2, 2))).result == result


def test_a_gap_that_foundry_leaves_is_rolled_again(library, tmp_path):
    results = '[{"range": [2, 5], "text": "Rain"}, {"range": [8, 11], "text": "Fog"}]'
    (tmp_path / "sky.json").write_text(f'{{"formula": "2d6", "results": {results}}}')
    library.import_path(tmp_path / "sky.json", PLAIN)
    assert draw(library, "sky", Roller(Loaded(3, 4, 6, 6, 4, 4))) == Draw("sky", "2d6", 8, "Fog")


@pytest.mark.parametrize(
    ("texts", "skipped"),
    [
        ({"foe": "Wolf\nIn {wether}"}, {"foe": "Did you mean “weather”"}),
        ({"foe": "Wolf\n{foe}"}, {"foe": "cycle"}),
        ({"foe": "{weather}", "weather": "Sun\n{foe}"}, {"foe": "cycle", "weather": "cycle"}),
        ({"loot": "1-2 Gold\n4-6 Gems"}, {"loot": "gap"}),
        ({"foe": "{lair}", "lair": "{cave}"}, {"foe": "was skipped", "lair": "no such table"}),
        ({f"t{n}": f"{{t{n + 1}}}" for n in range(30)} | {"t30": "End"}, {"t0": "30 deep"}),
    ],
)
def test_an_import_takes_what_it_can(library, add, texts, skipped):
    (before,) = add(weather="Rain\nFog").tables
    report = add(force=True, omen="Crow", **texts)
    assert {each.name for each in report.skipped} == skipped.keys()
    assert all(skipped[each.name] in each.reason for each in report.skipped)
    assert set(library.names()) == {"weather", "omen", *(texts.keys() - skipped.keys())}
    assert library.get("weather") == before.table


def test_nothing_is_replaced_unasked(library, add):
    add(weather="Rain", foe="{weather}")
    assert "--force" in add(Weather="Sun").skipped[0].reason
    assert library.get("weather").rows[0].text == "Rain"
    assert "“foe”" in add(force=True, Weather="Sun").notices[0]
    assert library.get("Weather").rows[0].text == "Sun"


def test_a_row_never_calls_a_stranger_that_has_the_name_of_its_own_table(library, add):
    add(weather="Rain")
    assert not add(weather="Sun", foe="{weather}").tables
    add(weather="Rain", foe="{weather}")
    assert library.names() == ("foe", "weather")


def test_pages_that_share_a_name_each_call_their_own(library, add):
    page = "# Foe\n- {{Loot}}\n- {{Loot}}\n# Loot\n- {0}\n- {0}"
    add(cave=page.format("Ore"), sea=page.format("Pearl"))
    assert draw(library, find(library, "cave foe"), Roller(Random(0))).result == "Ore"
    assert draw(library, find(library, "sea foe"), Roller(Random(0))).result == "Pearl"


def test_an_obsidian_link_finds_a_table_that_was_imported_earlier(library, tmp_path):
    (tmp_path / "Sea.md").write_text("|dice: 1d1|Fish|\n|-|-|\n|1|Eel|\n\n^catch\n")
    (tmp_path / "Net.md").write_text("- `dice: 2[[Tables/Sea^catch]]`, `dice: 1d1|nodice`\n")
    library.import_path(tmp_path / "Sea.md", PLAIN)
    library.import_path(tmp_path / "Net.md", PLAIN)
    assert draw(library, "Net", Roller(Random(0))).result == "Eel, Eel, 1"


def test_a_library_saved_by_the_first_release(library, add):
    library.path.parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("library-0.1.0.json"), library.path)
    before = {name: library.get(name) for name in library.names()}
    add(omen="{Motif}")
    assert {name: library.get(name) for name in before} == before
    assert draw(library, "foe", Roller(Loaded(1, 3, 4, 2))).result == "7 wolves in fog"
    assert draw(library, "foe", Roller(Loaded(4, 1))).result == "A door of purple"
    assert draw(library, "omen", Roller(Loaded(1, 51))).result == "Kin"


def test_a_table_that_another_calls_stays(library, add):
    add(foe="{weather}", weather="Rain")
    with pytest.raises(Refusal, match="“foe”, row 1"):
        library.remove("weather")
    library.remove("foe")
    library.remove("weather")
    assert library.names() == ()


def test_finding_by_name(library, add):
    titles = ["Weather", "Sea weather", "Likely", "Unlikely odds", "Café, {old}", "Import goods"]
    add(**dict.fromkeys(titles, "A row"))
    assert all(find(library, name) == name for name in library.names())
    assert find(library, "WEATHER") == "Weather"
    assert find(library, "sea") == "Sea weather"
    assert find(library, "cafe") == "Café old"
    assert find(library, "goods") == "Import_goods"
    with pytest.raises(Refusal, match="Sea weather or Weather"):
        find(library, "weath")
    with pytest.raises(Refusal, match="Did you mean “Weather”"):
        find(library, "wether")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.txt", "1–3 Señor’s café\r\n4–6 Fog\r\n"),
        ("a.csv", "d6;Result\r\n1–3;Señor’s café\r\n4–6;Fog\r\n"),
        ("a.md", "|d6|Result|\r\n|-|-|\r\n|1–3|Señor’s café|\r\n|4–6|Fog|\r\n"),
        ("a.json", '{"formula": "d6", "results": [{"range": [1, 6], "text": "Señor’s café"}]}'),
    ],
)
def test_encodings(library, tmp_path, file, text, encoding):
    (tmp_path / file).write_bytes(text.encode(encoding))
    report = library.import_path(tmp_path / file, PLAIN)
    table = report.tables[0].table
    assert bool(report.notices) == (encoding in ("utf-16", "cp1252"))
    assert (table.dice, table.rows[0].text) == ("d6", "Señor’s café")


@pytest.mark.parametrize(
    ("row", "encoding"),
    [("→", "utf-8"), ("à", "cp1252"), ("½ a crown – £5", "cp1252"), ("Туман", "cp1251")],
)
def test_a_tiny_file_of_symbols(library, tmp_path, row, encoding):
    (tmp_path / "sky.txt").write_bytes(f"{row}\r\nRain".encode(encoding))
    library.import_path(tmp_path / "sky.txt", PLAIN)
    assert library.get("sky").rows[0].text == row


def test_a_guessed_encoding_is_named_and_can_be_overruled(library, tmp_path):
    (tmp_path / "towns.txt").write_bytes("Łódź\nKraków".encode("cp1250"))
    (notice,) = library.import_path(tmp_path, PLAIN).notices
    assert "Windows-125" in notice
    assert "--encoding" in notice
    library.import_path(tmp_path, ImportOptions(force=True, encoding="cp1250"))
    assert library.get("towns").rows[0].text == "Łódź"


def test_files_that_are_skipped(library, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(20_000_001)
    (tmp_path / "book.xlsx").write_bytes(b"PK\x03\x04\x14\0\0\0\x08\0" + Random(0).randbytes(500))
    (tmp_path / "broken.txt").symlink_to("nowhere")
    (tmp_path / "sky.txt").write_text("Rain")
    reasons = {each.name: each.reason for each in library.import_path(tmp_path, PLAIN).skipped}
    assert "20 MB" in reasons["huge.txt"]
    assert "as CSV" in reasons["book.xlsx"]
    assert "No such file" in reasons["broken.txt"]
    assert library.names() == ("sky",)
    with pytest.raises(Refusal, match="No such file"):
        library.import_path(tmp_path / "no.txt", PLAIN)


def test_a_long_import_reports_its_progress(library, tmp_path):
    for name in "abcd":
        (tmp_path / f"{name}.txt").write_text("Rain\nSun")
    shares = []
    library.import_path(tmp_path, PLAIN, lambda _, doing, done: shares.append(done))
    assert shares == [eighths / 8 for eighths in range(8)]
    (tmp_path / "long.txt").write_text("Rain\n" * 5_000)
    library.import_path(tmp_path / "long.txt", PLAIN, lambda _, doing, done: shares.append(done))
    assert shares[8:] == [0, 0.2, 0.4, 0.5, 0.7, 0.9]


def test_a_folder_is_searched_for_table_files_only(library, tmp_path):
    for name in ["a.TXT", "inner/b.csv", "README.md", ".trash/c.txt", "map.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Rain\nSun")
    library.import_path(tmp_path, PLAIN)
    # The library's own file is now in the folder.
    assert not library.import_path(tmp_path, ImportOptions(force=True)).skipped
    assert library.names() == ("a", "b")


def test_imports_at_once_all_land_and_all_are_seen(library, tmp_path):
    def add(name):
        (tmp_path / name).write_text("Rain\nSun")
        TableLibrary(tmp_path / "data").import_path(tmp_path / name, PLAIN)

    add("a")
    assert library.names() == ("a",)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, "bcdefg"))
    assert library.names() == tuple("abcdefg")


def test_the_library_is_private(add, tmp_path):
    add(weather="Rain")
    modes = {path.name: path.stat().st_mode & 0o777 for path in (tmp_path / "data").rglob("*")}
    assert modes.pop("tables") == 0o700
    assert set(modes.values()) == {0o600}


@pytest.mark.parametrize(("stored", "told"), [('{"form', "damaged"), ('{"format": 2}', "Upgrade")])
def test_a_library_that_cannot_be_read_is_not_written_over(add, tmp_path, stored, told):
    add(weather="Rain")
    file = tmp_path / "data/tables/library.json"
    file.write_text(stored)
    with pytest.raises(Refusal, match=told):
        add(foe="Wolf")
    assert file.read_text() == stored


def test_rolling_loads_no_reader():
    code = "import sys, talemill_saves.library, talemill_core.tables.drawing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "talemill_core.tables.readers"} & set(loaded)
