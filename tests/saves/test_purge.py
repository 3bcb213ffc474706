import os

import pytest

from talemill_core.text.errors import Refusal
from talemill_saves import repair, transfer
from talemill_saves.errors import Unusable
from talemill_saves.progress import silent
from tests.saves.conftest import play, texts
from tests.support import ALICE, BOB

PADDING = [f"note: {'.' * 9_000}"] * 4  # enough for a cache
TRAVELS = ["scene: a day"] * 8
CHECK = "rumor check dice: 1 / 1"


def files_holding(store, words):
    paths = (path for path in store.folder.rglob("*") if path.is_file())
    return [path.name for path in paths if words.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ([], "note: Zqx [[2d6 Zqx]]", ["undo", "redo", "edit 1: Zqx two", "edit 1: Zqx three"]),
        ([], "ask: is it Zqx?", ["edit 1: Zqx, is it?", "undo", "redo"]),
        ([], "secret clock add Zqx 3: Zqx falls", ["secret tick zqx", "reveal 2"]),
        ([], "clock add Zqx 1: Zqx falls", ["tick zqx", "scene: a hall", "clock remove zqx"]),
        ([], "npc add Zqx: AC 12", ["roll d20 vs zqx ac", "again", "secret npc note zqx: a spy"]),
        (["pc add Wren"], "pc qualities wren: Zqx [+4]", ["roll d6+zqx", "secret roll d6+zqx"]),
        ([], "track Zqx 3", ["zqx -1", "roll d6+zqx", "track remove zqx"]),
        ([], "pick Zqx, Zqx too", []),
        ([], "macro add zqx: d6 Zqx", []),
        ([], "table add Zqx: Zqx one, [[d6]] Zqx", ["table zqx"] * 6 + ["secret table zqx"]),
        ([], "open: why Zqx?", []),
        ([], "scene: Zqx", ["scene end"]),
        (["scene: a hall"], "scene end: Zqx", []),
        ([], "roll d6 Zqx", []),
        ([], "secret ask: is it Zqx?", ["reveal 1"]),
        (["npc add Hagar"], "npc note hagar: Zqx", []),
        (["npc add Hagar"], "npc qualities hagar: Zqx", ["hook hagar"]),
        (["npc add Hagar"], "npc rename hagar: Zqx", ["npc rename zqx: Idraf"]),
        ([], "npc add Zqx: Zqx the sly", ["hook zqx", "npc pick", *["twist"] * 30]),
        ([], "iam Zqx", ["roll d6", "pc retire zqx", "undo"]),
        ([], "thread add Find Zqx", ["thread close zqx", "thread reopen zqx", *["twist"] * 30]),
        (["exploit add Slew a wolf"], "exploit npc 1: Zqx", ["rumor spread 1 12"] * 3),
        ([], "exploit add Slew Zqx", [CHECK, "rumor another", "rumor accept", "rumor hook 1"]),
        ([], "exploit add Slew Zqx", ["rumor spread 1", "exploit retire 1", "exploit return zqx"]),
        (["exploit add Slew a wolf"], "rumor retell 1: Slew Zqx", ["rumor spread 1", CHECK]),
        (["exploit add Slew a wolf"], "rumor check zqx, Zqx far: Zqx town", ["rumor check: zqx"]),
        (["go Fen", "go Carrow"], "exploit add Slew Zqx", [*TRAVELS, "rumor hook 1", "go Fen"]),
        (["go Fen", "exploit add Slew a wolf"], "go Zqx: Zqx port", [*TRAVELS, "go Fen", "go Ley"]),
    ],
)
def test_the_words_leave_every_file(store, saga, before, line, after):
    play(saga, *before, line, *after, *PADDING, caller=ALICE)
    assert sorted(files_holding(store, "Zqx")) == ["saga.cache", "saga.msgpack"]
    target, last_id = len(before) + 1, saga.ledger.last_id
    purged = play(saga, f"purge {target}", caller=ALICE)
    assert (purged["id"], "Backups" in purged.text) == (last_id + 1, True)
    assert files_holding(store, "Zqx") == []
    assert "Zqx" not in repr(vars(saga.ledger))
    assert line.startswith("secret") or f"[purged #{target}]" in texts(saga)[target - 1]
    assert repair.check(saga, silent).findings == []
    assert transfer.import_campaign(store, saga.path, "copy", force=False).entries == last_id + 1
    assert play(store.open("saga"), "status", "recap", "roll d6")["id"] == last_id + 2


def test_the_id_and_the_dice_stay_and_so_do_other_peoples_words(saga):
    play(saga, "ask: is it 4711? dice: 1 2 3 4 6", caller=BOB)
    play(saga, "note: is it 4711?", "purge 1")
    assert texts(saga) == [
        "[purged #1] → Yes, but…  [1] [2] [3] · [4] [6]  50/50, chaos 0 (entered by hand)",
        "is it 4711?",
        "Purged the words of #1.",
    ]
    with pytest.raises(Refusal, match="can't be undone"):
        play(saga, "undo")


def test_purging_an_edit_brings_back_the_wording_before_it(saga):
    play(saga, "scene: a hall", "edit 1: door code 4711", "purge 2")
    assert (saga.ledger.game.scene.setup, "a hall" in texts(saga)[0]) == ("a hall", True)


def test_an_entry_without_words_is_left_alone(saga):
    with pytest.raises(Refusal, match="none of a player's words"):
        play(saga, "chaos 2", "purge 1")


def test_others_at_the_table_play_on_without_alarm(store, saga):
    other = store.open("saga")
    play(other, "note: secret", "note: two")
    play(saga, "purge 1")
    assert (play(other, "note: next")["id"], other.take_notices()) == (4, [])
    assert texts(other)[0] == "[purged #1]"


def test_a_read_that_a_purge_overtakes_is_not_taken_for_damage(store, saga):
    play(saga, "note: a long secret", "note: two")
    archive = saga.archive
    play(store.open("saga"), "purge 1")
    with pytest.raises(Unusable, match="Try again"):
        list(archive.forward())


def test_a_purge_that_fails_leaves_the_campaign_whole(store, saga, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    play(saga, "note: secret")
    before = saga.path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(Unusable, match="No space"):
            play(saga, "purge 1")
    assert (saga.path.read_bytes(), files_holding(store, "purged")) == (before, [])
    assert play(saga, "purge 1")["id"] == 2


def test_the_prompts_history_loses_the_lines_that_held_the_words(store, saga):
    from prompt_toolkit.history import FileHistory

    history = FileHistory(store.folder / "history")
    typed = ["note: [[3d6]] Riders\n# at  dawn", "roll d6", "edit 1: ice", "note: nice"]
    for line in typed:
        history.store_string(line)
    play(saga, *typed, "purge 1")
    assert list(history.load_history_strings()) == ["note: nice", "roll d6"]
