"""How a teller and a motive bend a story."""

from enum import StrEnum
from functools import cache

from msgspec import Struct

from talemill_core.retelling.english import entries
from talemill_core.rumors.gossip import Gossiper, Who, Why
from talemill_core.wordlists import load

_DECIDED = 2  # a lean this strong rules out the opposite sort of twist


class Mood(StrEnum):
    UP = "up"
    DOWN = "down"
    EITHER = "either"


class Voice(Struct, frozen=True, forbid_unknown_fields=True):
    slants: str
    lean: int = 0


class Voices(Struct, frozen=True, forbid_unknown_fields=True):
    themes: tuple[str, ...]
    who: dict[str, Voice]
    why: dict[str, Voice]


class Bias(Struct, frozen=True):
    """A teller and a motive together."""

    slants: tuple[str, ...]
    leading: tuple[str, str]  # the slant that each is known for
    pair: str  # the topic of the twists written for just these two
    mood: Mood


@cache
def voices() -> Voices:
    return load("retelling/voices", Voices)


def bias_of(gossiper: Gossiper) -> Bias:
    who, why = gossiper.who_roll.name.lower(), gossiper.why_roll.name.lower()
    teller = voices().who[who]
    if gossiper.why_roll is Why.ASKED:
        motive = voices().who[(gossiper.instigator or Who.GOSSIP).name.lower()]
    else:
        motive = voices().why[why]
    lean = teller.lean + motive.lean
    mood = Mood.EITHER if abs(lean) < _DECIDED else Mood.UP if lean > 0 else Mood.DOWN
    tellers, motives = entries(teller.slants), entries(motive.slants)
    return Bias(tellers + motives, (tellers[0], motives[0]), f"{who}/{why}", mood)
