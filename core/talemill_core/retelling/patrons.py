"""Someone important hears the story, believes it, and has a job to match."""

from collections.abc import Iterator
from functools import cache
from random import Random

from msgspec import Struct

from talemill_core.retelling import slots
from talemill_core.retelling.echoes import echo
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.genres import ANY, HORROR, fillers, genre_of, genre_that_offers
from talemill_core.retelling.names import Names
from talemill_core.retelling.tales import Tale, read_tale, tone_of
from talemill_core.retelling.twists import Flourish, Heard, take_apart
from talemill_core.retelling.voices import Spin
from talemill_core.retelling.wording import as_gossip
from talemill_core.text.strings import fold, shorten, tidy
from talemill_core.text.wordlists import load

_LONGEST_THREAD = 99


class Patron(Struct, frozen=True):
    name: str
    title: str
    demand: str
    stake: str
    thread: str


class Offers(Struct, frozen=True, forbid_unknown_fields=True):
    stakes: dict[str, list[str]]
    jobs: dict[str, list[tuple[str, str]]]


@cache
def offers() -> Offers:
    return load("retelling/patrons", Offers)


def draw_patron(told: str, names: Names, dice: Random) -> Patron:
    heard = take_apart(tidy(told), "", names)
    tale = read_tale(as_gossip(heard.story, names, "the party"), names)
    genre = genre_of(tale.text)
    if heard.twist and heard.twist.topic == "dread":
        genre = HORROR
    elif genre == ANY:
        genre = genre_that_offers(heard.values.values())
    title = dice.choice(fillers(genre, "title"))
    # With the title counted as part of the story, no job is aimed at the patron.
    choices = slots.world_choices(genre, names, f"{told} {title}")
    choices["name"] = [name := _new_name(genre, names, dice)]
    choices["claimant"] = [heard.values["rival"]] if "rival" in heard.values else []
    for topic, part in _appeals(heard, tale, genre):
        told_of = slots.tale_choices(part, genre)
        told_of["thing"] = [part.thing.recalled] if part.thing else []
        jobs = [j for j in offers().jobs.get(topic, ()) if slots.can_fill(j[0], choices | told_of)]
        if jobs:
            break
    choices |= told_of
    job, thread = dice.choice(jobs)
    stakes = [s for s in offers().stakes[_terms(topic, heard, tale)] if slots.can_fill(s, choices)]
    stake = dice.choice([stake for stake in stakes if not echo(stake, job)] or stakes)
    for slot in slots.slots_of(job + stake) - {*told_of}:
        choices[slot] = [f for f in choices[slot] if not echo(f, job + stake)] or choices[slot]
    values = slots.draw(choices, dice, job, thread, stake)
    return Patron(
        name=name,
        title=title,
        demand=slots.fill(job, values),
        stake=slots.fill(stake, values),
        thread=shorten(slots.fill(thread, values), _LONGEST_THREAD),
    )


def _appeals(heard: Heard, tale: Tale, genre: str) -> Iterator[tuple[str, Tale]]:
    """What might draw a patron, most particular first, each with the part of the story it is in."""
    if heard.spin is Spin.USURPED:
        yield "usurped", tale
    if genre == HORROR or tale.is_solemn:
        yield "dread" if genre == HORROR else "grief", tale
    if tale.tone is Tone.TRIUMPH and _belittles_the_deed(heard.twist, tale):
        yield "doubted", tale
    shameful = tale.tone in (Tone.CRIME, Tone.BLUNDER)
    for deed in filter(None, tale.clauses):
        if tone_of(deed) is tale.tone or not shameful:
            part = Tale(deed.text, (deed,))
            yield from ((topic, part) for topic in part.feat_topics)
    yield tale.tone, tale


def _belittles_the_deed(twist: Flourish | None, tale: Tale) -> bool:
    if not (twist and twist.spin is Spin.SCORN and twist.slant in ("sour", "credit")):
        return False
    return twist.topic in (*tale.feat_topics, tale.tone)


def _terms(topic: str, heard: Heard, tale: Tale) -> str:
    if topic in offers().stakes:
        return topic
    if tale.tone is Tone.CRIME and heard.spin is not Spin.PRAISE:
        return "blackmail"
    return "reward" if tale.tone is Tone.TRIUMPH else "wage"


def _new_name(genre: str, names: Names, dice: Random) -> str:
    taken = {fold(name) for name in names.pcs + names.npcs}
    in_use = {word for name in taken for word in name.split()}
    firsts = fillers(genre, "first")
    first = dice.choice([name for name in firsts if fold(name) not in in_use] or firsts)
    name = f"{first} {dice.choice(fillers(genre, 'last'))}"
    while fold(name) in taken:
        name = f"{dice.choice(firsts)} {name}"
    return name
