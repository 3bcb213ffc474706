import json
import subprocess
import sys

import pexpect
import pytest

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.context import Venue
from talemill_repl.terminal_commands import HANDLERS
from tests.saves.conftest import flip
from tests.saves.make_fixture import FIXTURE


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["ask", "-2:", "is", "it?"], 0),
        (["ask likley: is it?"], 1),
        (["--colour"], 2),
        (["--seed", "x", "status"], 2),
        (["-c", "../escape", "status"], 1),
        (["--data-dir", "/dev/null/data", "status"], 1),
        (["--data-dir", "x" * 300, "campaign list"], 1),
    ],
)
def test_exit_statuses(talemill, arguments, status):
    done = talemill.run(*arguments)
    assert done.returncode == status
    assert b"Traceback" not in done.stderr


def test_flags_count_after_the_command_too(talemill):
    done = talemill.run("roll", "d6", "--json", "-c", "other")
    assert json.loads(done.stdout)["label"] is None
    assert talemill.ok("campaign list")["campaigns"] == ["other"]


def test_a_pipe_goes_on_after_a_refusal_with_one_object_a_line(talemill):
    piped = (
        b"\xef\xbb\xbfchaos 1\r\n\r\n  \nnonsense\nnote: " + b"x" * 50_000 + b"\nnote: \xff\nstatus"
    )
    done = talemill.run("--json", piped=piped)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply["ok"] for reply in replies] == [True, False, False, False, True]
    assert [reply.get("id") for reply in replies] == [1, None, None, None, None]
    assert "10,000" in replies[2]["text"]
    assert "UTF-8" in replies[3]["text"]
    assert done.returncode == 1


def test_piped_text_has_no_styling(talemill):
    assert talemill.run(piped="chaos 1").stdout == b"Chaos rises to 1.  #1\n"


def test_a_seed_repeats_a_run_and_nothing_else_does(talemill):
    def totals(*flags):
        return talemill.ok("roll 9#d1000", flags=flags)["totals"]

    assert totals("--seed", "7") == totals("--seed", "7") != totals() != totals()


def test_the_campaign_last_played_is_the_default(talemill):
    talemill.ok("campaign new Salt Marsh", "chaos 2", "campaign new Other", "campaign open salt")
    assert talemill.ok("status")["chaos"] == 2
    talemill.ok("campaign rename Fen")
    assert talemill.ok("status", flags=["-c", "FEN"])["chaos"] == 2
    assert talemill.ok("campaign list")["campaigns"] == ["Fen", "Other"]


@pytest.mark.parametrize("name", ["../x", "/tmp/x", "a/b", "a\\b", "..", ".x", "NUL", "é" * 101])
def test_a_name_cannot_leave_the_data_folder(talemill, name):
    talemill.ok("status")
    before = set(talemill.folder.rglob("*"))
    for verb in ("new", "rename", "import x.json as"):
        assert "name" in talemill.refusal(f"campaign {verb} {name}")
    assert set(talemill.folder.rglob("*")) == before


def test_nothing_is_overwritten_unasked(talemill):
    talemill.ok("campaign new old", "chaos 4", "campaign new new", "chaos 0")
    talemill.ok("campaign backup old.msgpack")
    kept = talemill.folder / "kept"
    kept.write_text("precious")
    for line in ("campaign backup kept", "export json kept", "export html kept"):
        assert "--force" in talemill.refusal(line)
    for line in ("campaign import old.msgpack", "campaign rename OLD"):
        assert "--force" in talemill.refusal(line)
    assert "exists" in talemill.refusal("campaign new Old")
    assert "own files" in talemill.refusal("export json data/campaigns/old.msgpack --force")
    assert kept.read_text() == "precious"
    assert talemill.ok("campaign import old.msgpack —force", "status")["chaos"] == 0
    (replaced,) = talemill.data.glob("campaigns/old.replaced-*")
    assert talemill.ok(f'campaign import "{replaced}" as back', "status")["chaos"] == 4


def test_a_mistyped_campaign_is_neither_backed_up_nor_taken_for_the_real_one(talemill):
    talemill.ok("campaign new Salt Road", "campaign new Other", "chaos 2")
    assert talemill.run("-c", "salt", "campaign backup out").returncode == 1
    talemill.ok("campaign backup out", flags=["-c", "salt road"])
    assert talemill.ok("status")["chaos"] == 2
    assert "not “Salt Road”" in talemill.ok("status", flags=["-c", "salt"])["text"]


@pytest.mark.parametrize("words", ["story html a.html", "html a.html story", "story a.html"])
def test_an_exports_words_may_come_in_any_order(talemill, words):
    talemill.ok("roll 777d1", f"export {words}")
    assert "777" not in (talemill.folder / "a.html").read_text().partition("<body")[2]


@pytest.mark.parametrize(
    ("words", "name", "has_secrets"),
    [
        ("dark secrets", "dark secrets", False),
        ("a long story", "a long story", False),
        ("secrets dark", "dark", True),
        ("dark.md secrets", "dark.md", True),
    ],
)
def test_a_files_name_never_asks_for_the_secrets(talemill, words, name, has_secrets):
    talemill.ok(f'campaign import "{FIXTURE}"', f"export markdown {words}")
    assert ("Dykhor lying" in (talemill.folder / name).read_text("utf-8")) == has_secrets


def test_check_and_repair_run_on_a_campaign_that_will_not_open(talemill):
    talemill.ok("note: one", "note: two")
    flip(talemill.data / "campaigns" / "game.msgpack", 35)
    assert talemill.run("status").returncode == 1
    assert "Bytes 16 to" in talemill.refusal("campaign check")
    assert talemill.ok("campaign repair", "campaign check", "note: three")["id"] == 3


def test_the_player_is_told_of_a_bad_tail(talemill):
    talemill.ok("note: one")
    with (talemill.data / "campaigns" / "game.msgpack").open("ab") as file:
        file.write(bytes(9))
    assert "9 unreadable bytes" in talemill.ok("status")["text"]
    assert "game.tail-" in talemill.ok("note: two")["text"]


def test_a_drawn_result_outlives_its_table(talemill):
    (talemill.folder / "weather.txt").write_text("1-6 Rain for [[2d1]] days\n")
    assert talemill.ok("table import weather.txt", "table weather")["result"] == "Rain for 2 days"
    assert "Rain for 2" in talemill.ok("table remove weather", "log")["text"]


def test_every_errand_is_carried_out_and_its_examples_play(talemill):
    errands = [one for one in GRAMMAR.offered_in(Venue.TERMINAL) if one.run is None]
    assert errands == list(HANDLERS)
    (talemill.folder / "weather.txt").write_text("Rain\nFog\n")
    examples = [example for command in errands for example in command.examples]
    examples.remove("tutorial")  # it needs a prompt, and has tests of its own
    replies = talemill.json(*examples, "note: after quit")
    assert [reply["ok"] for reply in replies] == [True] * len(examples)


def test_a_one_shot_command_loads_no_heavy_library(talemill):
    script = (
        "import sys; from talemill_repl.main import main; main(['roll d6']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], env=talemill.environment)
    assert not {b"prompt_toolkit", b"jinja2", b"irc", b"chardet", b"filelock"} & set(loaded.split())


def test_a_command_on_a_screen_is_in_colour_without_prompt_toolkit(talemill):
    script = (
        "import sys; from talemill_repl.main import main; main(['roll d6']); print(*sys.modules)"
    )
    environment = talemill.environment | {"TERM": "xterm"}
    shown = pexpect.spawn(sys.executable, ["-c", script], env=environment).read()
    assert b"\x1b[1m" in shown
    assert b"prompt_toolkit" not in shown


def test_loading_the_program_compiles_none_of_its_patterns():
    script = """import gc, talemill_repl.program, talemill_repl.prompt
from talemill_core.text.patterns import Regex
print(*("compiled" in vars(one) for one in gc.get_objects() if isinstance(one, Regex)))"""
    assert set(subprocess.check_output([sys.executable, "-c", script]).split()) == {b"False"}
