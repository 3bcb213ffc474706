"""The right words for particular deeds."""

from random import Random

import pytest

from talemill_core.retelling import changes, places
from talemill_core.retelling.deeds import read_deed
from talemill_core.retelling.english import article, plural
from talemill_core.retelling.genres import genre_of
from talemill_core.retelling.wording import as_gossip
from tests.retelling.support import CAST


def outcomes(change, text, *arguments):
    deed = read_deed(text, CAST)
    changed = [change(deed, *arguments, Random(seed)) for seed in range(40)]
    return {each and each.text for each in changed}


@pytest.mark.parametrize(
    ("text", "subject", "feat"),
    [
        ("Drove two wolves from the ford", "", "rout"),
        ("Drove the bus", "", "pilot"),
        ("We rescued the mayor's daughter", "We", "rescue"),
        ("Saved the village", "", "defend"),
        ("killed 3 goblins!", "", "slay"),
        ("Two Rivers tamed a bear", "Two Rivers", "tame"),
        ("Brenna and I finally fixed the printer", "Brenna and I", "mend"),
        ("Brenna the druid stole a pie", "Brenna the druid", "steal"),
        ("Failed to stop the flood", "", "fail"),
        ("Killed the miller's cat", "", "murder"),
        ("Beat the ogre at chess", "", "outplay"),
        ("Stole the Eye of Zamora", "", "steal"),
        ("Took the blame", "", ""),
        ("Beat the odds", "", ""),
        ("Broke the news", "", ""),
        ("Killed time", "", ""),
        ("Killed the engine", "", ""),
        ("Stole the show", "", ""),
        ("Fell in love", "", ""),
    ],
)
def test_reading(text, subject, feat):
    deed = read_deed(text, CAST)
    assert (deed.subject, deed.feat_name) == (subject, feat)


@pytest.mark.parametrize(
    ("headline", "sentence"),
    [
        ("Defeat of the lich king", "The party defeated the lich king"),
        ("The rescue of Hagar", "The party rescued Hagar"),
        ("Saving the village", "The party saved the village"),
        ("Slay the troll", "The party slew the troll"),
        ("Kill the troll and take its gold", "Kill the troll and take its gold"),
        ("Battle of the Bands", "Battle of the Bands"),
    ],
)
def test_headlines_become_sentences(headline, sentence):
    assert as_gossip(headline, CAST, "the party") == sentence


@pytest.mark.parametrize(
    ("text", "grown"),
    [
        ("Slew two wolves", {"Slew five wolves", "Slew seven wolves"}),
        ("Slew an orc", {"Slew two orcs", "Slew three orcs"}),
        ("Slew the five kings", {"Slew the twenty kings"}),
        (
            "Held the gate for 3 days",
            {f"Held the gate for {count} days" for count in ("seven", "nine")},
        ),
    ],
)
def test_numbers_grow(text, grown):
    assert outcomes(changes.swell, text) == grown


@pytest.mark.parametrize(
    "text",
    [
        "Reached Level 3",
        "Drove Route 66 in 1999",
        "Solved the riddle in ten minutes",
        "Killed the troll with two arrows",
        "Killed two birds with one stone",
        "Killed a troll and took its gold",
        "Found twenty five thousand coins",
        "Slew twenty five orcs",
        "Rescued Two Rivers",
        "Won the 1999 games",
    ],
)
def test_other_numbers_stay(text):
    assert outcomes(changes.swell, text) == {None}


@pytest.mark.parametrize(
    ("text", "climbed"),
    [
        ("Slew two dire wolves", {"Slew two werewolves", "Slew two hellhounds"}),
        ("Slew a hobgoblin", {"Slew an orc", "Slew an ogre"}),
        ("Saved the duke's son", {"Saved the prince's son", "Saved the king's son"}),
        ("Found a lost relic", {"Found a lost holy relic"}),
    ],
)
def test_nouns_climb(text, climbed):
    assert outcomes(changes.climb, text, "fantasy") == climbed


@pytest.mark.parametrize(
    "text",
    [
        "Sold the wolf pelt",
        "Stopped the slave train",
        "Rescued Wolf",
        "Robbed the Dragon Inn",
        "Killed a sea lion",
        "Escaped from prison",
        "Escorted a pilgrim",
        "Hit a troll with another troll",
    ],
)
def test_modifiers_names_and_set_phrases_do_not_climb(text):
    assert outcomes(changes.climb, text, "fantasy") == {None}


@pytest.mark.parametrize(
    "text",
    [
        "Set the barn on fire",
        "Saved a child from drowning",
        "Rescued the prince and took him home",
        "Knocked the ogre out",
    ],
)
def test_a_verb_stays_when_later_words_lean_on_it(text):
    for slant in ("grand", "sour", "holy"):
        assert outcomes(changes.swap_verb, text, slant) == {None}


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("Slew the troll under Greywater Bridge", "Slew the troll at the fair"),
        ("Slew the troll", "Slew the troll at the fair"),
        ("Drove two wolves from the ford", "Drove two wolves from the fair"),
        ("Robbed the First National Bank in Tulsa", None),
        ("Slew the troll on Tuesday", None),
        ("Shouted at Dave", None),
    ],
)
def test_only_a_setting_moves(text, moved):
    assert outcomes(places.move, text, ["the fair"]) == {moved}


def test_articles_and_plurals():
    assert [article(word) for word in ("ogre", "unicorn", "heir", "unholy")] == [
        "an",
        "a",
        "an",
        "an",
    ]
    assert plural("head of state") == "heads of state"
    assert plural("dire wolf") == "dire wolves"
    assert plural("watchman") == "watchmen"
    assert plural("shaman") == "shamans"
    assert plural("mercenary") == "mercenaries"


@pytest.mark.parametrize(
    ("text", "genre"),
    [
        ("Convinced the duke to lower the taxes", "fantasy"),
        ("Made peace with the hive queen", "scifi"),
        ("Fixed the printer", "modern"),
        ("Ran to the police station", "modern"),
        ("Staked a vampire", "horror"),
        ("Baked a pie", "any"),
        ("Threw up on the judge", "any"),
        ("Fixed the boss's cart on Friday", "any"),
    ],
)
def test_genres(text, genre):
    assert genre_of(text) == genre
