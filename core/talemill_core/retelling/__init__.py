"""Retellings of a deed, and the patrons who believe them."""

from collections.abc import Collection
from itertools import product
from random import Random

from msgspec import Struct

from talemill_core.rumors.gossip import Gossiper
from talemill_core.text import shorten

__all__ = ["Names", "Patron", "draw_patron", "retell"]


class Names(Struct, frozen=True):
    """The campaign's active characters."""

    pcs: tuple[str, ...] = ()
    npcs: tuple[str, ...] = ()


class Patron(Struct, frozen=True):
    name: str
    title: str
    demand: str
    stake: str
    thread: str


def retell(
    truth: str,
    told: str,
    gossiper: Gossiper,
    names: Names,
    dice: Random,
    avoid: Collection[str] = (),
) -> str:
    hows = ("blindfolded", "for a bet", "by accident", "in disguise", "twice over", "for pay")
    whens = ("at midnight", "at dawn", "in a storm", "before a crowd", "in record time")
    deed = shorten(truth.rstrip("."), 250)
    wordings = [f"{deed}, {how}, {when}" for how, when in product(hows, whens)]
    return dice.choice([w for w in wordings if w != told and w not in avoid] or wordings)


def draw_patron(told: str, names: Names, dice: Random) -> Patron:
    firsts, lasts = ("Ilse", "Odo", "Maren", "Tobit", "Yara"), ("Varn", "Quill", "Thorne", "Okoro")
    taken = {*names.pcs, *names.npcs}
    name = dice.choice([n for n in map(" ".join, product(firsts, lasts)) if n not in taken])
    return Patron(
        name,
        "the richest person in the district",
        f"{name} wants the same done again, on ten times the scale.",
        "Success pays a fortune.",
        f"Repeat the feat for {name}",
    )
