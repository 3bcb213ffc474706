"""A deed turns into a legend, in lines that suit it."""

import re
from itertools import pairwise
from random import Random

import pytest

from talemill_core.retelling import Names, draw_patron, retell, slots
from talemill_core.retelling.tales import read_tale
from talemill_core.retelling.twists import take_apart
from talemill_core.rumors.gossip import Who, Why
from tests.retelling.support import CAST, NOBODY, PANEL, by_everyone, chain, gossiper


def without_twist(told, deed):
    heard = take_apart(told, deed, CAST)
    return heard.legend.text + heard.story


@pytest.mark.parametrize("deed", [*PANEL, "Fen licked the obelisk", "Zed flummoxed a quokka"])
def test_the_story_itself_changes_at_most_tellings(deed):
    chains = [[deed, *(without_twist(told, deed) for told in chain(deed, n))] for n in range(8)]
    assert all(len(set(stories)) > 1 for stories in chains)
    steps = [before != after for stories in chains for before, after in pairwise(stories)]
    assert sum(steps) > len(steps) / 2


def test_an_opening_is_kept_or_grows_in_the_next_mouth():
    deed, guild = "Fen licked the obelisk", gossiper(Who.GUILD, Why.MONEY)
    told = f"To impress Hagar, {deed}."
    after = [retell(deed, told, guild, CAST, Random(seed)) for seed in range(30)]
    openings = {wording.partition(",")[0] for wording in after}
    assert openings == {"To impress Hagar", "For hopeless love of Hagar"}


def test_an_enemy_drops_a_flattering_opening():
    deed, enemy = "Fen licked the obelisk", gossiper(Who.ENEMY, Why.SMEAR)
    told = f"On the advice of an angel, the saintly {deed}."
    for seed in range(20):
        assert not re.search("angel|saintly", retell(deed, told, enemy, CAST, Random(seed)))


def test_the_players_own_opening_is_not_taken_for_ours():
    truth = "For a small bet, Fen licked the obelisk"
    assert take_apart(truth, truth, CAST).story == truth


@pytest.mark.parametrize(
    ("story", "hero", "thing"),
    [
        ("Lyra and Brother Oum stole Duke Ferrant's signet ring", "the pair", "the ring"),
        ("Detective Ruiz punched Councilman Hart", "Ruiz", "Hart"),
        ("Bram Ironfist stole the Eye of Zamora", "Bram", "the Eye"),
        ("Thistle the druid burned down the only tavern", "Thistle", "the tavern"),
        ("Two Rivers broke into the Arasaka lab", "Two Rivers", "the lab"),
    ],
)
def test_a_second_mention_is_short(story, hero, thing):
    choices = slots.tale_choices(read_tale(story, CAST), "any")
    assert (choices["hero"], choices["thing"]) == ([hero], [thing])


@pytest.mark.parametrize("deed", PANEL)
def test_no_full_name_or_fragment_comes_back(deed):
    for told in by_everyone(deed):
        for words in ("Brother Oum", "Duke Ferrant", "Kade Morrow", "Councilman", "only tavern"):
            assert told.count(words) <= 1, told
        assert "the only tavern" not in draw_patron(told, NOBODY, Random(0)).demand


@pytest.mark.parametrize(
    "deed",
    [
        "Oona died holding the bridge",
        "We buried Tomas under the oak",
        "We couldn't save the village",
        "Holt stayed behind to hold the airlock",
        "We got the medicine but Anya didn't make it",
        "We knocked and something answered",
        "The investigators sealed the well, but Ames never came back up",
        "Mina dug up the coffin and found it full of teeth",
    ],
)
def test_grief_and_horror_get_no_farce(deed):
    for told in by_everyone(deed, Names(npcs=("Hagar",))):
        heard = take_apart(told, deed, CAST)
        said = filter(None, (heard.twist, heard.legend.opening, heard.legend.epithet))
        assert {line.topic for line in said} <= {"solemn", "grief", "dread"}, told
