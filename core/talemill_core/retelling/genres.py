"""What sort of world a deed comes from, and the furniture of that world."""

import re
from collections.abc import Collection
from functools import cache
from itertools import pairwise

from msgspec import Struct

from talemill_core.retelling.english import entries, plural
from talemill_core.retelling.nouns import Rung, nouns
from talemill_core.text.wordlists import load

ANY, HORROR = "any", "horror"


class Genre(Struct, frozen=True, forbid_unknown_fields=True):
    slots: dict[str, str]
    cues: str = ""
    borrows: str = ""


@cache
def genres() -> dict[str, Genre]:
    return load("retelling/genres", dict[str, Genre])


@cache
def _cues(genre: str) -> dict[str, int]:
    """What each term counts for. Of a ladder's nouns, only monsters and compounds are firm cues."""
    weights = {
        form: 3 if " " in form else 1
        for form, noun in nouns().items()
        if (" " in form or noun.kinds == ("monster",))
        if genre != ANY and {rung.genre for rung in noun.rungs} == {genre}
    }
    for cue in entries(genres()[genre].cues):
        weights[cue] = weights[plural(cue)] = 2 * len(cue.split())
    return weights


def genre_of(text: str) -> str:
    singles = re.findall(r"\w+", text.lower())
    terms = {*singles, *map(" ".join, pairwise(singles))}
    scores = {name: sum(_cues(name).get(term, 0) for term in terms) for name in genres()}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ANY


def genre_that_offers(fillings: Collection[str]) -> str:
    """The genre that a telling was made in, if what fills its slots gives that away."""
    lowered = {filling.lower() for filling in fillings}
    for name, genre in genres().items():
        offered = {filler.lower() for filler in entries(",".join(genre.slots.values()))}
        if lowered & offered - {"the party"}:
            return name
    return ANY


def fillers(genre: str, slot: str) -> tuple[str, ...]:
    return entries(genres()[genre].slots.get(slot) or genres()[ANY].slots.get(slot, ""))


def every_filler(slot: str) -> list[str]:
    return [filler for genre in genres() for filler in fillers(genre, slot)]


def rungs_in(genre: str, rungs: list[Rung]) -> list[Rung]:
    """Of a noun's rungs, those on the ladders that best suit the genre."""
    for wanted in (genre, ANY, genres()[genre].borrows):
        if suited := [rung for rung in rungs if rung.genre == wanted]:
            return suited
    return []
