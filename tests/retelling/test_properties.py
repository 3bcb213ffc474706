"""What holds of every retelling."""

import re
from itertools import pairwise
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from talemill_core.errors import Refusal
from talemill_core.retelling import Names, draw_patron, retell
from talemill_core.retelling.twists import take_apart
from talemill_core.rumors.boast import MAX_MOUTHS
from talemill_core.retelling.gossipers import Who, Why, roll_gossiper
from tests.retelling.support import CAST, DEEDS, NOBODY, PANEL, chain, gossiper

BAD_ENGLISH = re.compile(
    r"\ba (?!uni|one)[aeiou]|\ban (?!h)[^aeiou\W]|\b(the|a|an) (the|a|an)\b|[{}~]|  | [,.]|[,.]{2}"
)
VOCABULARY = sorted({word for deed in DEEDS for word in deed.split()})
SALAD = st.lists(st.sampled_from(VOCABULARY), max_size=12).map(" ".join)


@pytest.mark.parametrize("deed", DEEDS)
def test_a_chain_keeps_changing_and_stays_short_and_tidy(deed):
    told = chain(deed, seed=len(deed), length=12)
    assert all(before != after for before, after in pairwise([deed, *told]))
    for wording in told:
        assert len(wording) < 300
        assert not BAD_ENGLISH.search(wording), wording
        assert re.search("[.?]’?$", wording), wording
        heard = take_apart(wording, deed, CAST)
        assert heard.twist, wording
        assert take_apart(heard.story, deed, CAST).twist is None, wording
        assert len(heard.story) < len(deed) + 70, wording
        assert "‘" in wording or not re.search(r"(?i)\b(i|we|my|our|me|us)\b", wording), wording


@pytest.mark.parametrize("deed", PANEL)
def test_ten_spreads_give_ten_stories(deed):
    spreads = {tuple(chain(deed, seed, length=3)) for seed in range(10)}
    assert len(spreads) == 10
    endings = {spread[-1] for spread in spreads}
    stories = {take_apart(ending, deed, CAST).story for ending in endings}
    assert len(endings) >= (10 if len(stories) > 1 else 8)  # else only the twist can differ


def test_spreads_go_in_different_directions():
    deed = "Strold killed the troll under Greywater Bridge"
    stories = [take_apart(chain(deed, seed, 3)[-1], deed, CAST).story for seed in range(40)]
    assert len(set(stories)) > 30
    for feature in (
        "trolls",
        "giant",
        "troll (chieftain|king)",
        "Greywater",
        " at the ",
        "killed",
        "murdered|butchered",
    ):
        assert 3 <= sum(bool(re.search(feature, story)) for story in stories) <= 32, feature
    assert sum("giant" in story for story in stories) < 20


def test_the_same_dice_give_the_same_story():
    assert chain(DEEDS[0], seed=7) == chain(DEEDS[0], seed=7)


def test_wordings_outlast_the_longest_spread_and_then_run_out_plainly():
    dice, seen = Random(1), set()

    def draw(times):
        for _ in range(times):
            seen.add(retell("Ω", "Ω", gossiper(Who.ENEMY, Why.MUDDLED), NOBODY, dice, seen))

    draw(MAX_MOUTHS + 1)
    assert len(seen) == MAX_MOUTHS + 1
    with pytest.raises(Refusal, match="nothing new"):
        draw(1_000)


@pytest.mark.parametrize(
    "deed",
    [
        "Vencimos al dragón en el puente",
        "Wir haben den Wolf getötet.",
        "Nous avons sauvé le village !",
        "Убили двух волков",
        "村を救った。",
        "🐉⚔️",
        "Did we really kill the king?",
    ],
)
def test_what_cannot_be_read_is_quoted_whole_with_one_sentence_after_it(deed):
    for told in chain(deed, seed=1, length=30):
        assert re.fullmatch(rf"The story goes: ‘{re.escape(deed)}’\.? [A-Z][^“”‘]+\.", told), told


def test_a_long_deed_is_cut_at_a_clause():
    deed = max(DEEDS, key=len)
    for told in chain(deed, seed=0):
        assert len(take_apart(told, deed, CAST).story) < 200
        assert "…" not in told


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    truth=st.text(max_size=300) | SALAD,
    told=st.text(max_size=300) | SALAD,
    cast=st.lists(st.text(max_size=20) | st.sampled_from(VOCABULARY), max_size=3),
    seed=st.integers(0, 999),
)
@example(truth="x" * 300, told="x" * 300, cast=[], seed=0)
@example(truth="Slew {thing} ~ \\1", told="Slew {thing} ~ \\1", cast=["(", "{npc}"], seed=0)
@example(truth="Slew a wolf", told="Slew a wolf", cast=["N" * 300], seed=0)
def test_any_text_gets_a_retelling_and_a_patron(truth, told, cast, seed):
    dice, names = Random(seed), Names(tuple(cast[:1]), tuple(cast[1:]))
    wording = retell(truth, told, roll_gossiper(dice), names, dice)
    assert wording not in (truth, told)
    assert 0 < len(wording) < 300
    assert len(draw_patron(wording, names, dice).thread) < 100
