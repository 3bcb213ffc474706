import json

import pytest

from tests.tables.reading import WEATHER, notes, read, refusal, report, rows, summary

RANGES = [(1, 40, "Rain"), (41, 99, "Fog"), (100, 100, "Sun")]


def old_row(low, high, text, **more):
    return {"min": low, "max": high, "text": text, **more}


def new_row(low, high, text, **more):
    return {"roll": low and {"min": low, "max": high}, "text": text, **more}


def oracle(name, *table_rows):
    return {"_id": f"id/{name}", "name": name, "dice": "1d100", "rows": table_rows}


def package(**collections):
    oracles = {
        name: {"name": name, "contents": dict(enumerate(tables))}
        for name, tables in collections.items()
    }
    return json.dumps({"datasworn_version": "0.1.0", "oracles": oracles})


@pytest.mark.parametrize("row", [old_row, new_row])
def test_datasworn(row):
    sky = oracle(
        "Sky",
        row(1, 40, "[Rain](id:own/atlas/rain)"),
        row(None, None, "Never"),
        row(41, 99, "__Fog__"),
        row(100, 100, "Sun"),
    )
    assert rows(package(Land=[sky]), "own.json") == WEATHER


def test_datasworn_tables_of_one_name_are_told_apart_and_call_each_other():
    again = [{"oracle": "id/Sky", "auto": True}]
    text = package(
        Cave=[oracle("Peril", new_row(1, 100, "A {gap}", oracle_rolls=again))],
        Sea=[oracle("Peril", new_row(1, 100, "Reef")), oracle("Sky", new_row(1, 100, "Fog"))],
    )
    assert {table.name: table.rows[0].text for table in read(text, "own.json")} == {
        "Cave - Peril": "A (gap): {Sky}",
        "Sea - Peril": "Reef",
        "Sky": "Fog",
    }


def foundry(results, formula="1d100"):
    return json.dumps({"name": "Sky", "formula": formula, "results": results})


@pytest.mark.parametrize(
    "shape",
    [
        lambda text: {"text": text},
        lambda text: {"name": text, "description": ""},
        lambda text: {"name": "", "description": f"<p><b>{text}</b>&nbsp;</p>"},
        lambda text: {"text": f"@UUID[Compendium.own.x1]{{{text}}}"},
    ],
)
def test_foundry(shape):
    results = [{"range": [low, high], "weight": 1, **shape(text)} for low, high, text in RANGES]
    (table,) = read(foundry(results), "fvtt-RollTable-sky.json")
    assert (table.name, summary(table)) == ("Sky", WEATHER)


def test_foundry_with_no_formula_goes_by_weight():
    results = [{"range": [1, 1], "weight": b - a + 1, "text": text} for a, b, text in RANGES]
    assert rows(foundry(results, ""), "sky.json") == WEATHER


def test_foundry_inline_rolls():
    result = {"range": [1, 100], "name": "Bats", "description": "[[/r 2d6]]{2d6} or [[@level]]"}
    assert rows(foundry([result]), "sky.json")[1] == ["1–100 Bats — [[2d6]] or @level"]


def test_a_datasworn_template_calls_its_tables_and_a_bad_row_costs_only_its_table():
    named = new_row(1, 100, "[Sky] Keep", template={"text": "{{text>id/Sky}} Keep"})
    tables = [oracle("Name", named), oracle("Sky", new_row(1, 100, "Fog")), oracle("Bad", 7)]
    found = report(package(Land=tables), "own.json")
    assert [each.table.rows[0].text for each in found.tables] == ["{Sky} Keep", "Fog"]
    assert [each.name for each in found.skipped] == ["Bad"]


def test_foundry_gives_every_result_that_has_the_roll():
    results = [{"range": [1, 4], "text": "Rain"}, {"range": [3, 6], "text": "Wind"}]
    text = foundry(results, "1d6")
    assert rows(text, "sky.json")[1] == ["1–2 Rain", "3–4 Rain; Wind", "5–6 Wind"]
    assert "overlap" in notes(text, "sky.json")


@pytest.mark.parametrize(
    "link",
    [
        {"type": "document", "documentCollection": "RollTable", "documentId": "a1", "text": "X"},
        {"type": "document", "documentUuid": "Compendium.own.loot.RollTable.a1", "name": "X"},
        {"type": 1, "collection": "RollTable", "resultId": "lost", "text": "Gems"},
        {"type": 2, "collection": "own.loot", "resultId": "a1", "text": "X"},
        {"text": "@UUID[RollTable.a1]{X}"},
        {"text": "@RollTable[Gems]"},
    ],
)
def test_a_foundry_pack_with_links_and_a_history(link):
    def line(id_, name, result):
        return json.dumps({"_id": id_, "name": name, "results": [{"range": [1, 1], **result}]})

    lines = [line("a1", "Old", {"text": "Glass"}), line("b2", "Chest", link), '{"_id": "d']
    lines += [line("a1", "Gems", {"text": "Opal"}), line("c3", "Gone", {"text": "Dust"})]
    found = report("\n".join([*lines, '{"$$deleted": true, "_id": "c3"}']), "loot.db")
    texts = {each.table.name: each.table.rows[0].text for each in found.tables}
    assert texts == {"Gems": "Opal", "Chest": "{Gems}"}
    assert found.skipped[0].reason.startswith("line 3")


def test_a_foundry_link_to_an_item_is_words_even_if_a_table_has_its_name():
    item = {"range": [1, 100], "type": 2, "collection": "own.items", "resultId": "z", "text": "Sky"}
    assert rows(foundry([item]), "sky.json")[1] == ["1–100 Sky"]
    assert not notes(foundry([item]), "sky.json")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (foundry([{"range": [1, 6], "text": "Rain"}], "1d6!"), "can't explode"),
        (foundry([{"range": "all"}]), "$.results[0].range"),
        ('{"name": "Sky"', "can't be read"),
        ('{"name": "Sky"}', "not Datasworn"),
        ("[" * 100_000, "can't be read"),
    ],
    ids=lambda value: value[-20:],
)
def test_faulty_json(text, told):
    assert told in refusal(text, "sky.json")
