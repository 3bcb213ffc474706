"""The words with which each kind of teller may begin."""

from collections.abc import Collection
from functools import cache
from random import Random

from msgspec import Struct

from talemill_core.kernel.gossip import Who
from talemill_core.retelling.english import capitalised, word_count
from talemill_core.text.wordlists import load

_LONGEST_VOICED = 18  # in words: a longer telling has no room for an opening
_ODDS = 0.6


class Voice(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of voices.toml."""

    plain: list[str]
    jokes: list[str]


@cache
def voices() -> dict[str, Voice]:
    return load("retelling/voices", dict[str, Voice])


def in_voice(told: str, who: Who, dice: Random, *, plain: bool, avoid: Collection[str]) -> str:
    """`told` is not yet capitalised. No wording in `avoid` starts as the result does."""
    voice = voices()[who.name.lower()]
    openings = [
        opening
        for opening in (voice.plain if plain else voice.plain + voice.jokes)
        if not any(wording.startswith(opening) for wording in avoid)
    ]
    if word_count(told) > _LONGEST_VOICED or not openings or dice.random() >= _ODDS:
        return told
    opening = dice.choice(openings)
    return f"{opening} {capitalised(told) if opening[-1] in '.!?' else told}"
