import re
import textwrap
from random import Random

import pytest

from talemill_core.kernel.ledger import UNDO_DEPTH
from talemill_core.text.strings import fold, tidy
from tests.support import SETTING, Campaign


def ids(result):
    return [entry["id"] for entry in result["entries"]]


def test_an_undone_entry_stays_in_the_log_and_redo_restores_its_dice():
    game = Campaign("ask: is it so?")
    (before,) = game("log")["entries"]
    game("undo")
    assert game("log")["entries"][0] == before | {"undone": True}
    assert "(undone)" in game("log").text
    game("redo")
    assert game("log")["entries"][0] == before
    game("undo")
    game("note: something else")
    assert "nothing to redo" in game.refusal("redo")


def test_undo_reaches_the_first_entry_and_redo_comes_back():
    game = Campaign(*(f"npc add Guard {n}" for n in range(UNDO_DEPTH + 2)))
    for _ in range(UNDO_DEPTH + 2):
        game("undo")
    assert game("status")["npcs"] == []
    assert "nothing left" in game.refusal("undo")
    game("redo")
    game("redo")
    assert game("status")["npcs"] == ["Guard 0", "Guard 1"]


def test_edit_rewords_and_never_rerolls():
    game = Campaign("scene: a hal", "ask: is it lokced? dice: 1 2 3 4 6", "npc add Wren")
    game("npc note wren: sli")
    for line in ("edit 1: a hall", "edit #2 is it locked?", "edit 4: sly"):
        game(line)
    assert "is it locked? → Yes, but…  [1] [2] [3] · [4] [6]" in game("log").text
    assert "a hall" in game("status").text
    assert "sly" in game("npcs").text
    game("undo")
    assert "Of Wren: sli" in game("log all").text
    assert "sli" in game("npcs").text


@pytest.mark.parametrize(
    ("line", "field"),
    [
        ("ask no way: is it: so?", "question"),
        ("ask no way: is it? dice: 1 1 1 1 1 1 1 2", "odds"),
        ("roll 3d1+2 for 2 people", "totals"),
        ("roll 3d1+2 for 2 people", "label"),
        ("table omens", "table"),
        ("ask unlikely: is he dead (likely)? (unlikely)", "question"),
        ("ask unlikely: is he dead (likely)? (unlikely)", "odds"),
        ("roll 9d1[fire]>=7", "totals"),
        ("roll (9d1[a]>=7)+1", "totals"),
        ("roll 9d1>=7", "totals"),
    ],
)
def test_again_repeats_the_last_roll(line, field):
    game = Campaign()
    first = game(line)
    game("note: between")
    repeated = game("again")
    assert repeated[field] == first[field]
    assert "by hand" not in repeated.text


def test_again_asks_the_question_as_it_now_reads():
    game = Campaign("ask likely: is he asleep?", "edit 1: is he awake?")
    assert (game("again")["question"], game("again")["odds"]) == ("is he awake?", 1)


def test_again_checks_with_the_same_factors_in_the_same_place():
    game = Campaign("exploit add Slew a wolf", "rumor check +3 a 2, b: 4 Oaks: the inn", "again")
    first, second = (entry.event for entry in game.entries[1:])
    assert (second.reasons, second.place, len(second.gm_dice)) == (first.reasons, first.place, 4)


def test_looking_is_not_recorded():
    game = Campaign(*SETTING)
    looks = ["status", "recap", "log", "pcs", "npcs", "threads", "charter", "rules", "odds"]
    for line in (*looks, "chaos", "tables", "rumor odds", "rumor history 1", "find x", "about 1"):
        assert "id" not in game(line)
    assert game.ledger.last_id == len(SETTING)


def test_log_shows_as_much_as_is_asked():
    game = Campaign(*(f"note: {n}" for n in range(30)))
    assert ids(game("log")) == list(range(21, 31))
    assert ids(game("log 2")) == [29, 30]
    assert ids(game("log from 28")) == [28, 29, 30]
    assert ids(game("log all")) == ids(game("log 99")) == list(range(1, 31))


def test_a_note_keeps_its_lines_and_rolls_its_dice():
    game = Campaign("note: [[3d1]] riders\n\nfrom the [[North]]")
    assert game("log")["entries"][0]["text"].startswith("3 riders\n\nfrom the [[North]]\n3 · 3d1")


@pytest.mark.parametrize("line", ["scene 0", "log scene 0", "log scene 2", "log scenes 0-1"])
def test_a_scene_that_there_never_was_is_refused(line):
    assert "no such scene: `scenes` lists 1 to 1" in Campaign("scene: a hall").refusal(line)


def test_find_ignores_case_and_accents():
    game = Campaign("note: Señor Éowyn of Tromsø", "note: nothing", "note: STRASSE", "note: old")
    game("edit 4: new")
    assert ids(game("find senor eowyn of tromso")) == [1]
    assert ids(game("find straße")) == [3]
    assert (ids(game("find old")), ids(game("find new"))) == ([], [4])


def test_find_matches_what_is_shown_whatever_its_spacing():
    game = Campaign("note: the old\nmill", "ask: is it so? dice: 2 4 6 1 3", "note: mill, old")
    assert ids(game("find old mill")) == [1]
    assert ids(game("find yes, but... [2] [4] [6] · [1] [3] 50/50")) == [2]


def test_find_agrees_with_reading_the_whole_log():
    moves = ["ask likely: is Пётр at Tromsø?", "roll 2x 4d6!kh3 stealth", "roll 5d6>=5", "roll 4dF"]
    game = Campaign("rules twists often", *moves * 12, "ask: is it so? dice: 2 4 6 1 1", seed=3)
    pages = {one["id"]: fold(tidy(one["text"])) for one in game("log from 2")["entries"]}
    chance, texts = Random(1), list(pages.values())
    words = {word for text in texts for word in re.findall(r"\w+", text)}
    starts = ((text, chance.randrange(len(text))) for text in chance.choices(texts, k=150))
    pieces = {text[at : at + chance.randint(1, 12)].strip(" :") for text, at in starts}
    for wanted in sorted((words | pieces) - {""}):
        holding = [key for key, text in pages.items() if wanted in text]
        assert ids(game(f'find "{wanted}"')) == holding, wanted


def test_about_gathers_former_names_and_nothing_undone():
    game = Campaign("npc add Prince Hagar", "npc add Prince Eohric", "note: Hagar’s horse")
    for line in ("npc rename hagar: Wolfking", "note: The prince naps", "note: Hagarsson waits"):
        game(line)
    game("ask: is Wolfking here?")
    game("note: Wolfking sings")
    game("undo")
    assert ids(game("about wolfking")) == ids(game("about hagar")) == [1, 3, 4, 7]
    assert "once Prince Hagar" in game("about hagar").text


def test_about_a_thread_or_an_exploit():
    game = Campaign(*SETTING, "thread rename eohric: Save the prince")
    assert ids(game("about eohric")) == ids(game("about thread prince")) == [8, 15]
    assert ids(game("about 1")) == ids(game("about wolves")) == [11, 13]


def test_recap_fits_a_screen_and_puts_neglected_threads_first():
    game = Campaign("thread add Find Eohric", "thread add Mend the bridge")
    for number in range(1, 41):
        for line in (f"scene: day {number}", "note: Eohric is near", f"scene end: dusk {number}"):
            game(line)
    lines = game("recap").lines
    assert sum(len(textwrap.wrap(told, 60)) for told in lines) < 20
    assert "day 1" in lines[1]
    assert any("day 40" in told and "dusk 40" in told for told in lines)
    assert lines[-2:] == [
        "• Mend the bridge  last touched: before the first scene",
        "• Find Eohric  last touched: scene 40",
    ]
