"""Gossip's voice, the clause that it keeps, and the twists that may follow."""

import re
from random import Random

import pytest

from talemill_core.retelling.feats import Tone
from talemill_core.retelling.gist import gist
from talemill_core.retelling.names import Names
from talemill_core.retelling.tales import read_tale
from talemill_core.retelling.twists import take_apart
from talemill_core.retelling.voices import Mood
from talemill_core.retelling.wording import as_gossip
from tests.retelling.support import CAST, NOBODY, by_everyone, chain

ALONE = Names(pcs=("Strold",))


def twists_of(deed):
    heard = [take_apart(told, deed, NOBODY) for told in by_everyone(deed)]
    return [each for each in heard if each.twist]


@pytest.mark.parametrize(
    ("typed", "names", "told"),
    [
        ("we lost our map", CAST, "The party lost their map"),
        ("We were robbed!!", CAST, "The party was robbed"),
        ("I seduced the dragon", CAST, "One of the party seduced the dragon"),
        ("i seduced the dragon lol", ALONE, "Strold seduced the dragon"),
        ("I told them that I was a god", ALONE, "Strold told them that Strold was a god"),
        ("Returned a cat.", CAST, "The party returned a cat"),
        ("me and brenna fled", CAST, "Brenna and Strold fled"),
        ("Our crew stole a ship", CAST, "The party stole a ship"),
        ("our cleric fell and we laughed", CAST, "The party's cleric fell and the party laughed"),
        ("The dragon burned our ship", CAST, "The dragon burned the party's ship"),
        ("We fought the orcs and we won", CAST, "The party fought the orcs and won"),
        ('We shouted "we are doomed"', CAST, 'The party shouted "we are doomed"'),
        ("bought a goat. named it Kevin.", CAST, "The party bought a goat and named it Kevin"),
        ("we woke the dragon. sorry everyone", CAST, "The party woke the dragon"),
        ("After a long chase, we caught Dr. Vey", CAST, "The party caught Dr. Vey"),
        ("We managed to kill the troll", CAST, "The party killed the troll"),
    ],
)
def test_gossip_is_in_the_third_person(typed, names, told):
    assert as_gossip(typed, names, "the party") == told
    assert as_gossip(told, names, "the party") == told


@pytest.mark.parametrize(
    ("story", "mood", "kept"),
    [
        ("Strold sat down, ate a pie and slew the troll", Mood.EITHER, "Strold slew the troll"),
        ("Strold chased the wolf to the mill and killed it", Mood.UP, "Strold killed the wolf"),
        ("Strold slew the orc but betrayed the king", Mood.UP, "Strold slew the orc"),
        ("Strold slew the orc but betrayed the king", Mood.DOWN, "Strold betrayed the king"),
        ("Strold slew the orc but betrayed the king", Mood.EITHER, None),
        ("Strold fought the dragon and lost", Mood.UP, None),
        ("Strold robbed the bank and left a duck on the desk", Mood.DOWN, None),
        (
            "Strold robbed the bank, read the ledger and left a duck on the desk",
            Mood.EITHER,
            "Strold robbed the bank and left a duck on the desk",
        ),
        ("Strold met the orc who sang and stole the crown", Mood.DOWN, None),
    ],
)
def test_gossip_keeps_the_clause_that_suits_it(story, mood, kept):
    gists = {gist(read_tale(story, CAST), mood, Random(seed)) for seed in range(30)}
    assert gists - {story} == ({kept} if kept else set())


@pytest.mark.parametrize(
    ("story", "tone"),
    [
        ("Strold slew the troll", Tone.TRIUMPH),
        ("Strold killed the miller", Tone.CRIME),
        ("Strold accidentally slew the troll", Tone.BLUNDER),
        ("Strold failed to slay the troll", Tone.BLUNDER),
        ("Strold fought the troll and lost", Tone.BLUNDER),
        ("Strold baked a pie", Tone.SMALL),
        ("Strold slew the troll but left the priest to die", Tone.UNKNOWN),
        ("Strold tickled the troll", Tone.UNKNOWN),
        ("The troll ate the mule", Tone.UNKNOWN),
    ],
)
def test_tone(story, tone):
    assert read_tale(story, CAST).tone is tone


@pytest.mark.parametrize(
    "deed",
    [
        "We dug up the grave and found it empty",
        "We talked the ogre out of eating us",
        "We let the thief go because he promised to be good",
        "The dragon burned our ship",
        "The great cheese incident",
    ],
)
def test_no_phrase_trails_after_a_second_verb(deed):
    for heard in twists_of(deed):
        trails = heard.twist.template.startswith("{story}") and not heard.twist.is_sentence
        is_cut_short = heard.story.endswith(" go")
        assert not trails or is_cut_short, heard


@pytest.mark.parametrize(
    "deed",
    ["We didn't pay the ferryman", "Zed failed to stop the meltdown", "We left the priest to die"],
)
def test_no_medals_for_a_failure_or_a_disgrace(deed):
    assert "triumph" not in {heard.twist.topic for heard in twists_of(deed)}


@pytest.mark.parametrize(
    ("deed", "foreign"),
    [
        ("We repaired the hyperdrive", "queen|duke|abbey|sheriff|goose fair|mayor|police"),
        ("We slew the goblin king", "fleet|station|credits|police|airport|union"),
    ],
)
def test_a_story_stays_in_its_genre(deed, foreign):
    assert [told for told in by_everyone(deed) if re.search(foreign, told)] == []


@pytest.mark.parametrize(
    "deed", ["Pip punched the mayor", "Pip bribed the judge", "Pip killed a rat", "Pip sank a boat"]
)
def test_a_deed_of_no_period_climbs_into_none(deed):
    dated = re.compile(r"president|senator|admiral|\b(king|queen|duke|baron)\b|dragon|wererat")
    told = [told for seed in range(12) for told in chain(deed, seed, length=8)]
    assert [wording for wording in told if dated.search(wording)] == []
