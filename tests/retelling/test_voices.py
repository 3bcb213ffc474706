"""Who tells a story, and why, shows in it."""

import re
from random import Random

from talemill_core.kernel.gossip import Gossiper, Who, Why
from talemill_core.retelling.names import Names
from talemill_core.retelling.teller import retell
from talemill_core.retelling.twists import take_apart
from tests.retelling.support import CAST, NOBODY, by_everyone, gossiper, tellings

WOLVES = "Drove two wolves from the ford"


def share(pattern, told):
    return sum(bool(re.search(pattern, wording)) for wording in told) / len(told)


def slants(told):
    heard = [take_apart(text, WOLVES, NOBODY) for text in told]
    return {each.twist.slant for each in heard}


def test_a_bard_inflates():
    assert share("drove two wolves", tellings(WOLVES, Who.BARD, Why.DAZZLE)) < 0.1


def test_an_enemy_turns_a_rescue_into_a_kidnapping():
    told = tellings("We rescued the mayor's daughter", Who.ENEMY, Why.SMEAR)
    assert share("kidnapped|abducted", told) > 0.7


def test_a_rival_takes_the_credit():
    told = tellings(WOLVES, Who.RIVAL, Why.RIVALRY, Names(npcs=("Hagar",)))
    assert share("Hagar", told) == 1
    assert share("(while|after) Hagar drove", told) > 0.4


def test_a_priest_finds_a_miracle():
    told = tellings(WOLVES, Who.PRIEST, Why.FAITH)
    assert slants(told) == {"holy", "faith"}
    assert share("(?i)banished|cast out|demon", told) > 0.5


def test_a_muddled_villager_moves_it():
    assert share("the ford", tellings(WOLVES, Who.VILLAGER, Why.MUDDLED)) < 0.4


def test_both_teller_and_motive_are_heard():
    assert slants(tellings(WOLVES, Who.GUILD, Why.POLITICS)) == {"guild", "politics"}


def test_an_instigator_lends_their_voice():
    assert slants(tellings(WOLVES, Who.PRIEST, Why.ASKED)) == {"holy", "guild"}


def test_a_named_teller_gets_into_the_story():
    giver = Gossiper(Who.QUEST_GIVER, Why.MONEY, "", "", name="Hagar")
    told = [retell(WOLVES, WOLVES, giver, CAST, Random(seed)) for seed in range(40)]
    assert share("Hagar", told) > 0.3


def test_names_are_never_altered():
    for told in by_everyone("Two Rivers rescued Wolf", CAST):
        assert re.search(r"Two Rivers .*(rescued|kidnapped|abducted) Wolf\b", told), told


def test_an_office_has_no_dragons():
    told = by_everyone("I fixed the printer")
    assert share("dragon|queen|duke|abbey|kingdom|sheriff|fleet", told) == 0


def test_an_earlier_twist_is_replaced():
    told = "Slew a dozen wolves, bare-handed."
    enemy = gossiper(Who.ENEMY, Why.SMEAR)
    after = [retell("Slew two wolves", told, enemy, NOBODY, Random(seed)) for seed in range(20)]
    assert share("bare-handed", after) == 0


def test_the_truths_own_words_are_not_taken_for_a_twist():
    assert take_apart(truth := "Strold slew the troll, blindfolded.", truth, CAST).story == truth


def test_a_players_rewording_is_what_grows():
    bard = gossiper(Who.BARD, Why.DAZZLE)
    told = [retell(WOLVES, "Baked a pie", bard, NOBODY, Random(seed)) for seed in range(20)]
    assert share("baked", told) == 1
    assert share("wolves", told) == 0
