from pathlib import Path

from tests.support import Campaign


def test_scenes_four_to_six():
    game = Campaign()
    for row in Path(__file__).with_name("playtest.txt").read_text().splitlines():
        line, _, expected = row.partition(" ~ ")
        if line and not line.startswith("#"):
            assert expected in game(line).text, line
    status = game("status")
    assert (status["scene"], status["chaos"], status["pcs"]) == (6, 3, [])
    assert status["npcs"] == ["Prince Hagar", "Prince Eohric", "Idraf", "Legionnaires", "Dykhor"]
    assert status["threads"][2:] == ["Find Eohric"]
