from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from talemill_core.game import Distortion, Rules
from talemill_core.rumors import reputation
from talemill_core.retelling.gossipers import Who, Why, roll_gossiper
from tests.support import BOB, Campaign, cases

WOLVES, TRAIN = "Slew two wolves at the ford", "Freed the slave train"
PASSING, PERMANENT, CONTROL = (f"rumor check dice: {d} / 1" for d in ("1 5 6", "1 1 6", "4 4 4"))


@pytest.fixture
def game():
    return Campaign(*(f"exploit add {deed}" for deed in (WOLVES, TRAIN, "Stole a crown")))


def told(game):
    return [exploit["told"] for exploit in game("status")["exploits"]]


@pytest.mark.parametrize("case", cases("reputation"))
def test_worked_checks(case):
    game = Campaign(*(f"exploit add Deed {n}" for n in range(len(case["party"]))))
    for rule in case.get("rules", []):
        game(f"rules {rule}")
    party, gm = (" ".join(map(str, case[side])) for side in ("party", "gm"))
    result = game(f"rumor check +{len(case['gm']) - 1} dice: {party} / {gm}")
    for field in ("known_for", "distortion", "exploit"):
        assert result[field] == case[field]
    assert (result["gossiper"] is not None) == (case["distortion"] in ("passing", "permanent"))


@pytest.mark.parametrize("cap", [None, 4])
@pytest.mark.parametrize(("exploits", "factors"), [(1, 0), (1, 2), (2, 1), (3, 2), (4, 1)])
def test_odds_agree_with_brute_force(exploits, factors, cap):
    rolls = list(product(range(1, 7), repeat=exploits + factors + 1))
    verdicts = [reputation.judge(one[:exploits], one[exploits:], capped=bool(cap)) for one in rolls]
    counts, rules = Counter(one.distortion for one in verdicts), Rules(die=6, cap=cap)
    expected = {kind: Fraction(counts[kind], len(rolls)) for kind in Distortion}
    assert reputation.distortion_chances(exploits, factors, rules) == expected
    known = Fraction(sum(one.known_for is not None for one in verdicts), len(rolls))
    assert reputation.chance_known(exploits, factors, rules) == known


@pytest.mark.parametrize(
    ("factors", "gm_dice"),
    [
        ("", 1),
        ("+2", 3),
        ("2: the court", 3),
        (": the court", 1),
        (": +2", 3),
        (": distance, language: the court", 3),
        ("none", 1),
        ("distance, language: the court", 3),
        ("a long way off", 2),
        ("+3 distance, language", 4),
        ("distance, language +1", 2),
        ("+20", 21),
    ],
)
def test_factors_are_a_number_or_a_list(game, factors, gm_dice):
    assert len(game(f"rumor check {factors}")["gm_dice"]) == gm_dice
    assert len(game("again")["gm_dice"]) == gm_dice


def test_the_gossiper_is_rerolled_and_named():
    dice = Random(1)
    strangers = [roll_gossiper(dice) for _ in range(1_000)]
    assert {one.who_roll for one in strangers} == set(Who) - {Who.QUEST_GIVER}
    assert {one.why_roll for one in strangers} == set(Why)
    assert all((one.why_roll is Why.ASKED) == bool(one.instigator) for one in strangers)
    known = [roll_gossiper(dice, "Hagar", ["Idraf"]) for _ in range(300)]
    assert {(one.who_roll, one.name) for one in known if one.name} == {(7, "Hagar"), (5, "Idraf")}


def test_a_passing_distortion_leaves_the_charter(game):
    game(PASSING)
    game("ask: does play go on?")
    assert "passing distortion of exploit 1" in game("status").text
    assert "local telling" in game("rumor retell 1: Slew a puppy", BOB).text
    assert told(game)[0] == WOLVES
    assert "Open" not in game("status").text


def test_a_permanent_distortion_changes_it_and_keeps_the_truth(game):
    suggestion = game(PERMANENT)["suggestion"]
    other = game("rumor another")["suggestion"]
    game("rumor accept", BOB)
    assert other not in (suggestion, WOLVES)
    assert game("status")["exploits"][0] == {"number": 1, "truth": WOLVES, "told": other}
    assert "No wording" in game.refusal("rumor accept")


def test_control_allows_one_retelling_of_any_exploit(game):
    game(CONTROL)
    assert "in control" in game("rumor retell 2: Freed a nation", BOB).text
    assert "organiser" in game.refusal("rumor truth 2", BOB)
    game(CONTROL)
    game("rumor truth 2", BOB)
    assert told(game)[1] == TRAIN


def test_with_nothing_open_it_is_the_gms_override(game):
    game(PASSING)
    game("rumor retell 2: Freed a nation")
    assert told(game)[1] == "Freed a nation"
    assert "override" in game("log 1").text
    assert "override" in game("rumor truth 2").text
    assert "Open" in game("status").text


def test_open_distortions_keep_and_follow_their_exploit(game):
    game("rumor check dice: 2 2 6 / 2")
    game("rumor check dice: 2 5 6 / 2")
    game("exploit retire 1")
    assert game("rumor retell 1: here")["cause"] == "passing"
    assert game("rumor retell: everywhere")["cause"] == "permanent"
    assert told(game) == ["everywhere", "Stole a crown"]


def test_a_stale_suggestion_does_not_undo_later_gossip(game):
    game(PERMANENT)
    game("rumor spread 1")
    assert "rumor another" in game.refusal("rumor accept")
    game("rumor another")
    assert game("rumor accept")["told"] == told(game)[0]


def test_a_full_charter_waits_for_a_retirement(game):
    game("rules cap 3")
    assert "exploit retire" in game.refusal("exploit add More")
    game("exploit retire 1")
    assert "Exploit 3" in game("exploit add More").text
    assert WOLVES in game("rumor history wolves").text


def test_an_exploit_beyond_the_die_names_both_ways_out():
    game = Campaign("rules die d6", *(f"exploit add Deed {n}" for n in range(5)))
    assert "never" not in game("exploit add Sixth").text
    reply = game("exploit add Seventh").text
    assert "`rules die`" in reply
    assert "`exploit retire NUMBER`" in reply


def test_an_empty_charter_shows_how_to_fill_it():
    assert "exploit add" in Campaign().refusal("rumor check")


def test_mending_the_truth_spares_a_distorted_telling(game):
    game("rumor retell 2: Freed a nation")
    game("exploit edit 1: Slew a wolf")
    game("exploit edit 2: Freed a slave")
    assert told(game)[:2] == ["Slew a wolf", "Freed a nation"]


def test_a_spread_leaves_its_last_telling_and_one_undo_takes_it_back(game):
    assert len(game("rumor spread 1")["tellings"]) == 3
    game("undo")
    assert told(game)[0] == WOLVES
    tellings = [one["told"] for one in game("rumor spread 1 5")["tellings"]]
    assert len({WOLVES, *tellings}) == 6
    assert told(game)[0] == tellings[-1]


def test_a_hook_opens_a_thread_and_adds_its_patron(game):
    game("rumor spread 1")
    hook = game("rumor hook 1")
    status = game("status")
    assert (status["npcs"], status["threads"]) == ([hook["patron"]], [hook["thread"]])
    assert WOLVES in hook.text
    game("undo")
    assert game("status")["npcs"] == game("status")["threads"] == []


def test_history_traces_each_teller_place_and_scene(game):
    game("scene: at court")
    gossiper = game("rumor check: the court dice: 1 1 6 / 1")["gossiper"]
    game("rumor retell 1: Slew ten wolves")
    game("rumor retell 1: A mistake")
    game("undo")
    assert game("rumor history 1").lines == [
        f"The truth: “{WOLVES}”",
        f"→ “Slew ten wolves”  {gossiper['who']}, {gossiper['why']} (the court, scene 1)",
        "Now told: “Slew ten wolves”",
    ]


def test_a_foreign_deed_is_framed_once_however_long_gossip_goes_on():
    deed = "Los aventureros robaron la campana de la catedral"
    game = Campaign(f"exploit add {deed}")
    tellings = [one["told"] for _ in range(10) for one in game("rumor spread 1 12")["tellings"]]
    assert {told.partition("’")[0] for told in tellings} == {f"The story goes: ‘{deed}"}
