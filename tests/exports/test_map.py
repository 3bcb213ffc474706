from itertools import combinations
from math import dist
from statistics import mean

import pytest

from talemill_core.kernel.appendix import Atlas, MapPlace
from talemill_saves.exports.map_layout import CELL_HEIGHT, CELL_WIDTH, lay_out
from tests.exports.tale import Document


def atlas(count, roads):
    return Atlas("Map", [MapPlace(key, "", "", False) for key in range(count)], roads, ())


@pytest.mark.parametrize("count", [2, 3, 30, 200])
@pytest.mark.parametrize("shape", ["no roads", "a line", "a star"])
def test_no_two_names_overlap(count, shape):
    ends = range(1, count) if shape != "no roads" else ()
    spots = lay_out(
        atlas(count, [(key - 1 if shape == "a line" else 0, key) for key in ends])
    ).spots
    assert len(spots) == count
    for (x1, y1), (x2, y2) in combinations(spots.values(), 2):
        assert abs(x1 - x2) > CELL_WIDTH - 1 or abs(y1 - y2) > CELL_HEIGHT - 1


def test_thirty_places_fit_a_phone_and_neighbours_are_near():
    roads = [(key // 2, key) for key in range(1, 30)]
    layout = lay_out(atlas(30, roads))
    assert layout.frame(layout.spots)[2] < 4.2 * CELL_WIDTH
    along_roads = mean(dist(layout.spots[start], layout.spots[end]) for start, end in roads)
    assert along_roads < 0.6 * mean(dist(*two) for two in combinations(layout.spots.values(), 2))


def test_the_map_shows_places_roads_and_the_way_of_each_story(saltmere, story):
    page = Document("html", saltmere.export("html", story=story))
    assert all(name in page.within("text") for name in ("Carrow", "Saltmere", "Highgate"))
    (roads,) = (attrs["d"] for _, attrs in page.elements if attrs.get("id") == "roads")
    assert roads.count("M") == 2
    assert page.values("class").count("here") == 1
    assert "way" in page.values("class")


def test_a_places_name_stays_text(tale):
    tale.play("place add Carrow")
    assert "map" not in Document("html", tale.export("html")).values("id")
    tale.play("place add <img src=x>")
    page = Document("html", tale.export("html"))
    assert "<img src=x>" in page.within("text")
    assert page.values("src") == []
