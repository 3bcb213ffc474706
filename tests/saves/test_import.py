"""A JSON export that someone has edited."""

import json
from contextlib import suppress
from random import Random

import pytest

from talemill_core.text.errors import Refusal
from talemill_saves import exports, transfer
from tests.saves.conftest import play
from tests.saves.make_fixture import FIXTURE

TEXT = FIXTURE.with_suffix(".json").read_text("utf-8")
ODD_VALUES = [None, 0, -1, 40, 2**62, "", " ", "x", True, [], 1.5, {}]
PLAY_ON = ["status", "recap", "log all", "rules", "charter", "about 1", "rumor odds", "odds"]
PLAY_ON += ["rules meaning words", "again", "rumor check", "ask: is it?", "scene: next", "undo 17"]
PLAY_ON += ["npc add Wren", "rumor history 2", "waiting", "about strold", "redo"]


def imported(store, text):
    store.folder.mkdir(exist_ok=True)
    (path := store.folder / "edited.json").write_text(text, "utf-8")
    with suppress(FileNotFoundError):
        store.path_of("copy").unlink()
    transfer.import_campaign(store, path, "copy", force=False)
    return store.open("copy")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"after": 2', '"after": 40'),
        ('"after": 2', f'"after": {2**62}'),
        ('"rule": "die", "value": 8', '"rule": "die", "value": null'),
        ('"rule": "cap", "value": 5', '"rule": "cap", "value": "five"'),
        ('"rule": "cap", "value": 5', '"rule": "focus", "value": 5'),
        ('"seconds": 172800', '"seconds": -1'),
        ('"key": 1,', '"key": 0,'),
    ],
)
def test_an_impossible_value_is_refused_by_its_entry(store, old, new):
    assert old in TEXT
    with pytest.raises(Refusal, match=r"Entry #\d+ .* impossible value, in its"):
        imported(store, TEXT.replace(old, new, 1))
    assert store.names() == []


@pytest.mark.parametrize("value", ["9" * 5_000, "[" * 900 + "]" * 900, "[" * 100_000])
def test_an_endless_value_is_refused(store, value):
    with pytest.raises(Refusal, match=r"(?i)entry \d+"):
        imported(store, TEXT.replace('"after": 2', f'"after": {value}', 1))


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


@pytest.mark.parametrize("seed", [0, 7, 14])
def test_whatever_is_accepted_can_be_played_on_and_exported(store, seed):
    chance, accepted = Random(seed), 0
    for _ in range(60):
        document = json.loads(TEXT)
        holder, key = chance.choice(list(places([one["events"] for one in document["entries"]])))
        holder[key] = chance.choice(ODD_VALUES)
        try:
            campaign = imported(store, json.dumps(document))
        except Refusal:
            continue
        accepted += 1
        for line in PLAY_ON:
            with suppress(Refusal):
                play(campaign, line)
        book = exports.Book("copy", campaign.ledger.game, campaign.archive, False, True)
        assert "".join(exports.write(chance.choice(["html", "lonelog"]), book))
    assert accepted
