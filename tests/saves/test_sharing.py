import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from talemill_core.kernel.ledger import Ledger
from talemill_core.text.errors import Refusal
from talemill_saves import cache, codec
from talemill_saves.errors import Unusable
from talemill_saves.store import CampaignStore
from tests.saves.conftest import flip, play, texts
from tests.support import BOB, MOVES


def test_each_sees_the_others_move_before_it_rolls(store, saga):
    play(saga, "status")
    play(store.open("saga"), "chaos 4")
    assert len(play(saga, "ask: is it?")["dice"]) == 9


def test_undo_survives_a_restart(store, cached):
    for _ in range(42):
        play(store.open("saga"), "undo")
    assert play(cached, "status")["npcs"] == []
    play(store.open("saga"), "redo")
    assert play(cached, "status")["npcs"] == ["Hagar"]


def test_a_message_that_comes_twice_is_played_once(store, saga):
    first = play(saga, "roll d1000000", caller=BOB, source=b"event-id")
    play(saga, "note: between")
    again = play(store.open("saga"), "roll d1000000", caller=BOB, source=b"event-id")
    assert (again, again.text) == (first, first.text)
    assert len(texts(saga)) == 2


@pytest.mark.parametrize("put_back", [Path.replace, shutil.copyfile])
@pytest.mark.parametrize("notes", [["a"], ["a", "X"], ["X", "b", "c"], ["a", "X", "c"]])
def test_a_replaced_file_is_noticed(store, saga, put_back, notes):
    play(saga, "note: a", "note: b")
    other = store.open("other")
    play(other, *(f"note: {note}" for note in notes))
    put_back(other.path, saga.path)
    play(saga, "note: next")
    assert texts(saga) == texts(store.open("saga")) == [*notes, "next"]
    assert "replaced" in saga.take_notices()[0].text


def test_watching_does_not_cut_a_backup_that_is_being_copied_in(saga):
    play(saga, "note: a", "note: b", "note: c")
    backup = saga.path.read_bytes()
    with saga.path.open("wb", buffering=0) as file:
        for start in range(0, len(backup), 7):
            file.write(backup[start : start + 7])
            play(saga, "status")
    assert (saga.path.read_bytes(), texts(saga)) == (backup, ["a", "b", "c"])


def test_a_deleted_file_is_not_silently_started_afresh(saga):
    play(saga, "note: a")
    saga.path.unlink()
    with pytest.raises(Unusable, match="gone"):
        play(saga, "note: b")


def test_status_log_and_undo_do_not_decode_the_history(store, saga, monkeypatch):
    play(saga, *["ask: is this one of very many questions?"] * 3_000)
    decoded = []
    monkeypatch.setattr(
        codec, "parse", lambda body, parse=codec.parse: decoded.append(1) or parse(body)
    )
    play(store.open("saga"), "status", "log 20", "undo", "edit 7: reworded")
    assert 0 < len(decoded) < 800


@pytest.mark.parametrize("fault", ["stale", "ahead", "foreign", "corrupt", "empty", "other code"])
def test_a_bad_cache_changes_nothing(store, cached, fault, monkeypatch):
    path = store.folder / "cache" / "saga.cache"
    saved, log = path.read_bytes(), cached.path.read_bytes()
    padding = [f"note: {'-' * 9_000}"] * 9
    if fault == "stale":
        play(cached, *padding)
        path.write_bytes(saved)
    elif fault == "ahead":
        play(cached, "npc add Ghost", *padding)
        cached.path.write_bytes(log)
    elif fault == "foreign":
        play(store.open("other"), "npc add Ghost", *padding[:4])
        shutil.copyfile(path.with_name("other.cache"), path)
    elif fault == "corrupt":
        flip(path, saved.index(b"Hagar"))
    elif fault == "empty":
        path.write_bytes(b"")
    else:
        monkeypatch.setattr(cache, "_code_version", lambda: 1)
        with cached.path.open("rb") as file:
            assert cache.load(path, file, len(log)) is None
    status = play(store.open("saga"), "status")
    assert (status["npcs"], status["chaos"]) == (["Hagar"], 2)


class TwoPlayers(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.store = CampaignStore(Path(tempfile.mkdtemp()))
        self.players = [self.store.open("saga"), self.store.open("saga")]
        self.backup = self.players[0].path.read_bytes()

    @rule(who=st.integers(0, 1), lines=st.lists(st.sampled_from([*MOVES, *["undo", "redo"] * 6])))
    def move(self, who, lines):
        for line in lines:
            with suppress(Refusal):
                play(self.players[who], line)

    @rule()
    def write_enough_for_a_new_cache(self):
        play(self.players[0], *[f"note: {'竜' * 6_000}"] * 2)

    @rule(who=st.integers(0, 1))
    def restart(self, who):
        self.players[who] = self.store.open("saga")

    @rule()
    def swap_with_the_backup(self):
        path = self.players[0].path
        restored, self.backup = self.backup, path.read_bytes()
        path.with_suffix(".new").write_bytes(restored)
        path.with_suffix(".new").replace(path)

    @invariant()
    def each_equals_a_full_replay(self):
        for player in self.players:
            player.refresh()
            replayed = Ledger()
            for entry in player.archive.forward():
                replayed.add(entry)
            assert vars(player.ledger) == vars(replayed)
            assert list(player.archive.backward())[::-1] == list(player.archive.forward())

    def teardown(self):
        shutil.rmtree(self.store.folder)


TestTwoPlayers = TwoPlayers.TestCase
TestTwoPlayers.settings = settings(max_examples=25, stateful_step_count=25)
