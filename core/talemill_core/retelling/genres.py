"""What sort of world a deed comes from, and the furniture of that world."""

import re
from collections.abc import Collection
from functools import cache
from itertools import pairwise

from msgspec import Struct

from talemill_core.retelling.english import entries, plural
from talemill_core.retelling.nouns import Noun, Rung, kinds, nouns
from talemill_core.wordlists import load

ANY, HORROR = "any", "horror"


class Genre(Struct, frozen=True, forbid_unknown_fields=True):
    slots: dict[str, str]
    cues: str = ""
    borrows: str = ""
    familiar: bool = False


@cache
def genres() -> dict[str, Genre]:
    return load("retelling/genres", dict[str, Genre])


@cache
def _cues(genre: str) -> dict[str, int]:
    """What each word counts for: a listed cue outweighs a ladder's noun, a longer one a shorter."""
    own = [form for form, noun in nouns().items() if genre != ANY and _belongs_only_to(genre, noun)]
    weights = {form: 3 for form in own if " " in form}
    if genres()[genre].familiar:
        weights = dict.fromkeys(own, 1) | weights
    for cue in entries(genres()[genre].cues):
        weights[cue] = weights[plural(cue)] = 2 * len(cue.split())
    return weights


def _belongs_only_to(genre: str, noun: Noun) -> bool:
    rungs = [rung for rung in noun.rungs if rung.below or not kinds()[rung.kind].menace]
    return {rung.genre for rung in rungs} == {genre}


def genre_of(*texts: str) -> str:
    """The genre of the first of these texts to show one."""
    for text in texts:
        singles = re.findall(r"\w+", text.lower())
        terms = {*singles, *map(" ".join, pairwise(singles))}
        scores = {name: sum(_cues(name).get(term, 0) for term in terms) for name in genres()}
        if any(scores.values()):
            return max(scores, key=scores.__getitem__)
    return ANY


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
    familiar = [name for name in genres() if genre == ANY and genres()[name].familiar]
    for wanted in ([genre], [ANY], [genres()[genre].borrows, *familiar]):
        if suited := [rung for rung in rungs if rung.genre in wanted]:
            return suited
    return []
