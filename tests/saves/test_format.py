import hashlib
import json
import re
import shutil
import stat
import zlib
from pathlib import Path

import msgpack
import pytest
from msgspec import Struct

from talemill_core.catalogue import EVENTS
from talemill_core.kernel.context import Caller, Venue
from talemill_core.kernel.event import Actor
from talemill_core.kernel.game import Person, Rules
from talemill_core.text.errors import Refusal
from talemill_saves import history_json, transfer
from tests.saves.conftest import play, texts
from tests.saves.make_fixture import FIXTURE, VERSION_1


@pytest.fixture
def version_1(saga):
    shutil.copyfile(VERSION_1, saga.path)
    saga.refresh()
    return saga


@pytest.fixture
def newest(saga):
    shutil.copyfile(FIXTURE, saga.path)
    saga.refresh()
    return saga


def exported(campaign, secrets=True):
    return "".join(history_json.write(campaign.archive, campaign.name, secrets=secrets))


@pytest.mark.parametrize(
    ("suffix", "digest"),
    [
        (".msgpack", "5c5f15096cfa401c116849c78abd0dff"),
        (".json", "0858f601dbb9fe60233b07017894f7fb"),
    ],
)
def test_a_released_fixture_is_never_changed(suffix, digest):
    assert hashlib.sha256(VERSION_1.with_suffix(suffix).read_bytes()).hexdigest()[:32] == digest


def test_a_released_json_export_comes_back_as_the_same_entries(store, version_1):
    transfer.import_campaign(store, VERSION_1.with_suffix(".json"), "old", force=False)
    (old := store.open("old")).refresh()
    assert list(old.archive.forward()) == list(version_1.archive.forward())


def test_a_version_1_save_opens_to_its_known_state(version_1):
    status, game = play(version_1, "status"), version_1.ledger.game
    assert (status["chaos"], status["scene"], status["pcs"]) == (3, 2, ["Strold"])
    assert (status["npcs"][:2], status["threads"][0]) == (["King Hagar", "Dykhor"], "Rescue Eohric")
    assert [(one["truth"], one["told"]) for one in status["exploits"]] == [
        ("Slew two wolves at the ford", "Slew two wolves at the ford"),
        ("Freed the captives", "Freed a nation"),
    ]
    assert game.rules == Rules(8, 5, meaning="tables", meaning_tables=("weather", "omens"))
    assert (game.group.recording, game.group.wait.people) == (True, (Person("home/bob", "bob"),))
    assert "Strold returns" in texts(version_1)[2]
    assert version_1.take_notices() == []
    assert version_1.path.read_bytes() == VERSION_1.read_bytes()


@pytest.mark.parametrize("fixture", [VERSION_1, FIXTURE])
def test_every_field_keeps_its_meaning(saga, fixture):
    """Fields are stored by position, so swapping two of one type would pass every other test."""
    shutil.copyfile(fixture, saga.path)
    saga.refresh()
    known = json.loads(fixture.with_suffix(".json").read_text("utf-8"))["entries"]
    found = json.loads(exported(saga))["entries"]
    assert holds_all_of(
        [one | {"text": ""} for one in found], [one | {"text": ""} for one in known]
    )


def holds_all_of(found, known):
    """A later release may add fields."""
    if isinstance(known, dict):
        return all(holds_all_of(found[name], value) for name, value in known.items())
    if isinstance(known, list):
        return all(holds_all_of(*pair) for pair in zip(found, known, strict=True))
    return found == known


def test_the_newest_fixture_uses_every_event(newest):
    used = {type(event) for entry in newest.archive.forward() for event in entry.events}
    assert used == set(EVENTS)


def test_the_format_page_lists_every_field(newest):
    def records(value):
        if isinstance(value, Struct):
            yield type(value)
            value = [getattr(value, name) for name in value.__struct_fields__]
        if isinstance(value, list | tuple):
            for item in value:
                yield from records(item)

    page = (Path(__file__).parents[2] / "docs" / "format.md").read_text("utf-8")
    rows = {
        name: re.findall(r"`(\w+)`", fields)
        for name, fields in re.findall(r"^\| `?([\w.=>]+)`? \|([^|]*)\|", page, re.MULTILINE)
    }
    for kind in set(records(list(newest.archive.forward()))):
        assert rows[kind.__struct_config__.tag or kind.__name__] == list(
            kind.__struct_encode_fields__
        )


def test_a_stock_unpacker_reads_the_whole_file():
    with FIXTURE.open("rb") as file:
        header, *records = msgpack.Unpacker(file)
    assert header == ["talemill", 1, zlib.crc32(FIXTURE.read_bytes()[:11])]
    for number, (marker, length, checksum, entry) in enumerate(records, 1):
        body = msgpack.packb(entry)
        assert (marker, length, checksum, entry[0]) == (0xF7F9, len(body), zlib.crc32(body), number)
    assert len(records) == len(json.loads(FIXTURE.with_suffix(".json").read_bytes())["entries"])


def test_a_question_costs_at_most_100_bytes_beyond_its_text(saga):
    play(saga, "chaos 4", "npc add Prince Hagar", "pc add Strold", "thread add Find Eohric")
    for _ in range(200):
        size = saga.path.stat().st_size
        twist = play(saga, "ask sure thing: is it?")["twist"] or {"meaning": [], "subject": None}
        words = "".join(["is it?", *twist["meaning"], twist["subject"] or ""])
        assert saga.path.stat().st_size - size - len(words.encode()) <= 100
    size = saga.path.stat().st_size
    assert size / 200 - len("is it?") <= 100  # on average, with the twists' words counted too
    from_matrix = Caller(Actor("@alice:example.org", "Alice", "#ravenhall"), Venue.CHAT)
    play(saga, "ask: is it? dice: 1 2 3 4 5 6 1 2 3", caller=from_matrix, source=bytes(8))
    assert saga.path.stat().st_size - size - len("is it?") <= 100


def test_everything_is_private_to_its_owner(store, cached):
    store.remember("saga")
    modes = {stat.S_IMODE(path.stat().st_mode) for path in [store.folder, *store.folder.rglob("*")]}
    assert modes == {0o600, 0o700}


@pytest.mark.parametrize(
    "resave",
    [
        str.encode,
        lambda text: json.dumps(json.loads(text), indent=400, sort_keys=True).encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
def test_json_comes_back_as_an_equal_campaign(store, newest, tmp_path, resave):
    (tmp_path / "out.json").write_bytes(resave(exported(newest)))
    transfer.import_campaign(store, tmp_path / "out.json", "copy", force=False)
    (copy := store.open("copy")).refresh()
    assert list(copy.archive.forward()) == list(newest.archive.forward())


def test_json_leaves_out_unrevealed_secrets_unless_asked(store, version_1, tmp_path):
    assert "Dykhor lying" in exported(version_1)
    public = exported(version_1, secrets=False)
    assert "Dykhor lying" not in public
    (tmp_path / "out.json").write_text(public, "utf-8")
    transfer.import_campaign(store, tmp_path / "out.json", "copy", force=False)
    assert texts(store.open("copy")) == texts(version_1)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:5_000], "cut off"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: text.replace('"talemill"', '"other"'), "not a talemill"),
        (lambda text: text.replace('"event": "gossip"', '"event": "dance"'), "Entry 41"),
        (lambda text: text.replace('"id": 7,', '"id": 8,'), "does not follow"),
        (lambda text: text.replace('"odds": 1', '"odds": 9'), "#17 .* impossible value"),
        (lambda text: text.replace("Rescue", "\\ud800"), "Entry 27"),
        (lambda text: "{}", "not a talemill"),
    ],
)
def test_an_import_is_all_or_nothing(store, version_1, tmp_path, spoil, words):
    (tmp_path / "out.json").write_text(spoil(exported(version_1)), "utf-8")
    with pytest.raises(Refusal, match=words):
        transfer.import_campaign(store, tmp_path / "out.json", "copy", force=False)
    assert store.names() == ["saga"]
    assert not list(store.folder.rglob("*.part"))


def test_a_backup_is_consistent_while_others_write(store, cached, tmp_path):
    before = cached.path.read_bytes()
    play(store.open("saga"), "note: meanwhile")
    with cached.path.open("ab") as file:
        file.write(b"\x94\xcd half an append")
    with (tmp_path / "backup").open("wb") as file:
        transfer.backup(cached, file)
    transfer.import_campaign(store, tmp_path / "backup", "copy", force=False)
    assert store.path_of("copy").read_bytes() == before
