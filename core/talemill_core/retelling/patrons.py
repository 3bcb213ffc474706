"""The patron: somebody important who believes a story, and wants what it promises."""

import re
from collections.abc import Collection
from functools import cache
from random import Random

from msgspec import Struct

from talemill_core.kernel.claims import ACTION, PROMISES, Claim
from talemill_core.retelling.deed_slots import mood_of
from talemill_core.retelling.english import capitalised, words
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.growth import grown_deed, is_growth
from talemill_core.retelling.lies import first_lie, slots_needed, suits_tone
from talemill_core.retelling.romance import without_barred_romance
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.slots import Slots
from talemill_core.retelling.templates import was_used
from talemill_core.text.strings import shorten, tidy
from talemill_core.text.wordlists import load

_KNOWN_PATRON_ODDS = 0.3
_LONGEST_THREAD = 70
_PRONOUN = re.compile(r"\{(he|him|his)\}")
_SOMEBODY = re.compile(
    r"\{(npc|rival|villain|asker|ruler|owner|thing|it|single|lost|one)\}|\bman\b"
)


class Patron(Struct, frozen=True):
    """`demand`, `stake`, `catch` and `way_out` are whole sentences. The stake may name a snag."""

    name: str
    title: str  # empty for one of the campaign's NPCs
    demand: str
    stake: str
    thread: str
    lie: str | None  # None when the story is true
    catch: str
    way_out: str
    is_known: bool = False  # whether the patron is one of the campaign's NPCs


class Job(Struct, frozen=True, forbid_unknown_fields=True):
    """What a patron asks for, and how to get out of it."""

    job: str
    way_out: str
    joke: bool = False


class Offers(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of patrons.toml: for a promise, or for a true story of one mood."""

    threads: list[str]
    stakes: list[str]
    jobs: list[Job]
    catch: str = ""  # only for a true story, as a lie is its own catch
    joke_stakes: list[str] = []


@cache
def offers() -> dict[str, Offers]:
    return load("retelling/patrons", dict[str, Offers])


@cache
def obstacles() -> dict[str, list[str]]:
    """By promise."""
    return load("retelling/obstacles", dict[str, list[str]])


@cache
def true_jobs() -> dict[str, Job]:
    return load("retelling/true_jobs", dict[str, Job])


def draw_patron(
    claim: Claim, setting: Setting, dice: Random, *, avoid: Collection[str] = ()
) -> Patron:
    """`avoid` holds the names and demands of patrons already offered for this story."""
    claim = without_barred_romance(claim, setting)
    deed = grown_deed(claim.deed, next(filter(is_growth, claim.lies), None))
    slots = Slots(claim, deed, setting, dice)
    name, title = _who(setting, slots, dice, avoid)
    slots.add_patron(name)
    first = claim.lies[0] if claim.promise in PROMISES else None
    unproven = "boast" if deed.boast else mood_of(deed)
    table = offers()[first.promise if first else f"true_{unproven}"]

    def suits(*lines: str, joke: bool = False) -> bool:
        fits = suits_tone(lines, joke, setting.tone, deed.grave) and slots.can_cast(lines)
        return fits and slots.can_fill(slots_needed(lines) - kept.keys())

    kept = dict(first.details) if first else {}
    jobs = [job for job in table.jobs if suits(job.job, job.way_out, joke=job.joke)]
    dice.shuffle(jobs)
    if (own := _own_job(claim)) and suits(own.job, own.way_out, joke=own.joke):
        jobs.insert(0, own)
    job = next((job for job in jobs if not was_used(job.job, avoid)), None) or dice.choice(jobs)
    stakes = offers()["true_grave"].stakes if deed.grave else table.stakes
    stakes = [stake for stake in stakes if suits(stake)]
    stakes += [stake for stake in table.joke_stakes if suits(stake, joke=True)]
    stake, thread = dice.choice(stakes), dice.choice([one for one in table.threads if suits(one)])
    # The job may share the lie's people. The stake brings in its own.
    details = slots.draw((job.job, job.way_out, thread, table.catch), kept)
    slots.keep(details)
    catch = slots.fill(table.catch, details)
    if first:
        catch = f"It is not true that {slots.standing(first)}. All that really happened is this:"
        if snags := [snag for snag in obstacles()[first.promise] if suits(snag)]:
            stake = f"{dice.choice(snags)} {stake}"
    demand = slots.fill(f"{{patron}} wants {_with_patron_named(job.job)}.", details)
    lines = (
        demand,
        slots.fill(stake, slots.draw([stake], {}), after=demand),
        shorten(slots.fill(thread, details), _LONGEST_THREAD),
        f"{catch} “{tidy(deed.truth)}”",
        slots.fill(f"{_with_patron_named(job.way_out, always=True)}.", details),
    )
    demand, stake, thread, catch, way_out = map(capitalised, lines)
    lie = first.phrase if first else None
    return Patron(name, title, demand, stake, thread, lie, catch, way_out, is_known=not title)


def _with_patron_named(line: str, always: bool = False) -> str:
    """After somebody else has been named, "his heir" could be theirs."""
    pronoun = _PRONOUN.search(line)
    if not pronoun or not (always or _SOMEBODY.search(line, 0, pronoun.start())):
        return line
    return _PRONOUN.sub("{patron}'s" if pronoun[1] == "his" else "{patron}", line, count=1)


def _own_job(claim: Claim) -> Job | None:
    """The job written for this very lie, or for this kind of act if the story is true."""
    if claim.lies:
        lie = first_lie(claim.lies[0].key)
        return Job(lie.job, lie.way_out, lie.joke) if lie else None
    deed = claim.deed
    return true_jobs().get(deed.kind) if deed.form == ACTION and not deed.grave else None


def _who(setting: Setting, slots: Slots, dice: Random, avoid: Collection[str]) -> tuple[str, str]:
    """An NPC of rank who is not in the story, or else a newcomer, with a title."""

    def is_free(name: str) -> bool:
        return not slots.is_taken(name) and not any(name in offered for offered in avoid)

    ranked = [name for name in setting.npcs if name.lower().partition(" ")[0] in words("ranks")]
    if ranked and dice.random() < _KNOWN_PATRON_ODDS and is_free(name := dice.choice(ranked)):
        return name, ""
    genre, cast = setting.genre, setting.pcs + setting.npcs
    names = [
        f"{dice.choice(fillers(genre, 'honorific'))} {surname}"
        for surname in dice.sample(fillers(genre, "surname"), 8)
    ]
    unused = (name for name in names if not any(name.split()[-1] in known for known in cast))
    # A Senator Prescott would be taken for "the senator" of the story.
    unused = (name for name in unused if not slots.is_taken(name.split()[0]))
    return next(filter(is_free, unused), names[0]), dice.choice(fillers(genre, "title"))
