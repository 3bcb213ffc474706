import pytest

from tests.tables.reading import WEATHER, read, refusal, rows, summary

CSV = "weather.csv"


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "text",
    [
        "01-40,Rain\n41-99,Fog\n00,Sun",
        "1-40,Rain\n41-99,Fog\n0,Sun",
        "Wurf,Wetter\r\n1-40,Rain\r\n,\r\n41-99,Fog\r\n100,Sun\r\n",
        "sep=,\nRoll,Result\n1-40,Rain\n41-99,Fog\n100,Sun",
        "Northern skies,,\n,,\nd100,Result,\n1-40,Rain,\n41-99,Fog,\n100,Sun,\n\nMade in 2024,,",
        ',"d100", "Result"\n,"=""1-40""", "Rain"\n,\'41-99, Fog\n,100.0, Sun',
        "Result,Roll\nRain,1-40\nFog,41-99\nSun,100",
        "Rain,1-40\nFog,41-99\nSun,100",
        "Min,Max,Result\n1,40,Rain\n41,99,Fog\n100,100,Sun",
        "1,40,Rain\n41,99,Fog\n100,100,Sun",
        "Result,Weight\nRain,40\nHail,0\nFog,59\nSun,1",
        "Name,Skies\nBy,Me\nResult,Weight\nRain,40\nFog,59\nSun,1\nTotal,100",
        "Chance,Sky\n0.4,Rain\n0.59,Fog\n0.01,Sun",
        "Rain,40%\nFog,59%\nSun,1%",
        "d100,Result,d100,Result\n1-40,Rain,100,Sun\n41-99,Fog,,",
        "1-40,Rain,41-99,Fog\n100,Sun,,",
    ],
)
def test_a_spreadsheet_however_it_is_laid_out(text, separator):
    assert rows(text.replace(",", separator), CSV) == WEATHER


@pytest.mark.parametrize(
    "text",
    [
        'Result\n"Rain, heavy"\nFog',
        "Rain, heavy\nFog",
        "Northern skies\n\nName\nRain, heavy\nFog",
        "# Saved on Monday\n# By me\nName\nRain, heavy\nFog",
        "Weather,\nRain, heavy,\nFog,",
        "Roll,Result\n1,Rain, heavy\n2,Fog",
        "1;Rain, heavy\n2;Fog",
        '1,"Rain,\nheavy"\n2,Fog',
    ],
)
def test_a_comma_inside_a_result(text):
    assert rows(text, CSV) == ("d2", ["1 Rain, heavy", "2 Fog"])


@pytest.mark.parametrize("above", ["", "Field notes\n\n", "Field notes,\nBy me,\n"])
def test_an_unfamiliar_header_is_no_row(above):
    text = f"{above}Bird,Haunt\nOwl,Barn\nGull,Sea\nWren,Hedge"
    assert rows(text, CSV)[1][0] == "1 Owl — Haunt: Barn"


def test_rolls_that_nobody_quoted():
    assert rows("Roll,Sound\n1-4,Drip\n5,6,Bell", CSV) == ("d6", ["1–4 Drip", "5–6 Bell"])


def test_a_usual_header_that_is_also_the_file_name():
    assert rows("Name\nAda\nBo", "names.csv") == ("d2", ["1 Ada", "2 Bo"])


def test_a_first_row_that_begins_with_dice_is_no_header():
    assert rows("Foe,Weight\n2d6 wolves,3\nA bear,1", CSV)[1] == ["1–3 2d6 wolves", "4 A bear"]


def test_further_columns_follow_the_result():
    text = "d2,Item,Price,Weight,Note\n1,Rope,1,10,\n2,Lamp,2,3,Leaks"
    assert rows(text, CSV)[1] == [
        "1 Rope — Price: 1 — Weight: 10",
        "2 Lamp — Price: 2 — Weight: 3 — Note: Leaks",
    ]


def test_columns_of_rolls_that_share_their_results_are_a_table_each():
    day, night = read("Day,Night,Foe\n1-4,1-2,Wolf\n5-6,-,Hawk\n-,3-6,Bat", CSV)
    assert (day.name, summary(day)) == ("Day", ("d6", ["1–4 Wolf", "5–6 Hawk"]))
    assert (night.name, summary(night)) == ("Night", ("d6", ["1–2 Wolf", "3–6 Bat"]))


def test_two_tables_side_by_side():
    sky, loot = read("d2,Sky,d4,Loot\n1,Rain,1-3,Gold\n2,Sun,4,Gems", CSV)
    assert (sky.name, sky.dice, loot.name, loot.dice) == ("Sky", "d2", "Loot", "d4")


def test_a_d66_grid():
    dice, found = rows("d66,1-3,4-6\n1-5,Rain,Fog\n6,Sun,Hail", CSV)
    assert (dice, found[:2], found[-1]) == ("d66", ["11–13 Rain", "14–16 Fog"], "64–66 Hail")


@pytest.mark.parametrize("date", ["2-Jan", "Jan-02", "01. Feb", "1/2/2025", "2025-01-02"])
@pytest.mark.parametrize("header", ["", "Roll;Result\n"])
def test_a_range_that_excel_made_a_date(date, header):
    assert "into a date" in refusal(f"{header}{date};Rain\n3;Fog\n13-20;Sun", CSV)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Rain,3\nFog,7\nSun,1", "Add a header"),
        ("Result,Weight\nRain,3\nFog,often", "line 3 has the weight “often”"),
        ("Result,Weight\nRain,\nFog,1\nSun,2", "line 2 has the weight “”"),
        ("Roll,Result\n1,\n2,", "line 2 has no result"),
        ("Result,Odds\nRain,1 in 6\nFog,5 in 6", "line 2 has the weight “1 in 6”"),
        ("Roll,Result\n1,Rain\n,Hail\n2,Fog", "line 3 (“Hail”) has no roll"),
        ("Roll,Result\n1,Rain\nx,Hail\n2,Fog", "“x” where its roll belongs"),
        ('1,"Rain\n2,Fog\n3,Sun', "line 1 has a quote that is never closed"),
        (",,\n\n", "no table"),
    ],
)
def test_what_cannot_be_read_is_refused(text, told):
    assert told in refusal(text, CSV)


@pytest.mark.parametrize(
    "text",
    [
        "| d100 | Sky |\n|:-:|---|\n| 01–40 | Rain |\n| 41–99 | Fog |\n| 00 | Sun |",
        "d100 | Sky\n--- | ---\n01–40 | Rain\n41–99 | Fog\n00 | Sun",
        "| 01–40 | Rain |\n\n| 41–99 | Fog |\n| | |\n| 00 | Sun |",
        "| 01–40 | Rain |\n|-|-|\n| 41–99 | Fog |\n| 00 | Sun |",
        "| | |\n|-|-|\n| **01–40** | *Rain* |\n| 41–99 | [Fog](fog.md) |\n| 00 | Sun |\n^sky",
        "---\ntags: a\nby: b\n---\n# Skies\nRoll at dawn.\nOr at dusk.\n\n"
        "> | `dice: 1d100` | Sky |\n"
        "> |-|-|\n> |1-40|Rain|\n> |41-99|Fog|\n> |100|Sun|\n\n"
        "- a note\n- another\n<!--\na\nb\n-->",
    ],
)
def test_a_markdown_table(text):
    (table,) = read(text, "weather.md")
    assert (table.name, summary(table)) == ("weather", WEATHER)


def test_a_pipe_inside_a_cell():
    text = "| Sky |\n|-|\n| a \\| b |\n| [[Fog|mist]] on {red|blue} |"
    assert rows(text, "weather.md")[1] == ["1 a | b", "2 [[Fog|mist]] on {red|blue}"]


def test_several_tables_in_one_markdown_file():
    text = (
        "# Book\nSome words.\nSome more.\n## Sky, north (d2)\n|d2|R|\n|-|-|\n|1|Rain|\n|2|Sun|\n"
        "## Loot\n- Gold\n- Gems\n## Names\nAda\nBo\n\n**Loot**\n1. Rope\n2. Lamp\n"
    )
    assert {table.name: table.rows[0].text for table in read(text, "book.md")} == {
        "Sky north": "Rain",
        "Loot": "Gold",
        "Names": "Ada",
        "Loot 2": "Rope",
    }


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.csv", "1-40,41-99,100\nRain,Fog,Sun"),
        ("a.csv", "Rain,Fog,Sun\n01-40,41-99,00"),
        ("a.csv", "Skies\nd100,1-40,41-99,100\nSky,Rain,Fog,Sun"),
        ("a.md", "|1-40|41-99|100|\n|-|-|-|\n|Rain|Fog|Sun|"),
        ("a.txt", "d100|Sky\n1-40|Rain\n41-99|Fog\n100|Sun"),
        ("a.psv", "Sky | Weight\nRain | 40\nFog | 59\nSun | 1"),
        ("a.csv", "|d100|Sky|\n|---|---|\n|1-40|Rain|\n|41-99|Fog|\n|100|Sun|"),
    ],
)
def test_sideways_and_pipe_separated_tables(file, text):
    assert rows(text, file) == WEATHER


@pytest.mark.parametrize(
    ("file", "form"), [("a.md", "|{}|{}|"), ("a.csv", '"{}",{}'), ("a.txt", "{}: {}")]
)
def test_lists_of_rolls(file, form):
    lines = [("1, 3", "Rain"), ("2", "Fog"), ("4-5,6", "Sun"), ("7 or 8", "Hail")]
    found = rows("\n".join(form.format(*line) for line in lines), file)
    assert found == ("d8", ["1 Rain", "2 Fog", "3 Rain", "4–6 Sun", "7–8 Hail"])


@pytest.mark.parametrize(
    "text", ["A {red|blue} door\nA {big|low} arch", "1,A {red, blue} door\n2,X"]
)
def test_a_separator_inside_a_choice(text):
    assert rows(text, CSV)[1][0] == "1 A {red|blue} door"
