"""The data files agree with each other, so that a slip in one is caught here and not in play."""

from random import Random

from talemill_core.retelling import slots
from talemill_core.retelling.english import entries
from talemill_core.retelling.feats import feats
from talemill_core.retelling.genres import genres
from talemill_core.retelling.nouns import kinds
from talemill_core.retelling.patrons import offers
from talemill_core.retelling.phrases import phrases
from talemill_core.retelling.stories import Embellishment, Story, assemble, take_apart
from talemill_core.retelling.voices import Mood, voices
from tests.retelling.support import CAST

VOICES = [*voices().who.values(), *voices().why.values()]
SLANTS = {slant for voice in VOICES for slant in entries(voice.slants)}
TOPICS = {*feats(), *(group for feat in feats().values() for group in entries(feat.groups))}
WORLD = slots.world_choices("fantasy", CAST, "")


def test_every_phrase_is_recognised_once_told():
    choices = WORLD | {"teller": ["Dr. Vey"], "thing": ["the ogre"], "it": ["it"], "was": ["was"]}
    dice, deed = Random(0), "Slew the ogre"
    for phrase in phrases():
        added = Embellishment(phrase, slots.draw(choices, dice, phrase.template))
        told = assemble(Story(deed, (added,)), verb_start=0)
        story = take_apart(told, deed, CAST)
        assert (story.core, [part.text for part in story.embellishments]) == (deed, [added.text])


def test_every_phrase_can_be_reached():
    assert {phrase.topic for phrase in phrases()} <= TOPICS | {"any"}
    assert {phrase.slant for phrase in phrases()} == SLANTS | {""}


def test_every_voice_has_something_to_say_about_any_deed():
    general = {(phrase.slant, phrase.mood) for phrase in phrases() if phrase.topic == "any"}
    for voice in VOICES:
        moods = {mood for slant, mood in general if slant in entries(voice.slants)}
        assert moods & {Mood.DOWN, Mood.EITHER}, voice
        assert moods & {Mood.UP, Mood.EITHER} or voice.lean < -2, voice


def test_feats_and_ladders_name_things_that_exist():
    for feat in feats().values():
        assert {*entries(feat.objects)} <= {*kinds(), "none"}
        assert {*feat.swaps} <= SLANTS
    for kind in kinds().values():
        assert {*kind.ladders} <= {*genres()}
        assert {*kind.epithets} <= SLANTS


def test_every_job_can_be_reached_and_filled():
    assert {*offers().jobs} <= TOPICS | SLANTS | {"any", "unread"}
    for jobs in offers().jobs.values():
        for job, thread in jobs:
            assert slots.slots_of(job) <= {*WORLD, "name", "bigger"}, job
            assert slots.slots_of(thread) <= slots.slots_of(job) | {"name"}, thread
