"""Places, and word that travels between them."""

from random import Random
from statistics import mean

import pytest

from talemill_core.features.places import names
from talemill_core.features.rumors.visitors import purposes
from talemill_core.kernel.claims import PROMISES
from tests.support import Campaign

DEED = "Killed the rats in Widow Pell's cellar"
TOWNS = ["Carrow", "Saltmere", "Highfell", "Eelmarket", "Thornwick"]
DEEDS = [DEED, "Stole the abbot's bell", "Rescued three children from the flood", "Burned the mill"]


def two_towns(*lines, seed=1):
    return Campaign(
        "go Saltmere", "go Carrow", f"exploit add {DEED}", "scene: dusk", *lines, seed=seed
    )


def told(game):
    return [one["told"] for one in game("listen")["talk"]]


def test_a_deed_is_known_truly_where_it_was_done_and_gets_ahead_of_you_with_a_lie():
    game = two_towns()
    assert (told(game), game("listen")["standing"]) == ([DEED], "admired")
    before, ended = game.game, game("scene end")
    assert (ended["travelled"], "“" in ended.text) == (["Saltmere"], False)
    arrival = game("go salt")
    (talk,) = arrival["talk"]
    assert (arrival["place"], talk["number"], len(talk["lies"]) > 0) == ("Saltmere", 1, True)
    assert talk["told"] in arrival.text
    assert game("charter")["exploits"][0]["told"] == DEED
    game("undo")
    game("undo")
    assert game.game == before


def test_only_a_story_that_has_changed_since_the_last_visit_is_news():
    game = two_towns("rules world off")

    def news_in_carrow(*lines_while_away):
        for line in ("go Saltmere", *lines_while_away, "go Carrow"):
            game(line)
        return [one.told for one in game.entries[-1].event.news]

    retell = ("rumor check: Carrow dice: 1 / 1", "rumor retell 1: Ate the rats")
    assert news_in_carrow() == []
    assert news_in_carrow(*retell, retell[0], f"rumor retell 1: {DEED}") == []
    assert news_in_carrow(*retell) == ["Ate the rats"]
    assert news_in_carrow() == []


def test_a_local_telling_is_what_the_next_check_there_hears():
    game = Campaign(f"exploit add {DEED}")
    suggestion = game("rumor check: Carrow dice: 1 / 1")["suggestion"]
    game("rumor accept")
    check = game("rumor check: carrow dice: 5 / 1")
    assert (check["place"], check["told"]) == ("Carrow", suggestion)
    assert suggestion in game("rumor check: Carrow dice: 5 / 9").text
    assert game("rumor check: Saltmere dice: 5 / 1")["told"] == DEED
    assert suggestion in game("about Carrow").text


def test_a_place_without_the_story_takes_the_nearest_version():
    game = two_towns(
        "rumor check dice: 1 / 1", "rumor retell 1: Ate the rats", "go Saltmere", "go Fen"
    )
    assert game("rumor check dice: 5 / 1")["told"] == "Ate the rats"
    assert told(game) == ["Ate the rats"]


def test_a_permanent_distortion_changes_the_charter_too():
    game = two_towns("exploit add Stole a bell", "exploit add Sang")
    game("rumor check dice: 1 1 2 / 1")
    game("rumor retell 1: Ate the rats")
    assert game("charter")["exploits"][0]["told"] == "Ate the rats"
    assert "Ate the rats" in told(game)


def test_distortions_in_different_places_both_stay_open_and_leaving_takes_the_suggestion():
    game = two_towns()
    here = game("rumor check dice: 1 / 1")["suggestion"]
    game("rumor check: Saltmere dice: 1 / 1")
    assert game("status").text.count("Open: ") == 2
    game("scene: dawn")
    assert "Open from earlier scenes: 2 distortions" in game("status").text
    game("rules world off")
    game("go Saltmere")
    assert here in game("about carrow").lines[2]
    assert len(game.game.open_rumors) == 1


def test_a_places_factors_count_unless_others_are_given():
    game = two_towns("place factors carrow: distance, language")
    lines = (
        "rumor check",
        "rumor check +0",
        "rumor check none",
        "rumor check +1",
        "rumor check: salt",
    )
    assert [len(game(line)["gm_dice"]) for line in lines] == [3, 1, 1, 2, 1]


@pytest.mark.parametrize(
    ("dice", "here", "next_door"),
    [
        ("2 2 2 4 6", "true", "true"),
        ("1 2 2 4 6", "true", None),
        ("1 1 2 4 6", "true", "lie"),
        ("1 1 1 4 6", "lie", None),
        ("1 1 1 3 6", "lie", None),
        ("1 1 1 3 5", "bigger", None),
    ],
)
def test_a_denial_runs_from_the_truth_restored_to_a_bigger_lie(dice, here, next_door):
    game = two_towns("rumor check dice: 1 / 1", "rumor accept")
    kinds = {DEED: "true", told(game)[0]: "lie"}
    game(f"rumor deny 1 dice: {dice}")
    assert kinds.get(told(game)[0], "bigger") == here
    assert [kinds[one["told"]] for one in game("go Saltmere")["talk"]] == [next_door] * bool(
        next_door
    )


def test_there_must_be_a_lie_to_deny():
    game = two_towns()
    assert "nothing to deny" in game.refusal("rumor deny 1")
    game("go Saltmere")
    assert "Nobody here" in game.refusal("rumor deny 1")


def with_a_visitor(seed=1):
    game = two_towns(seed=seed)
    while not (visitor := game("scene end")["visitor"]):
        game("scene: another day")
    return game, visitor


@pytest.mark.parametrize("seed", range(6))
def test_a_visitor_is_an_offer_to_accept_redraw_or_drop(seed):
    game, first = with_a_visitor(seed)
    assert (game("status")["npcs"], first["name"] in game("status").text) == ([], True)
    second = game("rumor another")["visitor"]
    assert second["wants"] != first["wants"]
    game("rumor accept")
    assert (game("status")["npcs"], len(game("status")["threads"])) == ([second["name"]], 1)
    assert second["name"] in game("about carrow").text
    game("undo")
    game("visitor drop")
    assert "Nobody is waiting" in game.refusal("visitor accept")


def test_a_visitor_who_is_ignored_leaves():
    game, visitor = with_a_visitor()
    said = [game(line).text for line in ("scene: a", "scene end", "scene: b", "scene end")]
    assert [f"{visitor['name']} goes home" in text for text in said] == [False] * 3 + [True]


def test_every_promise_brings_visitors_in_every_tone():
    assert all([one for one in purposes()[promise] if not one.joke] for promise in PROMISES)


@pytest.mark.parametrize("setup", [["go Carrow"], ["go Saltmere", "go Carrow", "rules world off"]])
def test_a_still_world_rolls_no_extra_die(setup):
    plain, placed = Campaign(), Campaign(*setup)
    for line in [f"exploit add {DEED}", *["scene: a hall", "ask: is it?", "scene end +1"] * 5]:
        assert placed(line) | {"id": 0} == plain(line) | {"id": 0}
    assert plain.dice.getstate() == placed.dice.getstate()


def test_the_pace():
    """Twelve scenes in five places, with a deed in every third."""
    changed, visitors = [], []
    for seed in range(30):
        game, way, count = Campaign(*(f"go {town}" for town in TOWNS), seed=seed), Random(seed), 0
        for scene in range(12):
            game("scene: a day")
            if scene % 3 == 0:
                game(f"exploit add {DEEDS[scene // 3]}")
            ended = game("scene end")
            assert len(ended.lines) <= 4 + 3 + 1  # its own lines, ours and a first-time tip
            count += bool(ended["visitor"])
            if ended["visitor"] and way.random() < 0.5:
                game("visitor accept")
            game(f"go {game.game.places[way.choice(game.game.place.roads)].name}")
            changed.append(any(one.told not in DEEDS for one in game.entries[-1].event.news))
        visitors.append(count)
    assert 0.42 <= mean(changed) <= 0.62
    assert 3 <= 12 / mean(visitors) <= 4


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("go Carow", "Did you mean “Carrow”"),
        ("go Carrow", "already"),
        ("go north", "Name the place"),
        ("place note Saltmeer: wet", "Did you mean “Saltmere”"),
        ("place add carrow", "already"),
        ("place link Carrow, Carrow", "two different"),
        ("place link Carrow and Saltmere", "already"),
        ("place retire carrow", "somewhere else"),
        ("place factors carrow: +2", "Name each factor"),
    ],
)
def test_a_slip_founds_nothing(line, words):
    assert words in two_towns().refusal(line)


def test_places_have_a_limit(monkeypatch):
    monkeypatch.setattr(names, "MAX_PLACES", 2)
    assert "can have 2 places" in two_towns().refusal("go Fen")


def test_the_map():
    game = Campaign(
        "go Carrow", "go Fen", "go Carrow", "go Saltmere", "go Highfell", "place add Isle"
    )
    game("place link Fen, Highfell")
    game("exploit add Stole a bell")
    assert game("map").lines[1:] == [
        "○ Carrow  unknown",
        "├─○ Saltmere  unknown",
        "│   also to Highfell",
        "│",
        "○ Fen  unknown",
        "│",
        "● Highfell  wanted  ◄ you",
        "  also to Saltmere",
        "╌╌ no road leads to ╌╌",
        "○ Isle  unknown",
    ]


def test_a_large_map_fits_sixty_columns_and_shows_every_place():
    game, chance = Campaign(), Random(1)
    towns = [f"Town {number:03} of the very long name" for number in range(120)]
    for at, town in enumerate(towns):
        game(f"place add {town}")
        for other in chance.sample(towns[:at], min(at, 1 + (at % 7 == 0))):
            game(f"place link {town}, {other}")
    lines = game("map").lines
    assert (max(map(len, lines)) <= 58, sum("○" in line for line in lines)) == (True, 120)


def test_history_branches_from_place_to_place():
    game = two_towns("go Saltmere", "go Fen", "scene end", "scene: next", "scene end")
    lines = game("rumor history 1").lines
    assert (lines[1].startswith("→ "), "(Saltmere, scene 1)" in lines[1]) == (True, True)
    assert (lines[2].startswith("  → "), "(Fen, scene" in lines[2]) == (True, True)


def test_status_knows_places():
    status = two_towns()("status")
    assert (status["place"], status["places"]) == ("Carrow", ["Saltmere", "Carrow"])


@pytest.mark.parametrize("seed", range(6))
def test_a_plot_that_only_a_place_tells_is_not_started_again(seed):
    game = Campaign("go Saltmere", "go Carrow", seed=seed)
    for number in range(6):
        for line in (f"exploit add Sang at dawn {number}", "scene: dusk", "scene end"):
            game(line)
    held = [story.claim for place in game.game.places.values() for story in place.stories.values()]
    plots = [claim.lies[0].key for claim in held if claim and claim.lies]
    assert len(set(plots)) == len(plots) > 2
