import json
import os
import resource
import subprocess
import sys
import threading
from collections import Counter
from random import Random

import pytest
from filelock import FileLock

from talemill_saves import locking
from talemill_saves.errors import Unusable
from tests.saves.conftest import frame_ends, play, texts


def talemill(store, *words):
    return [sys.executable, "-m", "talemill_repl", "--data-dir", store.folder, "--json", *words]


class Writer:
    """The real program, given more notes than it will have time for."""

    def __init__(self, store, name):
        self.name, script = name, store.folder / f"{name}.txt"
        script.write_text("".join(f"note: {name}-{n}\n" for n in range(20_000)))
        with script.open() as lines:
            self.process = subprocess.Popen(talemill(store), stdin=lines, stdout=subprocess.PIPE)
        self.replies = []

    def read(self, count):
        self.replies += [self.process.stdout.readline() for _ in range(count)]

    def kill(self):
        """What it had acknowledged, by id."""
        self.process.kill()
        self.replies += self.process.stdout.readlines()
        self.process.communicate()
        replies = [json.loads(reply) for reply in self.replies if reply.endswith(b"\n")]
        assert all(reply["ok"] for reply in replies)
        return {reply["id"]: f"{self.name}-{n}" for n, reply in enumerate(replies)}


def test_kills_with_two_writers_lose_and_double_nothing(store, saga):
    chance, acknowledged = Random(1), {}
    for attempt in range(12):
        writers = [Writer(store, f"{name}{attempt}") for name in "ab"]
        for writer in writers:
            writer.read(chance.randint(1, 120))
        for writer in writers:
            acknowledged |= writer.kill()
    saved = texts(saga)
    assert {entry_id: saved[entry_id - 1] for entry_id in acknowledged} == acknowledged
    assert max(Counter(saved).values()) == 1
    assert len(saved) - len(acknowledged) <= 24


def test_a_file_cut_at_any_byte_opens_with_every_whole_entry(store, saga):
    ends = frame_ends(saga, ["note: one", "ask: two?", "npc add Three"])
    whole = saga.path.read_bytes()
    for length in range(len(whole) + 1):
        campaign = store.open(f"cut{length}")
        campaign.path.write_bytes(whole[:length])
        survivors = sum(end <= length for end in ends[1:])
        assert play(campaign, "note: next")["id"] == survivors + 1
        assert texts(campaign) == [*texts(saga)[:survivors], "next"]
        notices = campaign.take_notices()
        assert len(notices) == (length not in ends)
        if length and length not in ends:
            start = max([0] + [end for end in ends if end <= length])
            assert notices[0].kept.read_bytes() == whole[start:length]


@pytest.mark.parametrize("cut", [0, 5])
@pytest.mark.parametrize("zeros", [1, 14, 4_096, 200_000])
def test_padding_with_zeros_is_set_aside(store, saga, cut, zeros):
    play(saga, "note: one", "note: two")
    data = saga.path.read_bytes()
    saga.path.write_bytes(data[: len(data) - cut] + bytes(zeros))
    reopened = store.open("saga")
    assert texts(reopened) == ["one", "two"][: 1 if cut else 2]
    assert play(reopened, "note: next")["id"] == (2 if cut else 3)
    assert reopened.take_notices()[0].kept.read_bytes().endswith(bytes(zeros))
    assert store.names() == ["saga"]


def test_a_full_disk_refuses_and_leaves_file_and_game_as_they_were(store, saga):
    play(saga, "chaos 1")
    before = saga.path.read_bytes()
    room = (len(before) + 10,) * 2
    done = subprocess.run(
        talemill(store),
        input=b"chaos 3\nstatus\n",
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room),
    )
    refused, status = map(json.loads, done.stdout.splitlines())
    assert (refused["ok"], status["chaos"], done.returncode) == (False, 1, 1)
    assert "File too large" in refused["text"]
    assert saga.path.read_bytes() == before


def test_a_failed_flush_takes_the_entry_back(saga, monkeypatch):
    def fail(descriptor):
        raise OSError(5, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(Unusable, match="Input/output error"):
            play(saga, "note: lost")
    assert play(saga, "note: kept")["id"] == 1
    assert texts(saga) == ["kept"]


def test_a_read_only_folder_can_be_read_and_not_played(store, saga):
    play(saga, "chaos 1")
    before = saga.path.read_bytes()
    saga.path.parent.chmod(0o500)
    bound_by_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound_by_modes, *talemill(store)]
    done = subprocess.run(command, input=b"chaos 3\nstatus\n", capture_output=True)
    saga.path.parent.chmod(0o700)
    refused, status = map(json.loads, done.stdout.splitlines())
    assert "read-only" in refused["text"]
    assert status["chaos"] == 1
    assert saga.path.read_bytes() == before


def test_a_held_lock_times_out_and_never_stops_a_look(store, saga, monkeypatch):
    monkeypatch.setattr(locking, "PATIENCE", 0.05)
    with store.open("saga").lock.held():
        assert play(saga, "status")["chaos"] == 0
        with pytest.raises(locking.Busy):
            play(saga, "chaos 1")
    assert play(saga, "chaos 1")["id"] == 1


def test_a_busy_writer_lets_a_waiter_in(store, saga):
    """It holds the lock all but a microsecond at a time, which a bare polled lock would starve."""
    hog, done, started = store.open("saga"), threading.Event(), threading.Event()

    def hold_again_and_again():
        while not done.is_set():
            with hog.lock.held():
                started.set()
                done.wait(0.1)

    thread = threading.Thread(target=hold_again_and_again)
    thread.start()
    started.wait()
    try:
        assert play(saga, *["note: in"] * 5)["id"] == 5
    finally:
        done.set()
        thread.join()


def test_the_lock_excludes_one_taken_through_filelock(tmp_path):
    """As an earlier release takes it."""
    with FileLock(tmp_path / "lock"), locking.held_if_free(tmp_path / "lock") as is_held:
        assert not is_held
    with locking.held_if_free(tmp_path / "lock") as is_held:
        assert is_held
