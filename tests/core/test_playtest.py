from pathlib import Path

from tests.support import Campaign


def played(script):
    game = Campaign()
    for row in Path(__file__).with_name(script).read_text().splitlines():
        line, _, expected = row.partition(" ~ ")
        if line and not line.startswith("#"):
            assert expected in game(line).text, line
    return game


def test_a_journey_and_a_fight_in_ironsworn():
    tracks = {one["name"]: one["value"] for one in played("ironsworn.txt")("status")["tracks"]}
    assert tracks == {"health": 3, "momentum": -3, "supply": 4, "journey": 9}


def test_scenes_four_to_six():
    game = played("playtest.txt")
    status = game("status")
    assert (status["scene"], status["chaos"], status["pcs"]) == (6, 3, [])
    assert status["npcs"] == ["Prince Hagar", "Prince Eohric", "Idraf", "Legionnaires", "Dykhor"]
    assert status["threads"][2:] == ["Find Eohric"]
