import pytest

from tests.tables.reading import WEATHER, read, refusal, rows

PLAIN = ("d3", ["1 Rain, heavy", "2 Fog", "3 Sun"])


@pytest.mark.parametrize("file", ["weather.txt", "weather.md", "weather"])
@pytest.mark.parametrize(
    "text",
    [
        "Rain, heavy\nFog\nSun",
        "\ufeffRain, heavy\r\n\r\nFog \r\n\r\n\r\n  Sun\r\n",
        "Rain, heavy\rFog\rSun\r",
        "Weather\nRain, heavy\nFog\nSun",
        "Random weather table (d3)\n\nRain, heavy\nFog\nSun",
        "Skies of the north:\nRain, heavy\nFog\nSun",
        "What is the sky like?\nRain, heavy\nFog\nSun",
        "Skies\n=====\nRain, heavy\nFog\nSun",
        "# Skies\n\nRain, heavy\nFog\nSun",
        "- Rain, heavy\n- Fog\n-\n- Sun",
        "Skies\n* Rain,\n  heavy\n* Fog\n* Sun\n\nRoll each dawn.",
        "•\tRain, heavy\n•\tFog\n•\tSun",
        "1. Rain, heavy\n2. Fog\n3. Sun",
        "1.\tRain, heavy\n2.\tFog\n3.\tSun",
        "1. Rain, heavy\n1. Fog\n1. Sun",
        "Skies\n1) Rain, heavy\n2) Fog\n3) Sun",
        "1 Rain, heavy\n2 Fog\n3 Sun",
        "1. Rain,\nheavy\n2. Fog\n3. Sun",
        "1 - Rain, heavy\n2 - Fog\n3 - Sun",
        "3: Sun\n1: Rain, heavy\n2: Fog",
    ],
)
def test_a_list_however_it_is_written(file, text):
    assert rows(text, file) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "01–40 Rain\n41–99 Fog\n00 Sun",
        "Skies (d%)\n\n1 - 40: Rain\n41 to 99: Fog\n100: Sun",
        "d100 Weather\n01-40% Rain\n41—99% Fog\n00% Sun",
        "- 01-40 Rain\n- 41-99 Fog\n- 00 Sun",
        "01-40\tRain\n41-99\tFog\n00\tSun",
        "01-40,Rain\n41-99,Fog\n00,Sun",
        "01-40\nRain\n41-99\nFog\n00\nSun",
        "01-40 Rain    00 Sun\n41-99 Fog",
        "40% Rain\n59% Fog\n1% Sun",
    ],
)
def test_ranges_as_books_print_them(text):
    assert rows(text) == WEATHER


@pytest.mark.parametrize(
    "lines",
    [
        ["3 goblins", "2d6 wolves", "A troll"],
        ["2d6 wolves", "1d4 bats", "d6 rats"],
        ["3 goblins", "2 orcs", "1 troll"],
        ["2 wolves", "3 goblins", "5 bandits"],
        ["1 goblin", "2 orcs", "A troll", "A witch"],
        ["3 goblins", "1-4 wolves"],
        ["+1 sword", "+2 sword", "+3 sword"],
        ["A troll", "1-4 goblins", "A witch"],
        ["1,000 coins", "1.5 miles of rope", "10-foot pole"],
    ],
)
@pytest.mark.parametrize("form", ["{1}", "- {1}", "{0}. {1}"])
@pytest.mark.parametrize("file", ["foes.txt", "foes.csv"])
def test_rows_that_merely_begin_with_a_number(lines, form, file):
    (table,) = read("\n".join(form.format(*row) for row in enumerate(lines, 1)), file)
    assert [row.text for row in table.rows] == lines


def numbered(numbers):
    return "\n".join(f"{number} Thing" for number in numbers)


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        (numbered(range(2, 13)), "2d6"),
        (numbered(range(3, 19)), "3d6"),
        (numbered(10 * a + b for a in range(1, 7) for b in range(1, 7)), "d66"),
        (numbered(range(1, 67)), "d066"),
        (numbered(range(10)), "d10-1"),
        (numbered([*range(1, 10), 0]), "d10"),
        ("Thing\n" * 66, "d066"),
        ("2d6\n" + "Thing\n" * 11, "2d6"),
        ("d66\n" + "Thing\n" * 36, "d66"),
        ("2 Rain\n3-11 Fog\n12 Sun", "2d6"),
        ("Weather\n1-6 Rain", "d6"),
        ("Weather\n1 Rain\n2 Sun", "d2"),
        ("1\n2\n3", "d3"),
        ("11-26 Rain\n31-66 Sun", "d66"),
        ("111-366 Rain\n411-666 Sun", "d666"),
        ("d88\n11-48 Rain\n51-88 Sun", "d8*10+d8"),
        ("01-95 Rain\n96-00 Sun", "d100"),
        ("00-49 Rain\n50-99 Sun", "d100-1"),
        ("Foes (d8+d12)\n2-10 Rain\n11-20 Sun", "d8+d12"),
        ("2d6\n6 or less: Rain\n7-9: Fog\n10+: Sun", "2d6"),
        ("4dF\n-4 to -1: Rain\n0: Fog\n+1 to +4: Sun", "4dF"),
    ],
    ids=lambda value: value[:20],
)
def test_each_table_has_its_right_dice(text, dice):
    assert rows(text)[0] == dice


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("01-40 Rain\n45-00 Sun", "before 45–100 of line 2 (“Sun”): no row has 41–44"),
        ("01-40 Rain\n41-90 Sun", "no row has 91–100"),
        ("05-40 Rain\n41-00 Sun", "no row has 1–4"),
        ("1 Rain\n2 Fog\n4 Sun", "no row has 3"),
        ("11-26 Rain\n32-66 Sun", "no row has 31 on d66"),
        ("d8\n1-3 Rain\n4-6 Sun", "no row has 7–8"),
        ("01-40 Rain\n40-00 Sun", "1–40 of line 1 (“Rain”) and 40–100 of line 2 (“Sun”) overlap"),
        ("1-3 Rain\n6-4 Sun", "runs backwards"),
        ("d4\n1-4 Rain\n5 Sun", "d4 never shows the 5 of line 3"),
        ("2-6 Rain\n7-9 Fog\n10+ Sun", "needs its dice named"),
        ("2d6\nRain\nSun", "2d6 takes 11 rows"),
        ("1. Rain\n2.\n3. Sun", "line 2 has no result"),
        ("Rain\n[[2d6zz]] frogs", "line 2: Can't roll"),
        ("1-2 Rain\n3-999999999 Sun", "1,000,000 is the most"),
        ("Rain\n" + "x" * 10_001, "over 10,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_names_the_table_and_the_row(text, told):
    assert refusal(text).startswith("weather")
    assert told in refusal(text)


def test_a_row_that_lost_its_number_is_not_dropped():
    assert "line 3 (“Hail”) has no number" in refusal("1. Rain\n2. Fog\nHail\n3. Sun")


@pytest.mark.parametrize(
    "text",
    [
        "Sky\n1. Rain\n2. Sun\n\nLoot\n1. Gold\n2. Gems",
        "Sky:\nRain\nSun\n\nLoot:\nGold\nGems",
        "Sky\n\tRain\nLoot\n\tGold\n\tGems",
    ],
)
def test_titled_lists_in_one_file(text):
    tables = read(text)
    assert [(table.name, table.rows[0].text) for table in tables] == [
        ("Sky", "Rain"),
        ("Loot", "Gold"),
    ]


def test_a_terminal_obeys_nothing_in_a_row():
    assert rows("Ra\x1b[31min\x07\nSun")[1] == ["1 Rain", "2 Sun"]
