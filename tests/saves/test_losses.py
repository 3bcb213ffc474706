"""What is said, and what is written, when the end of a campaign is gone."""

import errno
import fcntl
import shutil
import sys

import pytest

from talemill_saves import files, repair
from talemill_saves.errors import Unusable
from talemill_saves.progress import silent
from tests.saves.conftest import frame_ends, play, texts


@pytest.fixture
def zeroed(saga):
    play(saga, *(f"note: entry number {number:03}" for number in range(200)))
    saga.path.write_bytes(saga.path.read_bytes()[:-4_096] + bytes(4_096))
    return saga.path.read_bytes()


def test_a_greater_loss_is_counted_and_its_ids_are_never_reused(store, zeroed):
    campaign = store.open("saga")
    survivors = len(texts(campaign))
    lost = f"entries #{survivors + 1} to #200 are lost"
    assert lost in str(campaign.take_notices()[0])
    with pytest.raises(Unusable, match=lost):
        play(campaign, "note: next")
    assert campaign.path.read_bytes() == zeroed
    assert f"Entries #{survivors + 1} to #200 are lost." in repair.repair(campaign, silent).findings
    assert play(campaign, "note: next")["id"] == 201


def test_on_another_machine_the_loss_is_estimated(store, zeroed):
    shutil.rmtree(store.folder / "cache")
    campaign = store.open("saga")
    survivors = len(texts(campaign))
    with pytest.raises(Unusable, match=f"about ({200 - survivors}|{201 - survivors}) entries"):
        play(campaign, "note: next")
    assert "will be used again" in repair.repair(campaign, silent).findings[-1]


def test_a_file_cut_between_entries_announces_the_ids_that_it_reuses(store, saga):
    ends = frame_ends(saga, ["note: one", "note: two", "note: three"])
    saga.path.write_bytes(saga.path.read_bytes()[: ends[1]])
    campaign = store.open("saga")
    assert play(campaign, "note: next")["id"] == 2
    (notice,) = campaign.take_notices()
    assert "entries #2 to #3 are no longer in it" in notice.text
    assert play(again := store.open("saga"), "note: more")["id"] == 3
    assert again.take_notices() == []


def test_no_look_changes_a_file_that_is_being_copied_in(store, saga):
    play(saga, "note: a", "note: b", "note: c")
    backup = saga.path.read_bytes()
    with saga.path.open("wb", buffering=0) as file:
        for start in range(0, len(backup), 7):
            play(store.open("saga"), "chaos", "log")
            file.write(backup[start : start + 7])
    assert saga.path.read_bytes() == backup
    assert [path.name for path in saga.path.parent.glob("[!.]*")] == ["saga.msgpack"]


def test_a_new_campaign_inherits_no_loss_from_a_deleted_one(store, saga):
    play(saga, "note: a", "note: b")
    saga.path.unlink()
    assert (play(fresh := store.open("saga"), "note: c")["id"], fresh.take_notices()) == (1, [])


def test_an_undo_of_an_old_entry_survives_a_restart_with_or_without_the_cache(store, saga):
    play(saga, "npc add Hagar", *["roll d6"] * 200)
    watcher = store.open("saga")
    watcher.refresh()
    play(saga, "undo 1")
    assert play(watcher, "status")["npcs"] == play(store.open("saga"), "status")["npcs"] == []
    shutil.rmtree(store.folder / "cache")
    assert play(store.open("saga"), "redo", "status")["npcs"] == ["Hagar"]


@pytest.mark.parametrize(("fault", "calls"), [(0, [51]), (errno.ENOTSUP, [51, "fsync"])])
def test_macos_is_asked_to_flush_the_drive_itself(tmp_path, monkeypatch, fault, calls):
    def control(descriptor, command):
        made.append(command)
        if fault:
            raise OSError(fault, "a network share")

    made = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(files.os, "fsync", lambda descriptor: made.append("fsync"))
    with (tmp_path / "file").open("wb") as file:
        files.flush(file)
    assert made == calls
