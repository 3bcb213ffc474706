"""A teller adds one idea, in words that suit the deed."""

import re
from random import Random

import pytest

from talemill_core.kernel.gossip import Who, Why
from talemill_core.retelling import slots
from talemill_core.retelling.echoes import echo
from talemill_core.retelling.names import Names
from talemill_core.retelling.patrons import draw_patron
from talemill_core.retelling.tales import read_tale
from talemill_core.retelling.teller import retell
from talemill_core.retelling.twists import take_apart, twists
from tests.retelling.support import CAST, NOBODY, PANEL, by_everyone, chain, gossiper


@pytest.mark.parametrize("deed", PANEL)
def test_a_retelling_has_one_idea(deed):
    for told in (told for seed in range(6) for told in chain(deed, seed)):
        heard = take_apart(told, deed, CAST)
        assert heard.twist, told
        assert take_apart(f"{heard.story}.", deed, CAST).twist is None, told


def test_an_opening_grows_or_is_dropped_in_the_next_mouth():
    deed, guild = "Fen licked the obelisk", gossiper(Who.GUILD, Why.MONEY)
    told = f"Purely to impress Hagar, {deed}."
    after = {retell(deed, told, guild, CAST, Random(seed)) for seed in range(30)}
    assert {each for each in after if "Hagar" in each} == {f"For hopeless love of Hagar, {deed}."}
    assert len(after) > 3


def test_a_title_keeps_its_capital_after_an_opening():
    assert all("Brother Oum" in told for told in by_everyone("Brother Oum baked a pie"))


def test_a_slander_never_makes_a_menace_smaller():
    for told in by_everyone("Fenn summoned an imp"):
        assert not re.search("harmless|elderly", told), told


def test_an_enemy_drops_a_flattering_opening():
    deed, enemy = "Fen licked the obelisk", gossiper(Who.ENEMY, Why.SMEAR)
    told = f"On the advice of an angel, {deed}."
    for seed in range(20):
        assert not re.search("angel|written", retell(deed, told, enemy, CAST, Random(seed)))


@pytest.mark.parametrize(
    "deed", ["We never paid", "The Great Soup Disaster", "The funeral of Tomas", "The mule bolted"]
)
def test_every_gossiper_has_a_line_for_a_story_with_no_deed_in_it(deed):
    assert all(take_apart(told, deed, NOBODY).twist for told in by_everyone(deed))


@pytest.mark.parametrize(
    ("deed", "word"),
    [
        ("Pip stole the king's goose", "goose"),
        ("Pip milked a goat", "goat"),
        ("Pip forged a report", "report"),
        ("Pip sang a song", "song"),
        ("Pip bribed the guild", "guild"),
    ],
)
def test_no_word_of_the_deed_comes_back_by_accident(deed, word):
    for told in by_everyone(deed):
        twist = take_apart(told, deed, NOBODY).twist
        meant = {"thing", "before"} & slots.slots_of(twist.template)
        assert meant or told.lower().count(word) <= 1, told


def test_an_echo_is_a_content_word_in_any_form():
    assert echo("full of teeth", "In the teeth of a gale")
    assert echo("a spare key", "locked the door", "new locks")
    assert not echo("The party was in the mill", "The barn was in the way")


def test_no_general_line_is_rustic():
    general = [
        twist for twist in twists() if twist.topic in ("any", "doings") or "/" in twist.topic
    ]
    rustic = re.compile(r"(?i)grandmother|next door|\bmaid\b|garden fence|\bcalf\b|village")
    assert [twist.template for twist in general if rustic.search(twist.template)] == []


def test_the_players_own_opening_is_not_taken_for_ours():
    truth = "To win a small bet, Fen licked the obelisk."
    assert take_apart(truth, truth, CAST).story == truth


@pytest.mark.parametrize(
    ("story", "hero", "thing"),
    [
        ("Lyra and Brother Oum stole Duke Ferrant's signet ring", "the pair", "the ring"),
        ("Detective Ruiz punched Councilman Hart", "Ruiz", "Hart"),
        ("Lt. Okafor shot the android", "Okafor", "the android"),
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
        assert heard.twist.topic in ("solemn", "grief", "dread"), told
