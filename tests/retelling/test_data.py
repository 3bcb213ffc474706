"""The data files agree with each other, so that a slip in one is caught here and not in play."""

import re
from itertools import product
from random import Random

from talemill_core.retelling import slots
from talemill_core.retelling.english import entries
from talemill_core.retelling.feats import Tone, feats, senses
from talemill_core.retelling.genres import genres
from talemill_core.retelling.nouns import kinds, nouns
from talemill_core.retelling.patrons import offers
from talemill_core.retelling.tales import read_tale
from talemill_core.retelling.twists import take_apart, twists
from talemill_core.retelling.voices import Spin, voices
from tests.retelling.support import CAST

STORY = "Strold slew the ogre"
VOICES = [*voices().who.values(), *voices().why.values()]
SLANTS = {slant for voice in VOICES for slant in entries(voice.slants)}
PAIRS = {"/".join(pair) for pair in product(voices().who, voices().why)}
TOPICS = {
    *feats(),
    *Tone,
    *(group for feat in feats().values() for group in entries(feat.groups)),
    *(kind.topic for kind in kinds().values()),
    *("accident", "quoted"),
}
CHOICES = slots.world_choices("fantasy", CAST, "") | slots.tale_choices(
    read_tale(STORY, CAST), "fantasy"
)


def test_every_twist_is_recognised_once_told():
    extras = {
        "story": STORY,
        "clause": STORY,
        "teller": "Dr. Vey",
        "claimant": "Hagar",
        "before": "two orcs",
    }
    choices, dice = CHOICES | {slot: [value] for slot, value in extras.items()}, Random(0)
    for twist in twists():
        told = twist.told(slots.draw(choices, dice, twist.template))
        heard = take_apart(told, STORY, CAST)
        assert heard.story == STORY, told
        assert (heard.twist.spin is Spin.USURPED) == (twist.spin is Spin.USURPED), told


def test_every_twist_can_be_reached():
    general = {"any", "doings", "grown", "moved", "disputed", "solemn", "grief", "dread"}
    for twist in twists():
        assert twist.topic in PAIRS or (twist.topic in TOPICS | general and twist.slant in SLANTS)


def test_every_teller_has_a_twist_for_every_motive():
    assert {twist.topic for twist in twists()} >= PAIRS


def test_feats_and_ladders_name_things_that_exist():
    for feat in feats().values():
        assert {*entries(feat.objects)} <= {*kinds(), "none", "anything"}
        assert {*entries(feat.bends)} <= {"climb", "many", "owner", "move"}
        assert {*feat.swaps} <= SLANTS
        assert {*entries(",".join(feat.swaps.values()))} <= {*senses()}
    for kind in kinds().values():
        assert {*kind.ladders} <= {*genres()}
        assert {*kind.epithets} <= SLANTS


def test_every_job_can_be_reached_and_filled():
    assert {*offers().jobs} <= TOPICS | {"usurped", "doubted", "grief", "dread"}
    assert {*Tone} <= {*offers().jobs}
    for jobs in offers().jobs.values():
        for job, thread in jobs:
            assert "{name}" in job
            assert "{did}" not in job
            assert slots.slots_of(job) <= {*CHOICES, "name", "claimant"}, job
            assert slots.slots_of(thread) <= slots.slots_of(job), thread


def test_no_verb_has_to_agree_with_a_slot_that_may_be_one_or_many():
    agreeing = re.compile(
        r"\{(Rival|Claimant|Law|Hero|They)\}( [^.;:]*, and)? (is|was|has|are|were|have)\b"
    )
    assert [twist.template for twist in twists() if agreeing.search(twist.template)] == []


def test_every_rung_is_read_back_as_one_noun():
    for noun in {word for each in nouns().values() for rung in each.rungs for word in rung.above}:
        assert read_tale(f"Strold poked the {noun}", CAST).deed.target.head == noun
