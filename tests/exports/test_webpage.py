import re

import pytest

from talemill_saves.exports.chart import MOST_POINTS, chart
from talemill_saves.exports.journal_index import Heading
from tests.exports.tale import Document


@pytest.mark.parametrize("scenes", [0, 1, 60])
def test_the_page_stands_alone_and_its_links_lead_somewhere(tale, story, scenes):
    tale.play("pc add Strold", "thread add Revenge", "exploit add Slew a wolf", "rumor spread 1")
    tale.play(*(f"scene: Day {day}" for day in range(scenes)))
    source = tale.export("html", story=story)
    page = Document("html", source)
    assert not re.search(r"<script|<link|src=|url\(|@import|https?:", source)
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert set(page.values("href")) <= {f"#{one}" for one in ids}
    assert {f"#scene-{day + 1}" for day in range(scenes)} <= set(page.values("href"))
    assert ("chaos" in ids) == bool(scenes)


def test_the_chart_shows_chaos_as_each_scene_began(tale):
    tale.play("scene: A", "scene end +1", "scene: B", "scene end +1", "scene: Z", "undo")
    tale.play("chaos 4", "scene: C")
    tips = re.findall(r"<title>(Scene.*?)</title>", tale.export("html"))
    assert tips == ["Scene 1: chaos 0", "Scene 2: chaos 1", "Scene 3: chaos 4"]


@pytest.mark.parametrize("scenes", [1, 2, 9, 48, 49, 97, 5_000])
def test_the_chart_stays_small(scenes):
    drawn = chart((Heading(at + 1, "", at % 5) for at in range(scenes)), scenes, 2)
    places = [point.x for point in drawn.points] + [drawn.now[0]]
    assert len(drawn.points) <= MOST_POINTS
    assert places == sorted(set(places))
    assert 1 <= sum(bool(point.label) for point in drawn.points) <= 8
    assert re.search(rf"\b{scenes}:", drawn.points[-1].tip)


def test_a_run_of_scenes_is_its_mean_and_range():
    drawn = chart((Heading(at + 1, "", 1 + 2 * (at % 2)) for at in range(96)), 96, 0)
    point = drawn.points[0]
    assert (point.bottom, point.y, point.top) == tuple(drawn.levels[at] for at in (1, 2, 3))
    assert point.tip == "Scenes 1–2: chaos 2"
