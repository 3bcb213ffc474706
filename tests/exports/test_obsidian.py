import json
import re
import stat

import pytest

from talemill_saves.store import CampaignStore
from tests.exports.tale import ALICE, SALTMERE, Document, Tale
from tests.terminal.conftest import Program

ACTIVE = ["<b>x</b>", "<% tp.x %>", "![[Maud]]", "![a](b)", "`= this.a`", "`$= dv.x`", "a:: b"]


class Vault:
    """Exported by the real program, from a campaign that anyone can play in."""

    def __init__(self, folder):
        self.program, self.folder = Program(folder), folder / "my vault"
        self.play = Tale(self.program.data).play

    def export(self, options=""):
        return self.program.ok(f"export obsidian {options} my vault", flags=["-c", "Ravenhall"])

    @property
    def notes(self):
        return {path.stem: path.read_text("utf-8") for path in self.folder.rglob("*.md")}

    @property
    def links(self):
        return set(re.findall(r"\[\[([^\]]*)\]\]", "".join(self.notes.values())))


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path)


def properties(note):
    pairs = (one.split(": ", 1) for one in note.split("---\n")[1].splitlines())
    return {key: json.loads(value) for key, value in pairs}


def test_each_thing_has_a_note_and_every_link_resolves(vault, story):
    vault.play(*SALTMERE)
    vault.export("story" * story)
    notes = vault.notes
    assert vault.links == set(notes)
    kinds = [properties(note)["type"] for note in notes.values()]
    assert set(kinds) == {"index", "scene", "character", "place", "thread", "exploit"}
    assert kinds.count("scene") == 13
    assert "[[Scene 9 A room full of straw]]" in notes["The little man"]
    assert "Roads to: [[Carrow]]; [[Highgate]]" in notes["Saltmere"]
    assert "## As it has been told" in notes["Wren drove off a wolf on the causeway"]


def test_odd_names_get_files_of_their_own(vault):
    names = ["../../up", "a/b", "a?b", "CON", "🐺", "Carrow", "Ravenhall index", "हिन्दी", "界" * 70]
    vault.play(*(f"npc add {name}" for name in names), "place add carrow", "scene: [x]|#^")
    vault.export()
    assert vault.links == set(vault.notes)
    assert len({name.casefold() for name in vault.notes}) == len(names) + 4
    assert "हिन्दी" in vault.notes


def test_again_updates_ours_and_leaves_the_players(vault):
    vault.play("npc add Maud", "npc add Osric", "npc add Hagar", "npc add Hob", "scene: Dawn")
    vault.export()
    cast = vault.folder / "Characters"
    for name in ("Maud", "Wren", "Hob"):
        (cast / f"{name}.md").write_text("Mine")
    untouched = (cast / "Hagar.md").stat().st_ino
    vault.play("pc add Wren", "npc rename Osric: Oswin", "npc rename Hob: Rob", "note: Maud waits.")
    assert vault.export()["left_alone"] == [
        f"Characters/{one}.md" for one in ("Maud", "Wren", "Hob")
    ]
    notes = vault.notes
    assert notes["Maud"] == notes["Wren"] == notes["Hob"] == "Mine"
    assert "Maud waits." in notes["Scene 1 Dawn"]
    assert "Osric" not in notes
    assert properties(notes["Oswin"])["aliases"] == ["Osric"]
    assert (cast / "Hagar.md").stat().st_ino == untouched


def test_without_its_list_no_note_that_differs_is_replaced(vault):
    vault.play("scene: Dawn")
    vault.export()
    (vault.folder / ".talemill.json").write_text("<<<<<<< HEAD")
    vault.play("note: More.")
    assert vault.export()["left_alone"] == ["Scenes/Scene 1 Dawn.md"]


def test_some_scenes_are_added_to_those_that_are_there(vault):
    vault.play(*(line for day in "ABCD" for line in (f"scene: {day}", f"npc add Guard {day}")))
    vault.export("scene 1")
    vault.export("scenes 3-4")
    scenes = ["Scene 1 A", "Scene 3 C", "Scene 4 D"]
    assert re.findall(r"\[\[(Scene.*)\]\]", vault.notes["Ravenhall index"]) == scenes
    assert vault.links == set(vault.notes)


def test_a_purge_and_a_secret_are_followed(vault):
    vault.play("scene: Dawn", "npc add Rudeword", "secret note: The butler did it.")
    vault.export("secrets")
    assert "butler" in vault.notes["Scene 1 Dawn"]
    assert stat.S_IMODE((vault.folder / "Scenes" / "Scene 1 Dawn.md").stat().st_mode) == 0o600
    vault.play("purge 2")
    vault.export()
    everything = f"{vault.notes} {(vault.folder / '.talemill.json').read_text()}"
    assert not re.search("butler|Rudeword", everything)


@pytest.mark.parametrize("command", ["note:", "=>", "scene end:", "ask:"])
def test_only_the_terminals_markup_is_alive(vault, command, story):
    typed = "a *cold* **night** with [[Maud|her]] #debt"
    vault.play("scene: Mine", f"{command} {typed}", "scene: Theirs")
    vault.play(f"{command} {typed}", by=ALICE)
    vault.export("story" * story)
    assert typed in vault.notes["Scene 1 Mine"]
    theirs = vault.notes["Scene 2 Theirs"]
    assert typed in Document("markdown", theirs).text
    assert not re.search(r"\[\[Maud| #debt", theirs)


def test_chats_words_stay_text_when_the_terminal_quotes_them(vault):
    vault.play("scene: Dawn", "note: plain")
    vault.play("edit 2: [[Trap]] #trap", "exploit add Slew [[Trap]] #trap", by=ALICE)
    vault.play("rumor spread 1", "exploit retire 1")
    vault.export()
    assert not re.search(r"\[\[Trap| #trap", "".join(vault.notes.values()).replace('"', "\n"))


@pytest.mark.parametrize("by", [None, ALICE], ids=["terminal", "chat"])
def test_nothing_is_embedded_or_run(vault, by):
    for text in ACTIVE:
        lines = [f"scene: {text}", f"note: {text}\n```dataviewjs\n~~~js", f"roll d6 for {text}"]
        vault.play(*lines, f"exploit add Saw {text}", f"thread add Find {text}", by=by)
    vault.export()
    for note in vault.notes.values():
        assert not re.search(r"<|!\[|`\$?=|```|~~~", note)
    page = Document("markdown", "".join(vault.notes.values()))
    assert all(text in page.text for text in ACTIVE)


def test_an_empty_namesake_removes_nothing(vault):
    vault.play("scene: Dawn")
    vault.export()
    store = CampaignStore(vault.program.data)
    store.rename("Ravenhall", "Old", force=False)
    store.open("Ravenhall")
    vault.export()
    assert "Scene 1 Dawn" in vault.notes
