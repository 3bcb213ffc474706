"""No child is ever put in a romance."""

import re
from random import Random

import pytest
from msgspec.structs import replace

from talemill_core.kernel.claims import Claim
from talemill_core.kernel.gossip import Why
from talemill_core.retelling.english import pattern
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.patrons import draw_patron
from talemill_core.retelling.reading import read_deed
from talemill_core.retelling.setting import GENRES, TONES
from talemill_core.retelling.tellings import retell
from tests.retelling.support import FANTASY, RATS, gossiper, tell

ROMANCE = re.compile(
    r"(?i)\blove[drs]?\b|\bmarr[yi]|wedding|jilt|\belop|seduc|kiss|engaged|sweetheart|romance|suitor"
)


def assert_no_romance(claim, setting, seeds=8):
    for seed in range(seeds):
        for why in Why:
            dice, story = Random(f"{seed} {why}"), claim
            for mouth, motive in enumerate((why, Why.PERSONAL, dice.choice(list(Why)), why)):
                one = retell(story, gossiper(motive), setting, dice, last=mouth == 3)
                story, hook = one.claim, draw_patron(one.claim, setting, dice)
                said = " ".join((one.told, hook.demand, hook.stake, hook.catch, hook.way_out))
                assert story.promise != "tie"
                assert not ROMANCE.search(said), said


@pytest.mark.parametrize("tone", TONES)
@pytest.mark.parametrize(
    "text",
    [
        "pulled a kid out of a burning car outside the Belmont Hotel",
        "rescued the miller's daughter",
        "Wren caught Little Tam",
        "persuaded a schoolgirl to go home",
        "buried the baby",
        "my son can lift an ox",
        "12-year-old found, all well",
    ],
)
def test_a_deed_with_a_child_has_no_romance(text, tone):
    setting = replace(FANTASY, tone=tone)
    assert_no_romance(Claim(read_deed(text, setting, boast=text.startswith("my"))), setting)


@pytest.mark.parametrize(
    "cast",
    [
        {"npcs": ("Young Tom",)},
        {"pcs": ("Pip the orphan",)},
        {"other_deeds": (read_deed("adopted a boy called Hagar", FANTASY),)},
    ],
)
def test_a_child_in_the_cast_bars_romance(cast):
    setting = replace(FANTASY, **cast)
    assert_no_romance(Claim(read_deed(RATS, setting)), setting)


def test_a_saved_romance_is_dropped_when_a_child_joins_the_cast():
    claims = (tell("sang at dawn", Why.PERSONAL, seed=seed).claim for seed in range(50))
    romance = next(claim for claim in claims if claim.promise == "tie")
    assert_no_romance(romance, replace(FANTASY, npcs=("Little Nell",)))


@pytest.mark.parametrize("text", ["rescued Pim", "kidnapped Pim", "Pim fought a troll"])
def test_nobody_of_unknown_age_is_a_lover(text):
    setting = replace(FANTASY, npcs=("Hagar",))
    for seed in range(60):
        claim = tell(text, Why.PERSONAL, setting=setting, seed=seed).claim
        if claim.promise == "tie":
            assert not {"Pim", "Hagar", "{it}"} & set(dict(claim.lies[0].details).values())


@pytest.mark.parametrize("genre", GENRES)
def test_no_invented_person_could_be_taken_for_a_child(genre):
    names = [name for slot in ("npc", "rival", "villain") for name in fillers(genre, slot)]
    assert [name for name in names if pattern("child").search(name)] == []
