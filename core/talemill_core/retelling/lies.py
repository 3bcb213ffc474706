"""The lies in the word lists, and which of them suit a story."""

from collections.abc import Iterable, Sequence
from functools import cache
from random import Random
from typing import TypeVar

from msgspec import Struct

from talemill_core.retelling.english import pattern
from talemill_core.retelling.templates import slots_in
from talemill_core.text.wordlists import load

Item = TypeVar("Item")
GENERAL_FILES = ("any", "feat", "success", "effort", "crime", "mishap", "grave", "boast")
ACT_FILES = ("fights", "crimes", "helps", "talk", "travels", "pastimes", "blunders", "words")


class FirstLie(Struct, frozen=True, forbid_unknown_fields=True):
    """A lie that a story can start with, in its three sizes, and the job that comes of it."""

    why: tuple[str, ...]
    promise: str
    changed: str
    phrase: str
    thing: str
    first: str
    short: str
    large: str
    job: str
    way_out: str
    joke: bool = False

    @property
    def lines(self) -> tuple[str, ...]:
        return self.thing, self.first, self.short, self.large, self.job, self.way_out, self.phrase


class LaterLies(Struct, frozen=True, forbid_unknown_fields=True):
    """One motive's table in a file of later/. A finale goes with a first lie's large form."""

    facts: list[str]
    finales: list[str]
    fact_jokes: list[str] = []
    finale_jokes: list[str] = []

    def lines(self, final: bool) -> list[tuple[str, bool]]:
        """Each line, and whether it is a joke."""
        plain, jokes = (self.finales, self.finale_jokes) if final else (self.facts, self.fact_jokes)
        return [(line, False) for line in plain] + [(line, True) for line in jokes]


@cache
def first_lies() -> dict[str, dict[str, FirstLie]]:
    """By the mood or the kind of act that they suit, and then by name."""
    shape = dict[str, dict[str, FirstLie]]
    files = (load(f"retelling/first/{name}", shape) for name in GENERAL_FILES + ACT_FILES)
    return {topic: lies for file in files for topic, lies in file.items()}


def first_lie(key: str) -> FirstLie | None:
    topic, _, name = key.partition(".")
    return first_lies().get(topic, {}).get(name)


@cache
def later_lies(topic: str) -> dict[str, LaterLies]:
    """For a promise, for a "grave" story, or for "any" story."""
    return load(f"retelling/later/{topic}", dict[str, LaterLies])


@cache
def slots_needed(lines: tuple[str, ...]) -> frozenset[str]:
    """But for the patron's own, which every hook can fill."""
    return frozenset().union(*map(slots_in, lines)) - {"patron", "he", "him", "his"}


@cache
def _tells_of_death(lines: tuple[str, ...]) -> bool:
    return any(map(pattern("death").search, lines))


def suits_tone(lines: tuple[str, ...], joke: bool, tone: str, grave: bool) -> bool:
    """A grim or grave story has no jokes, and a gentle one no deaths."""
    if joke and (grave or tone == "grim"):
        return False
    return not (tone == "gentle" and _tells_of_death(lines))


def weighted_order(weighted: Iterable[tuple[Item, float]], dice: Random) -> Sequence[Item]:
    """All the items, shuffled so that one of twice the weight is twice as likely to come first."""
    keyed = [(dice.expovariate(weight), item) for item, weight in weighted]
    return [item for _, item in sorted(keyed, key=lambda pair: pair[0])]
