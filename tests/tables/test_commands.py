import pytest

from tests.terminal.conftest import Program


@pytest.fixture
def talemill(tmp_path):
    (tmp_path / "my tables").mkdir()
    (tmp_path / "my tables/sky.txt").write_text("Skies:\nRain\nFog\nSun")
    (tmp_path / "my tables/loot.txt").write_text("1-2 Gold\n4-6 Gems")
    return Program(tmp_path)


def test_an_import_says_what_it_read_and_what_it_skipped(talemill):
    done, again, shown = talemill.json(
        "table import my tables", "table import my tables --no-header --force", "table show sky"
    )
    assert (done["ok"], done["imported"], done["tables"]) == (True, ["sky"], ["sky"])
    assert [each["name"] for each in done["skipped"]] == ["loot"]
    for words in ("d3, 3 rows: 1 Rain", "“Skies:” as a title", "Skipped “loot”", "no row has 3"):
        assert words in done["text"]
    assert "Replaced “sky”" in again["text"]
    assert shown["text"].splitlines()[1:] == ["1  Skies:", "2  Rain", "3  Fog", "4  Sun"]
    assert "id" not in shown


def test_an_import_that_takes_nothing_fails_with_the_same_fields(talemill):
    (reply,) = talemill.json('table import "my tables/loot.txt"')
    assert (reply["ok"], reply["imported"]) == (False, [])
    assert "gap" in reply["skipped"][0]["reason"]
