import re
from itertools import product
from random import Random

import pytest

from talemill_core.retelling.genres import fillers
from talemill_core.retelling.names import Names
from talemill_core.retelling.patrons import draw_patron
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


def blackmailed(told):
    return {bool(re.search("interest|witnesses|warrant|pardon", p.stake)) for p in patrons(told)}


def test_the_demand_names_the_foe_without_retelling_the_story():
    drawn = patrons("The party slew forty dire wolves, bare-handed.")
    assert all("forty dire wolves" in patron.demand for patron in drawn)
    assert not any(re.search("slew|bare-handed", patron.demand) for patron in drawn)
    assert any("hellhound" in patron.demand for patron in drawn)
    assert {patron.title for patron in drawn} <= {*fillers("fantasy", "title")}


@pytest.mark.parametrize(
    ("told", "shameful"),
    [
        ("We rescued the duke", False),
        ("We returned a lost cat", False),
        ("I lost my keys", False),
        ("We kidnapped the duke", True),
        ("The party rescued the duke, having arranged the danger personally.", False),
    ],
)
def test_only_a_crime_brings_blackmail(told, shameful):
    assert blackmailed(told) == {shameful}


def test_a_failure_gets_a_job_for_a_failure():
    threads = {patron.thread.split()[0] for patron in patrons("Zed failed to slay the troll")}
    assert threads == {"Bring", "Bungle", "Watch", "Make"}


@pytest.mark.parametrize(
    ("told", "job"),
    [
        ("Grunk ate the sacred goose", "food taster"),
        ("The party forgot to pay the stable boy", "relied on to forget"),
        ("Vex lost the ship in a card game", "lose convincingly"),
        ("Kade hacked the computer and left a note", "crack the computer"),
        (
            "Oona died holding the bridge",
            "lost someone|end that way|in silence|bad news",
        ),
        ("We dug up the coffin and found teeth", "sleep|diary|locks|madness|unnatural|foretell"),
    ],
)
def test_the_job_follows_from_the_deed(told, job):
    assert all(re.search(job, patron.demand) for patron in patrons(told))


def test_a_deed_of_no_known_kind_is_not_pasted_into_the_job():
    drawn = patrons("Fen licked the obelisk")
    assert not any("obelisk" in patron.demand for patron in drawn)
    assert len({patron.thread.split()[0] for patron in drawn}) > 5


def test_a_story_that_credits_someone_else_gets_no_hero_s_job():
    drawn = patrons("Strold hid in a cupboard while Hagar slew the troll.", CAST)
    assert all(re.search("Hagar", patron.demand) for patron in drawn)


def test_the_patron_is_never_the_target():
    for patron in patrons("We composed a ballad about the dragon"):
        target = re.search(r"bring down the (?:old )?(\w+)", patron.demand)
        assert target is None or target[1] not in patron.title
    assert any("bring down" in patron.demand for patron in patrons("We composed a ballad"))


def test_a_name_is_found_when_all_the_usual_ones_are_taken():
    taken = tuple(map(" ".join, product(fillers("any", "first"), fillers("any", "last"))))
    assert draw_patron("Baked a pie", Names(npcs=taken), Random(0)).name not in taken
