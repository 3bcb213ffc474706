import msgpack
import pytest

from talemill_saves import frames, repair
from talemill_saves.errors import Damaged, Foreign, TooNew
from talemill_saves.progress import silent
from tests.saves.conftest import flip, frame_ends, play, texts


def test_every_flipped_bit_before_the_last_entry_is_noticed(store, saga):
    ends = frame_ends(saga, ["note: one", "ask: two?", "note: three"])
    whole = saga.path.read_bytes()
    for offset in range(ends[-2]):
        for bit in range(8):
            saga.path.write_bytes(whole)
            flip(saga.path, offset, bit)
            damaged = saga.path.read_bytes()
            with pytest.raises(Damaged):
                play(store.open("saga"), "note: more")
            assert saga.path.read_bytes() == damaged


def test_damage_is_noticed_behind_a_cache_and_while_open(store, cached):
    flip(cached.path, 500)
    for campaign in (cached, store.open("saga")):
        with pytest.raises(Damaged, match="campaign repair"):
            play(campaign, "status")


def test_repair_keeps_the_original_and_lists_what_was_lost(store, saga):
    lines = ["note: before", "npc add Hagar", "npc rename hagar: King", "note: after", "chaos 2"]
    ends = frame_ends(saga, [*lines, "undo", "edit 4: later"])
    flip(saga.path, ends[1] + 20)
    damaged = saga.path.read_bytes()
    checked = repair.check(saga, silent)
    assert saga.path.read_bytes() == damaged
    report = repair.repair(saga, silent)
    assert report.findings == checked.findings
    assert report.findings == [
        f"Bytes {ends[1]} to {ends[2] - 1} are unreadable, after entry #1.",
        "Entry #2 is lost.",
        "Entry #3 relied on a lost one, so it stays in the log without effect: Hagar is now King.",
    ]
    assert report.original.read_bytes() == damaged
    mended = store.open("saga")
    assert [texts(mended)[at] for at in (0, 1, 3)] == ["before", "Lost to damage.", "later"]
    assert (play(mended, "status")["npcs"], mended.ledger.game.chaos) == ([], 0)
    assert play(mended, "note: on we go")["id"] == 8
    assert repair.check(saga, silent).findings == []


def test_losing_any_one_entry_can_be_repaired(store, saga):
    lines = ["npc add Hagar", "exploit add Slew a wolf", "exploit giver 1: Hagar", "scene: one"]
    lines += ["rumor check dice: 1 / 1", "rumor accept", "undo", "redo", "undo", "edit 4: two"]
    lines += ["exploit retire 1", "undo", "rumor another", "rumor hook 1", "note: end"]
    ends = frame_ends(saga, lines)
    for lost, start in enumerate(ends[:-2], 1):
        campaign = store.open(f"lost{lost}")
        campaign.path.write_bytes(saga.path.read_bytes())
        flip(campaign.path, start + 16)
        report = repair.repair(campaign, silent)
        assert (report.entries, report.findings[1]) == (len(lines) - 1, f"Entry #{lost} is lost.")
        assert texts(campaign)[-1] == "end"
        assert play(campaign, "recap", "status", "undo")["id"] == len(lines) + 1


def test_a_wiped_start_of_the_file_can_be_repaired(store, cached):
    cached.path.write_bytes(bytes(4_096) + cached.path.read_bytes()[4_096:])
    assert "in the header" in repair.repair(cached, silent).findings[0]
    assert play(store.open("saga"), "status")["chaos"] == 2


def test_a_doubled_entry_is_damage(store, saga):
    ends = frame_ends(saga, ["note: one", "note: two"])
    saga.path.write_bytes((data := saga.path.read_bytes()) + data[ends[1] :])
    with pytest.raises(Damaged):
        store.open("saga").refresh()
    assert "second entry #2" in repair.repair(saga, silent).findings[0]
    assert texts(saga) == ["one", "two"]


def _from_the_future(*event):
    return frames.header() + frames.wrap(msgpack.packb([1, 0, [""] * 4, [event], None]))


@pytest.mark.parametrize(
    ("contents", "error"),
    [
        (b"Dear diary,\n" * 9, Foreign),
        (b"hi", Foreign),
        (msgpack.packb({"some": "other program's"}), Foreign),
        (frames.header(2) + b"anything", TooNew),
        (_from_the_future("teleport", 1), TooNew),
        (_from_the_future("note", "text", [], "a later field"), TooNew),
    ],
)
def test_a_foreign_or_newer_file_is_refused_and_untouched(saga, contents, error):
    saga.path.write_bytes(contents)
    with pytest.raises(error):
        play(saga, "note: hello")
    with pytest.raises(error):
        repair.repair(saga, silent)
    assert saga.path.read_bytes() == contents
    assert [path.name for path in saga.path.parent.glob("[!.]*")] == ["saga.msgpack"]
