import re

from talemill_core.dice.throw import Handful, Throw
from talemill_core.features.group.recording import Posted
from talemill_core.features.rolls.events import Rolled
from talemill_core.features.table_rolls import Drawn
from talemill_core.kernel.event import Actor
from talemill_core.tables.drawing import Draw
from tests.exports.tale import export_events, fenced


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


def test_a_patron_is_tagged_with_their_thread(tale, story):
    tale.play("exploit add Slew a wolf", "rumor hook 1")
    patron, thread = fenced(tale.export("lonelog", story=story))[-2:]
    assert re.fullmatch(r"\[N:.+\|.+\]", patron)
    assert re.fullmatch(r"\[Thread:.+\|Open\]", thread)
