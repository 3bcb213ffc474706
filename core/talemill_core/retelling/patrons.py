"""Someone important hears the story, believes it, and has a job to match."""

import re
from collections.abc import Sequence
from functools import cache
from random import Random

from msgspec import Struct

from talemill_core.retelling import slots
from talemill_core.retelling.changes import ways_up
from talemill_core.retelling.deeds import Deed, Shape, in_past_tense, read_deed
from talemill_core.retelling.english import capitalised, entries, uncapitalised, words
from talemill_core.retelling.feats import feats
from talemill_core.retelling.genres import fillers, genre_of
from talemill_core.retelling.names import Names
from talemill_core.retelling.phrases import Form
from talemill_core.retelling.stories import (
    Embellishment,
    Story,
    assemble,
    take_apart,
    without_ending,
)
from talemill_core.retelling.teller import abridged
from talemill_core.retelling.voices import Mood
from talemill_core.text import fold, shorten, tidy
from talemill_core.wordlists import load

_LONGEST_THREAD = 99
_LONGEST_QUOTATION = 140
_YOURS = {"my": "your", "our": "your", "me": "you", "us": "you", "myself": "yourself",
          "ourselves": "yourselves"}  # fmt: skip


class Patron(Struct, frozen=True):
    name: str
    title: str
    demand: str
    stake: str
    thread: str


class Offers(Struct, frozen=True, forbid_unknown_fields=True):
    premises: list[str]
    quotations: list[str]
    stakes: dict[Mood, list[str]]
    jobs: dict[str, list[tuple[str, str]]]


@cache
def offers() -> Offers:
    return load("retelling/patrons", Offers)


def draw_patron(told: str, names: Names, dice: Random) -> Patron:
    told = tidy(told)
    story = take_apart(told, "", names)
    core = in_past_tense(story.core, names)
    deed = read_deed(core, names)
    genre = genre_of(core)
    choices = slots.world_choices(genre, names, told) | {
        "name": [_new_name(genre, names, dice)],
        "bigger": _bigger(deed, genre),
        "rival": [part.values["rival"] for part in story.embellishments if _gives_credit(part)],
    }
    job, thread = dice.choice(_jobs(story, deed, choices))
    stakes = offers().stakes[_mood(story, deed)]
    stake = dice.choice([s for s in stakes if slots.can_fill(s, choices) and not _share(s, job)])
    values = slots.draw(choices, dice, job, thread, stake, "{name}{title}")
    values["job"] = slots.fill(job, values)
    if deed and deed.shape is not Shape.COMPLEX:
        values |= _as_heard(story, deed)
        joined = ", and " in values["deed"]
        premise = dice.choice([p for p in offers().premises if not (joined and ", and " in p)])
    else:
        premise = dice.choice(offers().quotations)
        values["story"] = abridged(_unframed(story), _LONGEST_QUOTATION).removesuffix(".")
    return Patron(
        name=values["name"],
        title=values["title"],
        demand=slots.fill(premise, values),
        stake=capitalised(slots.fill(stake, values)),
        thread=shorten(slots.fill(thread, values), _LONGEST_THREAD),
    )


def _new_name(genre: str, names: Names, dice: Random) -> str:
    taken = {fold(name) for name in names.pcs + names.npcs}
    in_use = {word for name in taken for word in name.split()}
    firsts = fillers(genre, "first")
    first = dice.choice([name for name in firsts if fold(name) not in in_use] or firsts)
    name = f"{first} {dice.choice(fillers(genre, 'last'))}"
    while fold(name) in taken:
        name = f"{dice.choice(firsts)} {name}"
    return name


def _bigger(deed: Deed | None, genre: str) -> Sequence[str]:
    """The top two rungs above the deed's object, or the object if nothing is above it."""
    if deed is None or deed.target is None or "person" in deed.target.kinds:
        return []
    above = [noun for rung in ways_up(deed, deed.target, genre) for noun in rung.above[-2:]]
    noun = deed.target.noun
    at_the_top = noun and any(rung.below and not rung.above for rung in noun.rungs)
    return above or ([noun.singular] if noun and at_the_top else [])


def _gives_credit(part: Embellishment) -> bool:
    phrase = part.phrase
    return phrase.form is Form.PRELUDE and phrase.slant == "credit"


def _jobs(story: Story, deed: Deed | None, choices: slots.Choices) -> list[tuple[str, str]]:
    """The jobs of the most particular topic that has any."""
    slants = [part.phrase.slant for part in story.embellishments if part.phrase.mood != Mood.DOWN]
    for topic in ("credit", *(deed.topics if deed else ()), *slants):
        jobs = [job for job in offers().jobs.get(topic, ()) if slots.can_fill(job[0], choices)]
        if jobs:  # those that grow out of the deed's own object count three times
            return jobs + 2 * [job for job in jobs if "{bigger}" in job[0]]
    last_resort = offers().jobs["any" if deed else "unread"]
    return [job for job in last_resort if slots.can_fill(job[0], choices)]


def _share(one: str, other: str) -> bool:
    return bool(slots.slots_of(one) & slots.slots_of(other) - {"name"})


def _mood(story: Story, deed: Deed | None) -> Mood:
    """A hero is offered a reward; a villain is blackmailed."""
    for part in story.embellishments:
        if part.phrase.mood is not Mood.EITHER:
            return part.phrase.mood
    slurs = {verb for feat in feats().values() for verb in entries(feat.swaps.get("sour", ""))}
    return Mood.DOWN if deed and deed.verb in slurs else Mood.UP


def _unframed(story: Story) -> str:
    sequels = [part for part in story.embellishments if part.phrase.form is Form.SEQUEL]
    return assemble(Story(story.core, tuple(sequels)), 0)


def _as_heard(story: Story, deed: Deed) -> dict[str, str]:
    """The deed's own sentence, turned to address the heroes."""
    inner = [part for part in story.embellishments if part.phrase.form in (Form.PRELUDE, Form.TAIL)]
    sentence = assemble(Story(deed.text, tuple(inner)), deed.verb_start)
    predicate = uncapitalised(without_ending(sentence[deed.verb_start :]))
    predicate = re.sub(r"\b[a-z]+\b", lambda word: _YOURS.get(word[0], word[0]), predicate)
    who = re.sub(r"(?i)^(our|my) ", "your ", re.sub(r"\bI$", "you", deed.subject))
    if not who or {who.lower(), deed.subject.lower()} & words("subjects") - {"he", "she"}:
        return {"who": "you", "deed": re.sub(r"^was\b", "were", predicate)}
    return {"who": who.lower() if who in ("He", "She") else who, "deed": predicate}
