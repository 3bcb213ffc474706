"""What kind of deed a verb and its object make."""

import re
from collections import defaultdict
from enum import StrEnum
from functools import cache

from msgspec import Struct

from talemill_core.retelling.english import entries, words
from talemill_core.retelling.noun_phrases import NounPhrase
from talemill_core.retelling.tokens import Token
from talemill_core.text.wordlists import load


class Tone(StrEnum):
    TRIUMPH = "triumph"
    CRIME = "crime"
    BLUNDER = "blunder"
    SMALL = "small"
    UNKNOWN = "unknown"


class Feat(Struct, frozen=True, forbid_unknown_fields=True):
    objects: str
    tone: Tone = Tone.UNKNOWN
    verbs: str = ""
    loose: str = ""
    swaps: dict[str, str] = {}
    keeps: str = ""
    bends: str = ""
    groups: str = ""
    takes_partner: bool = False


class Sense(Struct, frozen=True):
    feat: str
    is_sure: bool  # it holds even for an object that we don't know
    particle: str  # the words that must follow the object


@cache
def feats() -> dict[str, Feat]:
    return load("retelling/feats", dict[str, Feat])


@cache
def senses() -> dict[str, list[Sense]]:
    found = defaultdict(list)
    for name, feat in feats().items():
        for entry in entries(feat.verbs) + entries(feat.loose):
            verb, _, particle = entry.partition(" … ")
            found[verb].append(Sense(name, entry in entries(feat.verbs), particle))
    return dict(found)


@cache
def _past_tenses() -> frozenset[str]:
    return words("pasts") | {verb.split()[0] for verb in senses()}


def is_past(token: Token) -> bool:
    stem = re.sub("^(out|over|under|mis|re|un)-?(?=...)", "", token.word)
    regular = re.fullmatch("[a-z-]{2,}[a-df-z]ed", token.word) and token.word not in words(
        "not_verbs"
    )
    return bool(regular) or not _past_tenses().isdisjoint((token.word, stem))


def sense_of(verb: str, target: NounPhrase | None, following: str) -> Sense | None:
    """The verb's sense with this object. A tie goes to the feat that comes first in the data."""

    def fits(sense: Sense) -> bool:
        objects = entries(feats()[sense.feat].objects)
        if sense.particle and not f"{following} ".startswith(f"{sense.particle} "):
            return False
        if "anything" in objects:
            return True
        if target is None:
            return "none" in objects and sense.is_sure
        if target.kinds:
            return any(kind in objects for kind in target.kinds)
        return sense.is_sure and target.head not in words("abstractions")

    fitting = filter(fits, senses().get(verb, ()))
    return max(fitting, key=lambda sense: len(sense.particle), default=None)
