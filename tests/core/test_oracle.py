from collections import Counter
from fractions import Fraction

import icepool
import pytest

from talemill_core.features.oracle import fate
from talemill_core.kernel.game import Game, Rules
from tests.support import Campaign, cases


def faces(dice):
    return " ".join(map(str, dice))


@pytest.mark.parametrize("case", cases("fate-questions"))
def test_recorded_questions(case):
    game = Campaign(f"chaos {case['chaos']}", *(f"rules {rule}" for rule in case.get("rules", [])))
    result = game(f"ask {case['odds']}: is it so? dice: {faces(case['dice'])}")
    assert result["answer"] == case["answer"]
    assert (result["twist"] is not None) == case["twist"]
    assert result["dice"] == case["dice"]
    assert "entered by hand" in result.text
    assert "entered by hand" in game("log 1").text


@pytest.mark.parametrize("case", cases("scenes"))
def test_recorded_scenes(case):
    result = Campaign(f"chaos {case['chaos']}")(f"scene: a hall dice: {faces(case['dice'])}")
    assert result["outcome"] == case["outcome"]
    assert (result["twist"] is not None) == (case["outcome"] == "interrupt")


@pytest.mark.parametrize("extra_die", [False, True])
@pytest.mark.parametrize("chaos", range(5))
@pytest.mark.parametrize("odds", range(-3, 4))
def test_odds_agree_with_icepool(odds, chaos, extra_die):
    net = odds + chaos
    pool = (icepool.d6 % 2 == 0).pool(5 + abs(net) + (extra_die and chaos > 0 and net == 0))
    evens = (pool.highest(5) if net >= 0 else pool.lowest(5)).sum()
    chances = fate.chances(odds, Game(chaos=chaos, rules=Rules(extra_die=extra_die)))
    assert chances == {n: Fraction(evens.quantity(n), evens.denominator()) for n in range(6)}


def test_odds_reply_has_the_published_chance_and_bars():
    result = Campaign("chaos 1")("odds very likely")
    assert result.lines[0].startswith("85.5% Yes")
    assert result["twist_chance"] == 2 / 36
    assert sum(result["chances"].values()) == 1
    assert "id" not in result
    assert "█" in result.lines[1]


def test_the_answer_comes_first_and_the_hand_and_twist_dice_are_marked():
    result = Campaign("chaos 1")("ask very likely: is Hagar here? dice: 5,4,3,4,6,4,1,6")
    assert result.text.startswith("Yes, and…  5 [4] 3 [4] [6] [4] · 1 [6]  very likely, chaos 1")


def test_twists_follow_the_focus_table():
    game = Campaign("pc add Strold", "npc add Hagar", "npc add Gone", "npc retire gone")
    game("thread add Find Eohric")
    twists = [game("twist")["twist"] for _ in range(900)]
    table = {
        ("protagonist", "Strold"): ["positive", "negative"],
        ("remote", None): ["positive", "negative", "ambiguous"],
        ("introduction", "a new NPC"): ["facilitator", "complicator", "ambiguous"],
        ("npc action", "Hagar"): ["positive", "negative"],
        ("thread", "Find Eohric"): ["toward", "away", "close"],
        ("tangential", None): ["ambiguous"],
    }
    seen = {(twist["focus"], twist["subject"], twist["attitude"]) for twist in twists}
    assert seen == {(*row, attitude) for row, attitudes in table.items() for attitude in attitudes}
    assert all(110 < n < 190 for n in Counter(twist["focus"] for twist in twists).values())
    assert all(len(set(twist["meaning"])) == 2 for twist in twists)
    assert game("status")["threads"] == ["Find Eohric"]


def test_a_twist_with_no_subject_to_hand_says_so():
    game = Campaign()
    results = [game("twist") for _ in range(100)]
    assert {one["twist"]["focus"] for one in results}.isdisjoint({"npc action", "thread"})
    text = "\n".join(one.text for one in results)
    for words in ("no NPCs", "no open threads", "the protagonist", "`npc add NAME`"):
        assert words in text


def test_house_rules_change_what_is_drawn():
    game = Campaign("rules focus off", "rules meaning words")
    twist = game("twist")["twist"]
    assert [twist["focus"], twist["attitude"], twist["subject"]] == [None] * 3
    assert [word.isalpha() for word in twist["meaning"]] == [True, True]
    game("rules meaning weather, omens")
    weather, omen = game("open: why?")["meaning"]
    assert weather in ("Rain", "Fog")
    assert omen in ("A crow", "A comet")
    assert len(game("open 1: why?")["meaning"]) == 1


def test_a_missing_meaning_table_refuses_before_any_die_is_rolled():
    game = Campaign("rules meaning weather")
    del game.library["weather"]
    assert "rules meaning pictures" in game.refusal("ask: is it so?")


@pytest.mark.parametrize(
    ("start", "line", "end", "words"),
    [
        (0, "chaos -1", 0, "its lowest"),
        (4, "chaos +1", 4, "its highest"),
        (2, "chaos –1", 1, "falls"),
        (4, "scene end chaotic", 4, "its highest"),
        (2, "scene end controlled: all is well", 1, "all is well"),
        (2, "Scene End +1 they ran", 3, "they ran"),
        (2, "scene end: quiet", 2, "stays"),
        (2, "scene: the next", 2, "Scene 1 ends"),
    ],
)
def test_chaos_moves_within_its_range(start, line, end, words):
    game = Campaign("scene: a hall", f"chaos {start}")
    assert words in game(line).text
    assert game.game.chaos == end


def test_the_closing_summary_lists_what_this_scene_closed():
    game = Campaign("thread add Old", "thread add New", "thread add Open", "npc add Hagar")
    for line in ("scene: one", "thread close old", "scene end", "scene: two", "thread close new"):
        game(line)
    summary = game("scene end").lines[1:]
    assert summary == ["NPCs: Hagar", "Open threads: Open", "Closed in this scene: New"]


def test_a_hook_is_one_quality_and_two_pictures():
    game = Campaign("pc add Strold: Honorable, Hunter [+4, bow]")
    hooks = [game("hook strold") for _ in range(20)]
    assert {hook["quality"] for hook in hooks} == {"Honorable", "Hunter [+4, bow]"}
    assert {len(hook["meaning"]) for hook in hooks} == {2}
