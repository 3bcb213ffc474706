"""How a teller and a motive bend a story."""

from enum import StrEnum
from functools import cache
from random import Random

from msgspec import Struct

from talemill_core.retelling.english import entries
from talemill_core.rumors.gossip import Gossiper, Who, Why
from talemill_core.wordlists import load

_BENEFIT_OF_THE_DOUBT = 0.6


class Mood(StrEnum):
    UP = "up"
    DOWN = "down"
    EITHER = "either"


class Voice(Struct, frozen=True, forbid_unknown_fields=True):
    slants: str
    lean: int = 0
    frames: tuple[str, ...] = ()

    @property
    def slant(self) -> str:
        return entries(self.slants)[0]


class Voices(Struct, frozen=True, forbid_unknown_fields=True):
    themes: tuple[str, ...]
    who: dict[str, Voice]
    why: dict[str, Voice]


@cache
def voices() -> Voices:
    return load("retelling/voices", Voices)


def voices_of(gossiper: Gossiper) -> tuple[Voice, Voice]:
    """The teller's voice and the motive's."""
    teller = voices().who[gossiper.who_roll.name.lower()]
    if gossiper.why_roll is Why.ASKED:
        return teller, voices().who[(gossiper.instigator or Who.GOSSIP).name.lower()]
    return teller, voices().why[gossiper.why_roll.name.lower()]


def draw_mood(teller: Voice, motive: Voice, dice: Random) -> Mood:
    lean = teller.lean + motive.lean
    flatters = lean > 0 if lean else dice.random() < _BENEFIT_OF_THE_DOUBT
    return Mood.UP if flatters else Mood.DOWN
