"""The word lists agree with each other and with the code."""

import pytest

from talemill_core.kernel.claims import PROMISES
from talemill_core.kernel.gossip import Why
from talemill_core.retelling.acts import acts
from talemill_core.retelling.english import entries, is_plural, pattern
from talemill_core.retelling.genres import fillers, genres
from talemill_core.retelling.nouns import noun_kinds
from talemill_core.retelling.patrons import offers, true_jobs
from talemill_core.retelling.plots import alternatives, general_lines, plots, topics
from talemill_core.retelling.romance import casts_from_deed, is_romantic
from talemill_core.retelling.setting import GENRES
from talemill_core.retelling.templates import DETAILS, slots_in
from talemill_core.retelling.verbs import is_past

TRAITS = {
    "accident",
    "female",
    "royalty",
    "hostility",
    "guilt",
    "kindness",
    "luck",
    "payment",
    "secret",
    "reason",
    "means",
}
TRAITS |= {
    "several",
    "not_beast",
    "group",
    "illness",
    "more",
    "crime",
    "feat",
    "mishap",
    "happening",
}
MOTIVES = {why.name.lower() for why in Why}
ALWAYS = {"deed", "who", "they", "them", "their", "affair", "thing", "asker"}
ALWAYS |= {"you", "patron", "he", "him", "his", *genres()["any"].slots}
SOMETIMES = {"did", "it", "object", "place", "brag", "skill", *DETAILS}
SOMETIMES |= {"business", "did_alone", "lost", "lost_animal", "other_thing", "other_person"}
GENERAL = {*DETAILS, "reason", "aftermath", "feat", "kindness", "crime", "mishap", "boast"}
GRAVE = {"loss", "loss_animal", "tragedy", "sorrow", "blame"}
PLOTS = {key: plot for topic in sorted(topics()) for key, plot in plots(topic).items()}


def slots_of(*lines):
    return {slot for line in lines for slot in slots_in(line)}


def by_motive(*tables):
    return [(why, line) for one in tables for why in one for line in alternatives(one[why])]


def every_line(plot):
    added = by_motive(plot.first, plot.next, plot.last)
    return (*plot.needed, *alternatives(plot.large), *(line for _, line in added))


def is_mild(*lines):
    return not is_romantic(lines) and not any(map(pattern("death").search, lines))


def test_every_topic_is_one_that_a_deed_can_have():
    assert {topic.removeprefix("boast_") for topic in topics()} <= {*acts(), *GENERAL, *GRAVE}
    assert {act.also for act in acts().values()} <= {"", *GENERAL}


def test_plots_use_known_motives_promises_and_slots():
    for key, plot in PLOTS.items():
        assert set(plot.first) <= set(plot.next) == set(plot.last) == MOTIVES, key
        assert plot.promise in PROMISES, key
        assert set(plot.genres) <= set(GENRES), key
        assert set(plot.unless) <= TRAITS, key
        assert slots_of(*every_line(plot)) <= ALWAYS | SOMETIMES, key
        assert all(line.startswith("{deed}") for _, line in by_motive(plot.first)), key


def test_only_a_mouth_that_was_put_up_to_it_names_an_asker():
    for key, plot in PLOTS.items():
        asked = {
            line for why, line in by_motive(plot.first, plot.next, plot.last) if why == "asked"
        }
        assert "asker" not in slots_of(*set(every_line(plot)) - asked), key


def test_only_a_tie_is_romantic_and_it_casts_nobody_from_the_deed():
    for key, plot in PLOTS.items():
        check = casts_from_deed if plot.promise == "tie" else is_romantic
        assert not check(every_line(plot)), key


def test_grave_plots_are_sober():
    grave = [plot for topic in GRAVE for plot in plots(topic).values()]
    assert not any(plot.joke or plot.promise == "tie" for plot in grave)


@pytest.mark.parametrize("topic", ["aftermath", "tragedy", "sorrow", "boast"])
def test_each_motive_can_start_a_plot_for_any_deed_in_any_tone(topic):
    usable = [
        plot
        for plot in plots(topic).values()
        if slots_of(*plot.needed) <= {*ALWAYS, "brag"}
        if not (plot.joke or plot.dark) and plot.genres == GENRES
        if plot.promise != "tie" and is_mild(*plot.needed)
    ]
    assert {why for plot in usable for why in plot.first} == MOTIVES


@pytest.mark.parametrize("grave", [False, True])
@pytest.mark.parametrize("final", [False, True])
def test_each_motive_has_a_later_line_that_suits_any_story(grave, final):
    for why in MOTIVES:
        lines = general_lines(grave).later(why, final)
        assert slots_of(*lines) <= ALWAYS, why
        assert any(map(is_mild, lines)), why


def test_every_table_of_offers_can_serve_a_gentle_grave_story():
    assert set(PROMISES) < set(offers())
    for name, table in offers().items():
        plain = [job for job in table.jobs if slots_of(job.job, job.way_out) <= ALWAYS]
        assert any(is_mild(job.job, job.way_out) and not job.joke for job in plain), name
        assert any(map(is_mild, table.stakes)), name


def test_true_jobs_are_for_known_acts():
    assert set(true_jobs()) <= set(acts())
    assert all(slots_of(j.job, j.way_out) <= ALWAYS | SOMETIMES for j in true_jobs().values())


def test_acts_have_past_verbs_and_known_objects():
    kinds = {*noun_kinds(), "name", "none", "anything"}
    for name, act in acts().items():
        assert set(entries(act.objects)) <= kinds, name
        verbs = [verb.split()[0] for verb in entries(f"{act.verbs},{act.loose}")]
        assert [verb for verb in verbs if not is_past(verb)] == [], name


@pytest.mark.parametrize("genre", GENRES)
def test_a_genre_s_people_and_bodies_are_singular_and_plentiful(genre):
    assert set(genres()[genre].slots) <= set(genres()["any"].slots)
    for slot in (
        "ruler",
        "law",
        "faction",
        "guild",
        "temple",
        "npc",
        "rival",
        "villain",
        "army",
        "cleric",
    ):
        assert len(fillers(genre, slot)) >= 2, slot
        assert [text for text in fillers(genre, slot) if is_plural(text)] == [], slot


def test_a_job_names_its_patron_once_and_a_pronoun_follows_closely():
    for key, plot in PLOTS.items():
        assert plot.hooks, key
        for hook in plot.hooks:
            late = " ".join((*hook.job.split()[8:], hook.stake, hook.way_out))
            assert "patron" not in slots_of(hook.job), key
            assert slots_of(late).isdisjoint({"patron", "he", "him", "his"}), key
