"""The story form, and a few scenes of any form."""

import re

import pytest

from tests.exports.tale import Document, in_order


def test_some_scenes_give_away_nothing_of_the_others(saltmere, form, story):
    source = saltmere.export(form, story=story, scenes=(3, 5))
    text = Document(form, source).text
    assert in_order(text, "The causeway at dusk", "wet to the waist", "Her son back")
    for elsewhere in ("The tavern", "A boast is loose", "A stranger", "little man", "paid in gold"):
        assert elsewhere not in text


def test_the_links_of_some_scenes_lead_somewhere(saltmere):
    page = Document("html", saltmere.export("html", scenes=(3, 5)))
    assert set(page.values("href")) <= {f"#{one}" for one in page.values("id")}
    assert "3 scenes from the journal" in page.text


def test_the_story_has_none_of_the_games_numbers(saltmere, form):
    text = saltmere.read(form, story=True)
    assert in_order(text, "The mill at Carrow", "Dawn: the king comes to look", "another is owed")
    assert not re.search(r"\bhp\b|supply|[▰▱]|\d/\d|[Ee]xploit \d|2d6", text)


def test_the_story_keeps_an_open_questions_pictures(tale, form):
    tale.play("open: who overhears?", "=> A clerk.", "pc add Wren", "pc note Wren: HP 8/12")
    opened = next(tale.campaign.archive.forward()).event
    text = tale.read(form, story=True)
    assert in_order(text, "who overhears?", *opened.meaning, "A clerk.")
    assert "Of Wren" not in text


def test_the_story_says_how_a_scene_was_altered(tale, form):
    tale.play("scene: The gate dice: 2 5 5 2 3")
    alteration = next(tale.campaign.archive.forward()).event.alteration
    assert alteration
    assert f"But {alteration}." in tale.read(form, story=True)


def test_a_boast_is_not_called_the_truth(tale):
    tale.play("boast I spin gold", "rumor spread 1")
    assert "“I spin gold” (the boast)" in tale.read("markdown")


@pytest.mark.parametrize(
    ("lines", "after"),
    [(["note: First."], "prologue"), (["scene: A", "scene: B", "scene: C", "undo"], "scene-2")],
)
def test_latest_leads_to_the_latest_scene(tale, story, lines, after):
    tale.play(*lines)
    ids = Document("html", tale.export("html", story=story)).values("id")
    assert ids[ids.index("latest") + 1] == after
