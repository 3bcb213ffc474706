"""The word lists agree with each other and with the code."""

import pytest

from talemill_core.kernel.claims import PROMISES
from talemill_core.kernel.gossip import Why
from talemill_core.retelling.acts import acts
from talemill_core.retelling.english import entries, is_plural
from talemill_core.retelling.genres import fillers, genres
from talemill_core.retelling.lies import (
    GENERAL_FILES,
    first_lies,
    later_lies,
    slots_needed,
    suits_tone,
)
from talemill_core.retelling.nouns import noun_kinds
from talemill_core.retelling.patrons import obstacles, offers, true_jobs
from talemill_core.retelling.romance import is_romantic
from talemill_core.retelling.setting import GENRES, TONES
from talemill_core.retelling.verbs import is_past

MOTIVES = {why.name.lower() for why in Why}
ALWAYS = {"deed", "who", "they", "them", "their", "same", "you", "affair", "thing", "asker"}
ALWAYS |= {"exploit", "during", "through"}
ALWAYS |= {"brag"}  # only boasts use it, and every boast has it
ALWAYS |= set(genres()["any"].slots)
SOMETIMES = {"did", "did_all", "do", "doing", "do_often", "doing_often", "it", "object", "being"}
SOMETIMES |= {"single", "place", "pet", "prize", "owner", "lost", "lost_animal", "skill"}
SOMETIMES |= {"other_did", "other_doing", "other_it", "other_place", "other_mixed"}
TOPICS = {*acts(), *GENERAL_FILES, "grave_animal"}
FIRST = {
    f"{topic}.{name}": lie for topic, lies in first_lies().items() for name, lie in lies.items()
}


def test_first_lies_use_known_topics_motives_promises_and_slots():
    assert {topic.removeprefix("boast_") for topic in first_lies()} <= TOPICS
    for key, lie in FIRST.items():
        assert set(lie.why) <= MOTIVES, key
        assert lie.promise in PROMISES, key
        assert slots_needed(lie.lines) <= ALWAYS | SOMETIMES, key
        assert slots_needed((lie.first,)) & {"deed", "did_all", "skill"}, key
        assert not slots_needed((lie.phrase,)), key


@pytest.mark.parametrize("tone", TONES)
@pytest.mark.parametrize("topic", ["any", "grave", "boast"])
def test_each_motive_has_a_first_lie_that_needs_nothing_from_the_deed(topic, tone):
    usable = [
        lie
        for lie in first_lies()[topic].values()
        if slots_needed(lie.lines) <= ALWAYS
        and suits_tone(lie.lines, lie.joke, tone, topic == "grave")
        and lie.promise != "tie"
        and not is_romantic(lie.lines)
    ]
    assert {why for lie in usable for why in lie.why} == MOTIVES


@pytest.mark.parametrize("topic", [*PROMISES, "grave", "any"])
@pytest.mark.parametrize("final", [False, True])
def test_each_motive_has_a_later_line_that_suits_any_story(topic, final):
    assert set(later_lies(topic)) == MOTIVES
    for why, table in later_lies(topic).items():
        lines = table.lines(final)
        assert all(slots_needed((line,)) <= ALWAYS for line, _ in lines), why
        assert any(
            suits_tone((line,), joke, "gentle", grave=True)
            and (topic == "tie" or not is_romantic((line,)))
            for line, joke in lines
        ), why


def test_there_is_an_obstacle_for_each_promise():
    assert set(obstacles()) == set(PROMISES)


def test_every_table_of_offers_can_serve_a_gentle_grave_story():
    assert set(PROMISES) < set(offers())
    for name, table in offers().items():
        plain = [job for job in table.jobs if slots_needed((job.job, job.way_out)) <= ALWAYS]
        assert any(suits_tone((job.job, job.way_out), job.joke, "gentle", True) for job in plain), (
            name
        )
        assert any(suits_tone((stake,), False, "gentle", True) for stake in table.stakes), name


def test_true_jobs_are_for_known_acts():
    assert set(true_jobs()) <= set(acts())
    assert all(slots_needed((j.job, j.way_out)) <= ALWAYS | SOMETIMES for j in true_jobs().values())


def test_acts_have_past_verbs_and_known_objects():
    kinds = {*noun_kinds(), "name", "none", "anything"}
    for name, act in acts().items():
        assert set(entries(act.objects)) <= kinds, name
        verbs = [verb.split()[0] for verb in entries(f"{act.verbs},{act.loose}")]
        assert [verb for verb in verbs if not is_past(verb)] == [], name


@pytest.mark.parametrize("genre", GENRES)
def test_a_genre_s_people_and_bodies_are_singular_and_plentiful(genre):
    assert set(genres()[genre].slots) <= set(genres()["any"].slots)
    for slot in ("ruler", "law", "faction", "guild", "temple", "npc", "rival", "villain", "army"):
        assert len(fillers(genre, slot)) >= 2, slot
        assert [text for text in fillers(genre, slot) if is_plural(text)] == [], slot
