import re
from itertools import product
from random import Random

import pytest

from talemill_core.retelling import Names, draw_patron
from talemill_core.retelling.genres import fillers
from tests.retelling.support import CAST, DEEDS, NOBODY, chain


def patrons(told, names=NOBODY):
    return [draw_patron(told, names, Random(seed)) for seed in range(30)]


@pytest.mark.parametrize("deed", DEEDS)
def test_a_patron_is_new_and_speaks_in_sentences(deed):
    patron = draw_patron(chain(deed, seed=3)[-1], CAST, Random(deed))
    assert patron.name not in CAST.pcs + CAST.npcs
    assert patron.name in patron.demand
    assert re.fullmatch(r"[A-Z][^{}]+\.", patron.demand)
    assert re.fullmatch(r"[A-Z][^{}]+\.", patron.stake)
    assert re.fullmatch(r"[A-Z][^{}]{5,98}", patron.thread)


def test_the_demand_follows_from_the_story_as_told():
    drawn = patrons("Slew forty dire wolves, bare-handed. Pilgrims have started to arrive.")
    assert all("you slew forty dire wolves, bare-handed" in patron.demand for patron in drawn)
    assert all(re.match("Kill|Bring", patron.thread) for patron in drawn)
    assert any("hellhound" in patron.demand for patron in drawn)
    assert {patron.title for patron in drawn} <= {*fillers("fantasy", "title")}


def test_the_first_person_becomes_the_second():
    assert all("you lost your keys" in patron.demand for patron in patrons("I lost my keys"))


def test_a_villain_is_blackmailed():
    def offered(told):
        return [patron for patron in patrons(told) if re.search("reward|offer", patron.stake)]

    assert offered("Rescued the duke")
    assert not offered("Kidnapped the duke")


def test_the_patron_wants_whoever_got_the_credit():
    [patron, *_] = patrons("Looked on while Hagar slew the troll", CAST)
    assert patron.thread == f"Introduce {patron.name} to Hagar"


def test_a_name_is_found_when_all_the_usual_ones_are_taken():
    taken = tuple(map(" ".join, product(fillers("any", "first"), fillers("any", "last"))))
    assert draw_patron("Baked a pie", Names(npcs=taken), Random(0)).name not in taken
