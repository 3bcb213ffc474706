"""Where a file can be read in two ways, the import says which it took, and how to overrule it."""

import pytest

from talemill_core.tables.options import ImportOptions, parse_options
from talemill_core.text.errors import Refusal
from tests.tables.reading import notes, read, refusal, report, rows

PAIRS = "d2,Mood,Trade\n1,Sour,Smith\n2,Glad,Cook"


def texts(text, file, options=""):
    return [row.text for row in read(text, file, options)[0].rows]


@pytest.mark.parametrize(
    ("file", "text", "guessed", "option", "told"),
    [
        ("a.txt", "1 ogre\n2 trolls\n3 goblins", "1 ogre", "--numbers rolls", "ogre"),
        ("a.txt", "1 Rain\n2 Clouds\n3 Sun", "Rain", "--numbers text", "1 Rain"),
        ("sky.txt", "Sky\nRain\nSun", "Rain", "--no-header", "Sky"),
        ("a.txt", "Skies\n- Rain\n- Sun", "Rain", "--no-header", "Skies"),
        ("a.csv", "Tavern\nThe Boot\nThe Eel", "Tavern", "--header", "The Boot"),
        (
            "a.csv",
            "Bird,Haunt\nOwl,Barn\nGull,Sea",
            "Owl — Haunt: Barn",
            "--no-header",
            "Bird, Haunt",
        ),
        ("a.csv", "Level,Title\n1,Page\n2,Squire", "Page", "--numbers text", "1 — Title: Page"),
        ("a.csv", PAIRS, "{a - Mood} {a - Trade}", "--columns together", "Sour — Trade: Smith"),
        (
            "a.txt",
            "A {red, blue} door\nAn arch",
            "A {red|blue} door",
            "--literal",
            "A (red, blue) door",
        ),
    ],
)
def test_a_guess_is_told_with_the_option_that_overrules_it(file, text, guessed, option, told):
    assert texts(text, file)[0] == guessed
    assert option in notes(text, file)
    assert texts(text, file, option)[0] == told


def test_numbers_as_weights():
    assert rows("3 Rain\n1 Sun", options="--numbers weights") == ("d4", ["1–3 Rain", "4 Sun"])
    assert rows("Rain,3\nSun,1", "a.csv", "--numbers weights") == ("d4", ["1–3 Rain", "4 Sun"])


def test_dice_that_the_numbers_only_imply():
    assert "--dice" in notes("2-7 Rain\n8-12 Sun")
    assert rows("2-7 Rain\n8-12 Sun", options="--dice d4+d8")[0] == "d4+d8"


def test_columns_that_describe_one_thing_stay_together_unless_somebody_says():
    grid = "|d2|Monster|Lair|\n|-|-|-|\n|1|Orc|Pit|\n|2|Bat|Cave|"
    assert texts(grid, "a.md")[0] == "Orc — Lair: Pit"
    assert len(read(grid, "a.md", "--columns apart")) == 3
    assert len(read(f"Roll once for each column.\n\n{grid}", "a.md")) == 3


def test_word_lists_of_different_lengths_side_by_side():
    _, moods, trades = read("Mood,Trade\nSour,Smith\nGlad,Cook\nShy,", "a.csv")
    assert (moods.dice, trades.dice) == ("d3", "d2")


@pytest.mark.parametrize(
    "rules",
    [
        "## Resting\n- Each traveller eats one ration.\n- Someone must keep watch.",
        "## Resting\n1. Eat a ration.\n2. Set a watch.\n3. Sleep.",
        "## House rules\n- No elves\n- No guns",
        "## Gear\n|Thing|Price|\n|-|-|\n|Rope|5|\n|Lamp|9|",
    ],
)
def test_rules_are_skipped_by_name_unless_all_lists_are_wanted(rules):
    page = f"{rules}\n## Sky\n- Rain\n- Sun"
    found = report(page, "a.md")
    assert [each.table.name for each in found.tables] == ["Sky"]
    assert "--all-lists" in found.skipped[0].reason
    assert len(read(page, "a.md", "--all-lists")) == 2


def test_a_page_of_prose_has_no_table_but_a_page_of_sentences_does():
    assert "prose" in refusal("# Travel\n\nYou walk by day.\n\nYou rest by night.", "a.md")
    assert len(read("# Inn\n- Ada lied.\n- Bo fled.\n# Docks\n- Cy sank.\n- Di swam.", "a.md")) == 2


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("a.txt", "output\n  A [beast]\n\nbeast\n  stag\n  boar", "Perchance"),
        ("a.txt", "beast\n  stag^2\n  boar", "Perchance"),
        ("a.txt", "Table: Foe\nA [@Beast]\nNobody\n\nTable: Beast\nstag\nboar", "Inspiration Pad"),
        ("a.txt", "Table: Foe\nstag\nboar\n\nTable: Sky\nrain\nsun", "Inspiration Pad"),
        ("a.tab", ":Start\n1,[Beast]\n:Beast\n1,stag", "TableSmith"),
        ("a.txt", ";main\n1,[beast]\n;beast\n1,stag", "Abulafia"),
        ("a.txt", "!import-table --Sky --show\n!import-table-item --Sky --Rain --1 --", "Roll20"),
        ("a.json", '{"origin": ["#beast#"], "beast": ["stag"]}', "Tracery"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name(file, text, name):
    assert name in refusal(text, file)


def test_options_as_they_are_typed():
    wanted = ImportOptions(force=True, header=False, numbers="text", dice="d6-1")
    assert parse_options("—force --No-Header --numbers=text --dice d6-1") == wanted


@pytest.mark.parametrize("typed", ["--fast", "--numbers", "--numbers odd", "--force now"])
def test_an_unknown_option_is_refused_with_the_known_ones(typed):
    with pytest.raises(Refusal, match="--columns apart"):
        parse_options(typed)
