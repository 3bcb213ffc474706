import io
import re
import signal
import sys

from talemill_repl import progress
from talemill_repl.greeting import FIRST_LINES
from tests.saves.conftest import flip

CTRL_C, CTRL_D, ALT_ENTER, RIGHT = "\x03", "\x04", "\x1b\r", "\x1b[C"


def test_a_first_run_suggests_lines_that_work_and_a_later_one_resumes(open_prompt):
    screen = open_prompt()
    assert all(line in screen.text for line in FIRST_LINES)
    for number, line in enumerate(FIRST_LINES, 1):
        screen.play(line, f"#{number}")
    screen.type(CTRL_D)
    assert screen.exit_status() == 0
    later = open_prompt()
    later.see("Scene 1: Strold comes home")
    later.type("exploit a")
    later.see("exploit add Drove two wolves from the ford")


def test_tab_completes_with_descriptions(talemill, open_prompt):
    talemill.ok("npc add Prince Hagar: Proud", "thread add Find Eohric")
    screen = open_prompt()
    screen.type("thr")
    screen.see("List the threads")
    screen.type("ead cl\t eo\t")
    screen.prompted("game> thread close Find Eohric")
    screen.play("", "Thread closed")
    screen.type("ask very l\t")
    screen.prompted("game> ask very likely:")
    screen.type("is Ha\t")
    screen.prompted("game> ask very likely: is Hagar")


def test_the_toolbar_shows_the_game_and_then_the_question(talemill, open_prompt):
    talemill.ok("scene: a hall", "chaos 1", "thread add Find Eohric")
    screen = open_prompt()
    screen.see("scene 1 · chaos 1 · 1 thread: Find Eohric")
    screen.type("ask very likely: is")
    screen.see("8 dice, 86% Yes")
    screen.type(CTRL_C)
    screen.see("1 thread")
    screen.prompted()
    assert talemill.ok("log")["entries"][-1]["id"] == 3


def test_the_answer_stands_out_and_lines_break_between_words(open_prompt):
    screen = open_prompt(columns=60)
    screen.play("ask sure thing: so? dice: 2 2 2 2 2 3 5 1", "#1")
    row = next(at for at, text in enumerate(screen.screen.display) if text.startswith("Yes, and"))
    first = screen.screen.buffer[row][0]
    assert (first.bold, first.fg) == (True, "green")
    assert "(entered by hand)" in " ".join(screen.text.split())


def test_no_color_means_no_colour(open_prompt):
    screen = open_prompt(NO_COLOR="1")
    screen.play("ask: is it?", "#1")
    screen.play("odds", "█")
    screen.type("ru")
    screen.see("rumor")
    codes = {
        code for found in re.findall(r"\x1b\[([\d;]*)m", screen.raw) for code in found.split(";")
    }
    assert codes <= {"", "0", "1", "4", "7"}


def test_what_others_play_appears_above_the_prompt(talemill, open_prompt):
    screen = open_prompt()
    screen.type("note: half typed")
    talemill.ok("chaos 3")
    screen.see("#1 terminal: Chaos rises to 3.")
    screen.prompted("game> note: half typed")
    screen.play("", "#2")
    assert screen.text.count("half typed") == 1


def test_a_players_escape_sequences_never_reach_the_terminal(talemill, open_prompt):
    talemill.ok("thread add Bait", "npc add Bait", "export json out.json")
    exported = talemill.folder / "out.json"
    exported.write_text(exported.read_text().replace("Bait", "B\\u001b]0;owned\\u0007ait\\u009b2J"))
    talemill.ok("campaign import out.json as game --force")
    screen = open_prompt()
    screen.type("about b")
    screen.see("open thread")
    screen.play("ait", "New NPC: Bait")
    assert "owned" not in screen.raw
    assert "\x9b" not in screen.raw


def test_a_note_of_several_lines(talemill, open_prompt, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('From\\nthe editor\\n')")
    screen = open_prompt(EDITOR=f"{sys.executable} {editor}")
    screen.play(f"note: one{ALT_ENTER}two", "#1")
    screen.play("note", "#2")
    screen.play("\x1b[200~chaos 1\rnote: pasted\rroll d6\x1b[201~", "#4")
    screen.play("edit 1", "#5")
    texts = [entry["text"] for entry in talemill.ok("log")["entries"]]
    assert texts[:4] == [
        "one\ntwoFrom\nthe editor",
        "From\nthe editor",
        "Chaos rises to 1.",
        "pasted\nroll d6",
    ]


def test_a_draft_in_another_encoding_is_kept_and_not_garbled(talemill, open_prompt, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'wb').write(b'Se\\xf1or')")
    open_prompt(EDITOR=f"{sys.executable} {editor}").play("note", "not in UTF-8")
    assert (talemill.data / "draft.md").read_bytes() == b"Se\xf1or"
    assert talemill.ok("log")["entries"] == []


def test_long_output_goes_to_the_pager(talemill, open_prompt):
    talemill.ok(*(f"note: line {n}" for n in range(60)))
    screen = open_prompt(PAGER="sed -n 2s/^/paged:/p")
    screen.play("log 3", "The journal")
    screen.play("log all", "paged:#1 line 0")
    without = open_prompt(PAGER="no-such-pager")
    without.play("log all", "line 45")


def test_a_damaged_campaign_can_be_repaired_at_the_prompt(talemill, open_prompt):
    talemill.ok("note: one", "note: two")
    flip(talemill.data / "campaigns" / "game.msgpack", 35)
    screen = open_prompt()
    screen.see("damaged")
    screen.play("campaign repair", "Entry #1 is lost")
    screen.play("note: three", "#3")


def test_progress_shows_only_for_long_work(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "monotonic", iter([0, 0.1, 0.9]).__next__)
    report = progress.ProgressLine()
    for entry_id in range(1, 1_537):
        report(entry_id, "Replaying", entry_id / 2_048)
    report.clear()
    assert sys.stderr.getvalue() == f"\rReplaying {'█' * 15}{'░' * 5}  75%\x1b[K\r\x1b[K"


def test_an_interrupt_from_outside_drops_the_line_as_ctrl_c_does(open_prompt):
    screen = open_prompt()
    screen.type("roll d2")
    screen.see("game> roll d2")
    screen.child.kill(signal.SIGINT)
    screen.prompted()
    screen.play("roll d6", "1d6")
