"""How a teller and a motive bend a story."""

from enum import StrEnum
from functools import cache

from msgspec import Struct

from talemill_core.kernel.gossip import Gossiper, Who, Why
from talemill_core.retelling.english import entries
from talemill_core.text.wordlists import load

_DECIDED = 2  # a lean this strong rules out the opposite sort of twist


class Mood(StrEnum):
    UP = "up"
    DOWN = "down"
    EITHER = "either"


class Spin(StrEnum):
    """What a line does to the heroes' name. Its value is its mark in the data."""

    PRAISE = "+"
    NEUTRAL = "."
    SCORN = "-"
    ACCUSATION = "!"
    USURPED = "="


_SPINS = {
    Mood.UP: {Spin.PRAISE, Spin.NEUTRAL},
    Mood.DOWN: {Spin.SCORN, Spin.ACCUSATION, Spin.USURPED},
    Mood.EITHER: set(Spin),
}


class Voice(Struct, frozen=True, forbid_unknown_fields=True):
    slants: str
    lean: int = 0


class Voices(Struct, frozen=True, forbid_unknown_fields=True):
    themes: tuple[str, ...]
    grief: str
    who: dict[str, Voice]
    why: dict[str, Voice]


class Bias(Struct, frozen=True):
    """A teller and a motive together."""

    slants: tuple[str, ...]
    leading: tuple[str, str]  # the slant that each is known for
    pair: str  # the topic of the twists written for just these two
    mood: Mood

    @property
    def spins(self) -> set[Spin]:
        return _SPINS[self.mood]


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
