"""Rolls that know the character. A d1 always shows 1, which makes each total certain."""

import pytest

from talemill_core.kernel.context import CompletionContext
from talemill_repl.completer import COMPLETIONS
from tests.support import ALICE, BOB, Campaign


def party():
    return Campaign(
        "pc add Wren: Hunter [+4], DEX +3, STR 8 (-1), Edge: 2, Well-Equipped [+2], +5 Lore",
        "npc add Old Goblin: AC 13, Dex +1",
        "track vow 7/10",
    )


@pytest.mark.parametrize(
    ("rest", "totals"),
    [
        ("d1+hunter", [5]),
        ("d1 + Dex + str climbing", [3]),
        ("d1-str", [2]),
        ("d1+well-equipped-edge", [1]),
        ("(d1+lore)*2", [12]),
        ("d1+vow", [8]),
        ("d1+goblin's dex", [2]),
        ("d1 hunter", [1]),
        ("d1+dex attack; 2d1 damage", [4, 2]),
        ("d1 attack; sneaky", [1]),
        ("d1 # one; d6", [1]),
    ],
)
def test_totals(rest, totals):
    assert party()(f"roll {rest}")["totals"] == totals


@pytest.mark.parametrize(
    ("rest", "outcome"),
    [
        ("d1+11 vs 12", "success"),
        ("d1+10 vs DC 12", "failure"),
        ("d1+12 stab vs goblin ac", "success"),
        ("d1+dex vs d1+4", "failure"),
        ("d1+1 vs 2d1", "strong hit"),
        ("d1 vs 2d1", "miss"),
        ("vow vs 2d1 the end", "strong hit"),
        ("d1 vs the goblin", None),
    ],
)
def test_outcomes(rest, outcome):
    assert party()(f"roll {rest}").get("outcome") == outcome


def test_two_dice_are_beaten_one_by_one():
    game, seen = party(), set()
    for _ in range(200):
        result = game("roll d6+edge vs 2d10")
        first, second = game.entries[-1].event.attempts[0].targets
        beaten = (result["totals"][0] > first) + (result["totals"][0] > second)
        assert result["outcome"] == ("miss", "weak hit", "strong hit")[beaten]
        assert result["match"] == (first == second) == ("match" in result.text)
        seen.add(beaten)
    assert seen == {0, 1, 2}


def test_each_player_adds_their_own_characters():
    game = party()
    game("pc add Grom: DEX -2")
    assert "Say whose" in game.refusal("roll d1+dex")
    game("iam Grom", BOB)
    assert game("roll d1+dex", BOB)["totals"] == [-1]
    assert "hunter" in game.refusal("roll d1+hunter", BOB)


def test_a_macro_reads_the_sheet_afresh_and_takes_more():
    game = party()
    game("macro add knife: d1+vow stab; 2d1")
    game("vow +1")
    assert game("roll knife")["totals"] == [9, 2]
    result = game("roll Knife+2 vs 11")
    assert (result["totals"], result["outcome"], result["label"]) == ([11, 2], "success", "stab")
    assert game("again")["totals"] == [11, 2]


def test_macros_are_each_players_own():
    game = party()
    game("macro add knife: 2d1", ALICE)
    game("macro add knife: 3d1", BOB)
    assert [game("roll knife", one)["totals"] for one in (ALICE, BOB)] == [[2], [3]]
    game("macro remove knife", BOB)
    assert (game("macros", BOB)["macros"], game("macros", ALICE)["macros"]) == (
        {},
        {"knife": "2d1"},
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("roll d20+stealth", "Hunter, DEX"),
        ("roll hunter", "no dice"),
        ("roll axe", "`macros`"),
        ("roll d20; d6 damage +2", "before the label"),
        ("roll " + "d6; " * 21, "20 rolls"),
        ("macro add knife: both", "itself"),
        ("macro add loop: loop; d6", "itself"),
        ("macro add d6: d8", "misread"),
        ("macro add axe: d20+", "belong here"),
    ],
)
def test_a_bad_roll_is_refused_before_any_die_falls(line, words):
    game = party()
    for given in ("macro add knife: d4", "macro add both: knife; knife"):
        game(given)
    assert words in game.refusal(line)


@pytest.mark.parametrize(
    ("typed", "offered"), [("roll d20+de", "DEX"), ("roll d6; kn", "knife"), ("vo", "vow")]
)
def test_tab_completes_names_and_macros(typed, offered):
    game = party()
    game("macro add knife: d4")
    found = COMPLETIONS.suggestions(typed, CompletionContext(game.game, game.library, list))
    assert found[0].text == offered
