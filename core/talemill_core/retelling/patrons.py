"""The patron: somebody important who believes a story, and wants what it promises."""

from collections.abc import Collection
from copy import copy
from functools import cache
from random import Random

from msgspec import Struct
from msgspec.structs import astuple, replace

from talemill_core.kernel.claims import ACTION, PROMISES, Claim
from talemill_core.retelling.deed_slots import mood_of
from talemill_core.retelling.english import capitalised, words
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.growth import grown_deed, is_growth
from talemill_core.retelling.plots import Hook, Plot, alternatives, plot_of
from talemill_core.retelling.romance import without_barred_romance
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.slots import Slots, cast_of
from talemill_core.retelling.templates import slots_in, was_used
from talemill_core.text.strings import shorten, tidy
from talemill_core.text.wordlists import load

_KNOWN_PATRON_ODDS = 0.3
_LONGEST_THREAD = 70


class Patron(Struct, frozen=True):
    """`demand`, `stake`, `catch` and `way_out` are whole sentences."""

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
def true_jobs() -> dict[str, Job]:
    return load("retelling/true_jobs", dict[str, Job])


def draw_patron(
    claim: Claim, setting: Setting, dice: Random, *, avoid: Collection[str] = ()
) -> Patron:
    """`avoid` holds the names and demands of patrons already offered for this story."""
    claim = without_barred_romance(claim, setting)
    deed = grown_deed(claim.deed, next(filter(is_growth, claim.lies), None))
    slots = Slots(claim, deed, setting, dice)
    plot = plot_of(claim.lies[0].key) if claim.lies else None
    hook = _plotted(plot, claim, slots, dice, avoid, setting.tone == "gentle") if plot else None
    grown = _grown(plot, claim) if plot and hook else ""
    if hook:
        slots.casting.take((hook.job, hook.stake))  # a Captain would be taken for "the captain"
    slots.casting.take(claim.phrases)
    name, title = _who(setting, _known_patrons(hook, setting), slots, dice, avoid)
    gossip = copy(slots)  # which still says "Cal's brother", where a patron says "your brother"
    slots.add_patron(name)
    hook = hook or _general(claim, slots, dice, avoid)
    details = slots.draw((*astuple(hook), grown), cast_of(claim))
    demand = slots.fill(f"{{patron}} wants {hook.job}.", details)
    if grown:
        demand = f"By now the tale has grown: {gossip.fill(grown, details)}. {demand}"
    truth = tidy(deed.truth)
    lines = (
        demand,
        slots.fill(hook.stake, details, after=demand),
        shorten(slots.fill(hook.thread, details), _LONGEST_THREAD),
        f"{slots.fill(hook.catch, details)} “{truth}”" + "." * (truth[-1:] not in ".!?"),
        slots.fill(f"{hook.way_out}.", details, after=demand),
    )
    demand, stake, thread, catch, way_out = map(capitalised, lines)
    lie = claim.lies[0].phrase if claim.promise in PROMISES else None
    return Patron(name, title, demand, stake, thread, lie, catch, way_out, is_known=not title)


def _plotted(
    plot: Plot, claim: Claim, slots: Slots, dice: Random, avoid: Collection[str], is_gentle: bool
) -> Hook | None:
    """A hook that was written for this very lie, unless each has been offered."""
    large = alternatives(plot.large)[-1]
    hooks = dice.sample(plot.hooks, len(plot.hooks))
    for hook in sorted(hooks, key=lambda hook: is_gentle and hook.is_harsh):
        suits = slots.suits((*astuple(hook), large), joke=plot.joke, dark=plot.dark)
        if suits and not was_used(hook.job, avoid):
            return replace(hook, catch=_catch(hook.catch, claim))
    return None


def _grown(plot: Plot, claim: Claim) -> str:
    """The lie's large form, which its jobs rest on, if no mouth has told it yet."""
    large = alternatives(plot.large)
    return "" if claim.lies[0].wording in large else large[-1]


def _general(claim: Claim, slots: Slots, dice: Random, avoid: Collection[str]) -> Hook:
    """One for any lie with this promise, or for a true story."""
    deed = claim.deed
    unproven = "boast" if deed.boast else mood_of(deed)
    table = offers()[claim.promise if claim.promise in PROMISES else f"true_{unproven}"]
    jobs = dice.sample(table.jobs, len(table.jobs))
    if not claim.lies and deed.form == ACTION and not deed.grave and deed.kind in true_jobs():
        jobs.insert(0, true_jobs()[deed.kind])
    jobs = [job for job in jobs if slots.suits((job.job, job.way_out), joke=job.joke)]
    job = next((job for job in jobs if not was_used(job.job, avoid)), None) or dice.choice(jobs)
    stakes = offers()["true_grave"].stakes if deed.grave else table.stakes
    stakes = [stake for stake in stakes if slots.suits((stake,))]
    stakes += [stake for stake in table.joke_stakes if slots.suits((stake,), joke=True)]
    thread = dice.choice([thread for thread in table.threads if slots.suits((thread,))])
    catch = table.catch or _catch("This part is made up: {lie}.", claim)
    return Hook(job.job, dice.choice(stakes), catch, job.way_out, thread)


def _catch(denial: str, claim: Claim) -> str:
    origin = "It all began as a boast:" if claim.deed.boast else "All that really happened is this:"
    return f"{denial} {origin}"


def _known_patrons(hook: Hook | None, setting: Setting) -> list[str]:
    """The NPCs of rank. If the job says "his daughter", the title must show which pronoun fits."""
    titles = words("ranks")
    if hook and slots_in(hook.job) & {"he", "him", "his"}:
        titles &= words("he", "she")
    return [name for name in setting.npcs if name.lower().partition(" ")[0] in titles]


def _who(
    setting: Setting, ranked: list[str], slots: Slots, dice: Random, avoid: Collection[str]
) -> tuple[str, str]:
    """An NPC of rank who is not in the story, or else a newcomer, with a title."""

    def is_free(name: str) -> bool:
        # A Senator Prescott would be taken for "the senator" of the story.
        is_cast = slots.casting.is_taken(name) or slots.casting.is_taken(name.split()[0])
        return not is_cast and not any(name in offered for offered in avoid)

    if ranked and dice.random() < _KNOWN_PATRON_ODDS and is_free(name := dice.choice(ranked)):
        return name, ""
    genre, cast = setting.genre, setting.pcs + setting.npcs
    names = [
        f"{dice.choice(fillers(genre, 'honorific'))} {surname}"
        for surname in dice.sample(fillers(genre, "surname"), 8)
    ]
    unused = (name for name in names if not any(name.split()[-1] in known for known in cast))
    return next(filter(is_free, unused), names[0]), dice.choice(fillers(genre, "title"))
