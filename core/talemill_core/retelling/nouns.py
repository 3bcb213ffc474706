"""The nouns we know: their kinds, and the ladders they stand on."""

from collections import defaultdict
from functools import cache

from msgspec import Struct

from talemill_core.retelling.english import entries, plural
from talemill_core.text.wordlists import load


class Kind(Struct, frozen=True, forbid_unknown_fields=True):
    others: str
    ladders: dict[str, list[str]] = {}
    epithets: dict[str, str] = {}
    topic: str = ""
    alive: bool = False
    people: bool = False
    multiplies: bool = False


class Rung(Struct, frozen=True):
    kind: str
    genre: str
    above: tuple[str, ...]


class Noun(Struct, frozen=True):
    singular: str
    kinds: tuple[str, ...]
    rungs: tuple[Rung, ...]


@cache
def kinds() -> dict[str, Kind]:
    return load("retelling/nouns", dict[str, Kind])


@cache
def nouns() -> dict[str, Noun]:
    """Every noun, under its singular and its plural in lower case."""
    kinds_of: dict[str, dict[str, None]] = defaultdict(dict)
    rungs_of: dict[str, list[Rung]] = defaultdict(list)
    for name, kind in kinds().items():
        for word in entries(kind.others):
            kinds_of[word][name] = None
        for genre, ladders in kind.ladders.items():
            for ladder in ladders:
                steps = [entries(step) for step in ladder.split(">")]
                arrivals = tuple(step[0] for step in steps)
                for height, step in enumerate(steps):
                    rung = Rung(name, genre, arrivals[height + 1 :])
                    for word in step:
                        kinds_of[word][name] = None
                        rungs_of[word].append(rung)
    known = [Noun(word, tuple(names), tuple(rungs_of[word])) for word, names in kinds_of.items()]
    return {plural(n.singular).lower(): n for n in known} | {n.singular.lower(): n for n in known}


@cache
def epithets() -> frozenset[str]:
    lists = [listed for kind in kinds().values() for listed in kind.epithets.values()]
    return frozenset(entries(",".join(lists)))
