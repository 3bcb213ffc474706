import re

from talemill_core.dice.throw import Handful, Throw
from talemill_core.features.group.recording import Posted
from talemill_core.features.rolls.events import Rolled
from talemill_core.features.table_rolls import Drawn
from talemill_core.kernel.event import Actor
from talemill_core.tables.drawing import Draw
from tests.exports.tale import MARKDOWN, export_events, fenced, in_order


def test_a_scene_in_the_notation(tale):
    tale.play("pc add Strold", "scene: The gate dice: 2 4 6 4 1", "npc add Hagar: smith, proud")
    tale.play("thread add Get in", "ask: Is it barred? dice: 2 4 6 3 1", "=> It is rotten.")
    tale.play("note: Smoke rises.", "thread close Get in", "undo")
    source = tale.export("lonelog")
    assert source.startswith('---\ntitle: "Ravenhall"\n')
    assert "\n### S1 *The gate*\n" in source
    assert "```\n\nSmoke rises. (\\#7)\n\n```" in source
    by_hand = "50/50, chaos 0 (entered by hand)"
    assert fenced(source) == [
        "[PC:Strold] (#1)",
        f"d: Scene check [2] [4] [6] · [4] [1] {by_hand} -> As expected (#2)",
        "[N:Hagar|smith|proud] (#3)",
        "[Thread:Get in|Open] (#4)",
        "? Is it barred? (50/50) (#5)",
        f"-> Yes, but... ([2] [4] [6] · [3] [1] {by_hand})",
        "=> It is rotten. (#6)",
        "(retcon: Thread closed: Get in) (#8, undone)",
        "(note: Undid #8: Thread closed: Get in) (#9)",
    ]


def test_rolls_and_tables():
    throw = Throw("2d6+1", "climbing", (8,), ((Handful((3, 4), "kk"),),))
    events = [Rolled(throw), Drawn(Draw("Weather", "d6", 4, "Sleet"))]
    assert fenced(export_events("lonelog", events, actor=Actor())) == [
        "d: climbing · 2d6+1 [3 4] -> 8 (#1)",
        'tbl: Weather d6=4 -> "Sleet" (#2)',
    ]


def test_posts_are_speech_and_actions():
    events = [Posted("Halt!"), Posted("waves.", is_action=True)]
    source = export_events("lonelog", events, story=True)
    assert fenced(source) == ['PC (alice): "Halt!"', "@(alice) waves."]


def test_scenes_fall_under_sessions_and_every_fence_is_tagged(tale, story, monkeypatch):
    for hour, setup in [(0, "Dawn"), (2, "Noon"), (170, "A week on")]:
        monkeypatch.setattr("time.time", lambda hour=hour: 1_700_000_000 + hour * 3_600)
        tale.play(f"scene: {setup}", "ask: is it raining?")
    source = tale.export("lonelog", story=story)
    headings = re.findall(r"^##+ (Session \d|S\d)", source, re.MULTILINE)
    assert headings == ["Session 1", "S1", "S2", "Session 2", "S3"]
    assert {one.info for one in MARKDOWN.parse(source) if one.type == "fence"} == {"lonelog"}


def test_places_clocks_and_tracks_are_tags(saltmere):
    assert in_order(
        "\n".join(fenced(saltmere.export("lonelog"))),
        *("[Track:Wren hp 12/12]", "[Track:supply 5]", "[L:Carrow|port|wary]"),
        *("[Clock:New moon 0/4]", "[L:Carrow|unknown]", "[Clock:New moon 1/4]"),
        *("[Track:Wren hp 8/12]", "[Clock:Dawn 2/2]"),
    )


def test_a_patron_is_tagged_with_their_thread(tale, story):
    tale.play("exploit add Slew a wolf", "rumor hook 1")
    patron, thread = fenced(tale.export("lonelog", story=story))[-2:]
    assert re.fullmatch(r"\[N:.+\|.+\]", patron)
    assert re.fullmatch(r"\[Thread:.+\|Open\]", thread)
