import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import pytest

from talemill_core.dice.rolling import Roller
from talemill_core.tables.drawing import Draw, draw
from talemill_core.tables.names import find
from talemill_core.text.errors import Refusal
from talemill_saves.library import TableLibrary
from tests.dice.loaded import Loaded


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
        return library.import_path(folder, force)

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


@pytest.mark.parametrize(
    ("texts", "told"),
    [
        ({"foe": "Wolf\nIn {wether}"}, "“foe”, row 2.*calls “wether”.*Did you mean “weather”"),
        ({"foe": "Wolf\n{foe}"}, "cycle: “foe”, row 2"),
        ({"foe": "{weather}", "weather": "Sun\n{foe}"}, "cycle.*“weather”, row 2"),
        ({"foe": "Wolf", "loot": "1-2 Gold\n4-6 Gems"}, "loot.*gap"),
        ({"a b": "Wolf", "A_B": "Bat"}, "both have a table"),
        ({f"t{n}": f"{{t{n + 1}}}" for n in range(30)} | {"t30": "End"}, "30 deep"),
        ({}, "holds no"),
    ],
)
def test_an_import_is_all_or_nothing(library, add, texts, told):
    (before,) = add(weather="Rain\nFog")
    with pytest.raises(Refusal, match=told):
        add(force=True, **texts)
    assert library.names() == ("weather",)
    assert library.get("weather") == before


def test_nothing_is_replaced_unasked(library, add):
    add(weather="Rain")
    with pytest.raises(Refusal, match="--force"):
        add(Weather="Sun")
    add(force=True, Weather="Sun")
    assert library.names() == ("Weather",)
    assert library.get("Weather").rows[0].text == "Sun"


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
    (table,) = library.import_path(tmp_path / file, force=False)
    assert (table.dice, table.rows[0].text) == ("d6", "Señor’s café")


@pytest.mark.parametrize(
    ("row", "encoding"),
    [("→", "utf-8"), ("à", "cp1252"), ("½ a crown – £5", "cp1252"), ("Туман", "cp1251")],
)
def test_a_tiny_file_of_symbols(library, tmp_path, row, encoding):
    (tmp_path / "sky.txt").write_bytes(f"{row}\r\nRain".encode(encoding))
    assert library.import_path(tmp_path / "sky.txt", force=False)[0].rows[0].text == row


def test_files_that_are_refused(library, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(20_000_001)
    (tmp_path / "book.xlsx").write_bytes(b"PK\x03\x04\x14\0\0\0\x08\0" + Random(0).randbytes(500))
    for name, told in [("huge.txt", "20 MB"), ("book.xlsx", "as CSV"), ("no.txt", "No such file")]:
        with pytest.raises(Refusal, match=told):
            library.import_path(tmp_path / name, force=False)


def test_a_folder_is_searched_for_table_files_only(library, tmp_path):
    for name in ["a.TXT", "inner/b.csv", "README.md", ".trash/c.txt", "map.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Rain\nSun")
    library.import_path(tmp_path, force=False)
    library.import_path(tmp_path, force=True)  # the library's own file is now in the folder
    assert library.names() == ("a", "b")


def test_imports_at_once_all_land_and_all_are_seen(library, tmp_path):
    def add(name):
        (tmp_path / name).write_text("Rain\nSun")
        TableLibrary(tmp_path / "data").import_path(tmp_path / name, force=False)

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
    assert not {"charset_normalizer", "talemill_core.tables.readers"} & set(loaded)
