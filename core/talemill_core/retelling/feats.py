"""What kind of deed a verb and its object make."""

from collections import defaultdict
from enum import IntEnum
from functools import cache

from msgspec import Struct

from talemill_core.retelling.english import entries, words
from talemill_core.retelling.noun_phrases import NounPhrase
from talemill_core.wordlists import load


class Feat(Struct, frozen=True, forbid_unknown_fields=True):
    objects: str
    verbs: str = ""
    loose: str = ""
    swaps: dict[str, str] = {}
    keeps: str = ""
    groups: str = ""
    hostile: bool = False


class Claim(IntEnum):
    """How strongly a feat lays claim to a verb."""

    SURE = 0
    LOOSE = 1
    SWAP = 2


class Sense(Struct, frozen=True):
    feat: str
    claim: Claim
    particle: str = ""  # the words that must follow the object


@cache
def feats() -> dict[str, Feat]:
    return load("retelling/feats", dict[str, Feat])


@cache
def senses() -> dict[str, list[Sense]]:
    found = defaultdict(list)
    for name, feat in feats().items():
        lists = (feat.verbs, feat.loose, ",".join(feat.swaps.values()))
        for claim, verbs in zip(Claim, lists, strict=True):
            for entry in entries(verbs):
                verb, _, particle = entry.partition(" … ")
                found[verb].append(Sense(name, claim, particle))
    return dict(found)


@cache
def past_tenses() -> frozenset[str]:
    return words("pasts") | {verb.split()[0] for verb in senses()}


def sense_of(verb: str, target: NounPhrase | None, following: str, was: str) -> Sense | None:
    """The verb's sense with this object. `was` is the feat that the story began as."""
    possible = [sense for sense in senses().get(verb, ()) if _follows(sense.particle, following)]
    if target and not target.kinds and target.head in words("abstractions"):
        return None
    object_kinds = {*target.kinds} if target else {"none"}
    fitting = [s for s in possible if object_kinds & {*entries(feats()[s.feat].objects)}]
    if not object_kinds or (target is None and " " in verb):
        fitting = [s for s in possible if s.claim is Claim.SURE or s.feat == was]
    fitting = [s for s in fitting if s.claim is not Claim.SWAP or s.feat == was or object_kinds]
    return min(fitting, key=lambda sense: _rank(sense, was), default=None)


def _follows(particle: str, following: str) -> bool:
    return not particle or f"{following} ".startswith(f"{particle} ")


def _rank(sense: Sense, was: str) -> tuple[int, ...]:
    """The lowest wins; a tie goes to the feat that comes first in the data."""
    return -len(sense.particle), sense.claim is Claim.SWAP, sense.feat != was
