"""The genres: their people, places and props, and how a campaign's genre is guessed."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from msgspec import Struct

from talemill_core.retelling.english import entries, plural
from talemill_core.text.wordlists import load

ANY = "any"
_FEWEST_CUES = 2


class Genre(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of genres.toml."""

    slots: dict[str, str]
    cues: str = ""
    borrows: str = ""


@cache
def genres() -> dict[str, Genre]:
    return load("retelling/genres", dict[str, Genre])


def fillers(genre: str, slot: str) -> tuple[str, ...]:
    return entries(genres()[genre].slots.get(slot) or genres()[ANY].slots.get(slot, ""))


def party_of(genre: str) -> str:
    return fillers(genre, "party")[0]


def infer_genre(texts: Iterable[str]) -> str:
    """The genre with at least two different cues, and half as many again as any other has.

    A capitalised cue may be part of a name, so it counts for half.
    """
    weights: dict[str, float] = {}
    for text in texts:
        singles = re.findall(r"\w+", text)
        for term in (*singles, *map(" ".join, pairwise(singles))):
            key = term.lower()
            weights[key] = max(weights.get(key, 0), 1 if term == key else 0.5)
    scores = {name: _score(name, weights) for name in genres()}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return best if scores[best] >= max(_FEWEST_CUES, 1.5 * scores[second]) else ANY


def _score(genre: str, weights: dict[str, float]) -> float:
    return sum(max(weights.get(one, 0), weights.get(many, 0)) for one, many in _cues(genre))


@cache
def _cues(genre: str) -> list[tuple[str, str]]:
    return [(cue, plural(cue)) for cue in entries(genres()[genre].cues)]
