"""What an export holds and leaves out, whatever its format."""

import re
import subprocess
import sys

import pytest

from talemill_core.features.group.recording import Posted
from talemill_core.features.journal.notes import Noted
from talemill_core.kernel.event import Actor, Event, EventKind
from talemill_core.kernel.journal_events import Lost
from talemill_core.text.reply import Role, line
from talemill_saves import exports
from tests.exports.tale import ALICE, BOB, Document, export_events, in_order
from tests.support import Campaign, chat_caller

EVENING = (
    "pc add Strold",
    "thread add Find the arsonist",
    "scene: The gate dice: 2 4 6 4 1",
    "note: Smoke rises.\n\nThere are [[2d6]] guards.",
    "ask: Is it barred? dice: 2 4 6 4 1",
    "open: Who keeps it?",
    "=> An old friend.",
    "open: What is the weather?",
    "twist",
    "roll 3d6 climbing",
    "chaos 1",
    "rules die d12",
    "scene end +1: Strold gets in",
    "scene: The forge dice: 1 3 5 1 3 5 6",
    "exploit add Drove two wolves from the ford",
    "rumor spread 1",
    "rumor hook 1",
)


def test_an_empty_campaign_is_its_title(tale, form, story):
    document = Document(form, tale.export(form, story=story))
    assert document.within("h1") == "Ravenhall"


def test_in_full_every_entry_has_its_id_once_and_in_order(tale, form):
    tale.play(*EVENING, "scene: The road")
    ids = re.findall(r"#(\d+)", tale.read(form))
    assert ids == [str(number) for number in range(1, len(EVENING) + 2)]


def test_the_terminal_goes_unnamed_and_players_do_not(tale, form):
    tale.play("pc add Strold", "roll d6")
    tale.play("iam Strold", "roll d8", by=ALICE)
    text = tale.read(form)
    assert "Strold (alice)" in text
    assert "terminal" not in text


def test_only_rolls_entered_by_hand_are_marked(tale, form):
    tale.play("scene: A dice: 2 4 6 4 1", "ask: B? dice: 2 4 6 4 1", "exploit add Won")
    tale.play("rumor check dice: 3 / 4", "ask: C?", "scene: D", "rumor check")
    assert tale.read(form).count("entered by hand") == 3


def test_an_undone_entry_is_struck_out_with_who_undid_it(tale, form):
    tale.play("note: A wrong turn.\nAnd its sequel.", by=ALICE)
    tale.play("undo 1", by=BOB)
    document = Document(form, tale.export(form))
    assert "undone by bob" in document.text
    if form == "lonelog":
        assert "(retcon: And its sequel.)" in document.text
    else:
        assert "And its sequel." in document.within("s", "del")
    assert "wrong turn" not in tale.read(form, story=True)


def test_an_undone_scene_is_no_chapter(tale, form, story):
    tale.play("scene: The gate", "scene: The moon", "undo", "scene: The forge")
    headings = Document(form, tale.export(form, story=story)).within("h2", "h3")
    assert in_order(headings, "1", "The gate", "2", "The forge")
    assert "moon" not in headings


def test_a_scene_ends_before_the_heading_of_the_one_that_ended_it(tale, form):
    tale.play("scene: The gate", "scene: The forge")
    assert in_order(tale.read(form), "Scene 1 ends", "The forge")


def test_a_setup_too_long_for_a_heading_is_kept_whole(tale, form, story):
    setup = "A long road " * 30 + "home"
    tale.play(f"scene: {setup}")
    assert tale.read(form, story=story).count(setup) == 1


def test_edits_are_applied(tale, form, story):
    tale.play("scene: The gaet", "note: Smoek.", "edit 1: The gate", "edit 2: Smoke.")
    text = tale.read(form, story=story)
    assert in_order(text, "The gate", "Smoke.")
    assert not re.search("gaet|Smoek", text)


@pytest.mark.parametrize("sequel", [(), ("undo",), ("undo", "redo")])
def test_a_secret_shows_only_if_asked_for(tale, form, story, sequel):
    tale.play("secret ask: Is the priest lying?", *sequel, by=ALICE)
    assert "priest" not in tale.export(form, story=story)
    told = not story or sequel != ("undo",)
    assert ("priest" in tale.export(form, story=story, secrets=True)) == told


def test_the_story_tells_a_revealed_secret_once(tale, form):
    tale.play("secret ask: Is the priest lying?", "reveal 1", by=ALICE)
    assert tale.read(form, story=True).count("Is the priest lying?") == 1


def test_the_story_keeps_the_prose_and_drops_the_dice(tale, form):
    tale.play(*EVENING)
    text = tale.read(form, story=True)
    kept = ("The gate", "Smoke rises.", "guards.", "Is it barred?", "Yes", "Who keeps it?")
    kept += ("An old friend.", "Strold gets in", "The forge")
    assert in_order(text, *kept, "two wolves", "mouth to mouth", "has heard")
    dropped = r"#\d|\dd6|d12|50/50|by hand|climbing|Twist|weather|Chaos rises|Exploit 1|as planned"
    assert not re.search(dropped, text)


def test_posts_have_their_speakers(form, story):
    strold = Actor(ALICE.id, "alice", ALICE.place, "Strold")
    events = [Posted("Stand back."), Posted("draws his knife.", is_action=True)]
    text = Document(form, export_events(form, events, actor=strold, story=story)).text
    assert in_order(text, "Strold", "Stand back.")
    assert re.search(r"Strold( \(alice\)|\))? draws his knife\.", text)


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_lineage_runs_from_the_truth_to_now(tale, form, story):
    tale.play("exploit add Slew a wolf", "exploit add Found a ring", "scene: The inn")
    tale.play("rumor retell 1: Slew a pack", "rumor retell 2: Found a crown")
    tale.play("rumor retell 1: Slew the moon", "undo", "rumor retell 1: Slew a werewolf")
    tale.play("rumor check: Dunmarrow dice: 1 7 / 1", "rumor retell 1: Fled a wolf")
    tale.play("exploit retire 2")
    lineages = tale.read(form, story=story).rpartition("Rumors")[2]
    wolf = ("Slew a wolf", "a pack", "a werewolf", "Fled a wolf", "Slew a werewolf")
    assert in_order(lineages, *wolf, "out of memory", "Found a ring", "Found a crown")
    assert "Dunmarrow · scene 1 · only there" in lineages
    assert "moon" not in lineages


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_cast_and_threads_have_their_histories(tale, form):
    tale.play("scene: A", "npc add Hagar: smith", "thread add Revenge", "scene: B")
    tale.play("npc rename Hagar: Idraf", "npc retire Idraf", "thread close Revenge")
    back = tale.read(form).rpartition("Cast")[2]
    assert in_order(back, "Idraf", "smith", "formerly Hagar · entered in scene 1 · has left")
    assert in_order(back, "Closed", "Revenge", "opened in scene 1 · closed in scene 2")


class Omen(Event, frozen=True, tag="omen"):
    kind = EventKind.MOVE

    def tell(self):
        return [line("An omen: ", Role.ANSWER("crows")), line("Fate shows ", Role.DIE("17"))]


def test_an_unknown_event_is_told_in_its_own_words(form, story):
    text = Document(form, export_events(form, [Omen()], story=story)).text
    assert "An omen: crows" in text
    assert ("Fate shows 17" in text) != story


def test_a_lost_entry_is_owned_up_to_in_full(form, story):
    source = export_events(form, [Lost(readable=False), Noted("Onward.")], story=story)
    assert ("Lost to damage." in source) != story


def test_the_program_exports_and_loads_jinja_only_for_html(tmp_path, form):
    path = tmp_path / "tale"
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "talemill_repl", "--data-dir", tmp_path / "d"],
        input=f"note: Smoke rises.\nroll d6 climbing\nexport {form} story {path}\n",
        capture_output=True,
        text=True,
        check=True,
    )
    written = path.read_text(encoding="utf-8")
    assert "Smoke rises." in written
    assert "climbing" not in written
    assert ("jinja2" in run.stderr) == (form == "html")


def test_the_story_passes_nobodys_post_off_as_anothers():
    game = Campaign("record on")
    game("iam Strold", chat_caller("bob"))
    game.post("I stand firm.", chat_caller("bob"))
    game.post("I flee.", chat_caller("~strold"))
    game.post("Hello.", chat_caller("carol"))
    game.post("I cheat.", chat_caller("carol", network="work"))
    book = exports.Book("saga", game.game, game.entries, story=True, secrets=False)
    text = "".join(exports.write("markdown", book)).replace("\\", "")
    assert [line for line in text.splitlines() if line.startswith("**")] == [
        "**Strold:** I stand firm.",
        "**strold (home/~strold):** I flee.",
        "**carol:** Hello.",
        "**carol (work/carol):** I cheat.",
    ]
