from itertools import product
from pathlib import Path
from random import Random

from talemill_core.retelling import Names, retell
from talemill_core.retelling.gossipers import Gossiper, Who, Why, roll_gossiper

DEEDS = (Path(__file__).parent / "deeds.txt").read_text(encoding="utf-8").splitlines()
PANEL = (Path(__file__).parent / "panel.txt").read_text(encoding="utf-8").splitlines()
CAST = Names(pcs=("Strold", "Brenna"), npcs=("Hagar", "Wolf", "Two Rivers", "Dr. Vey"))
NOBODY = Names()


def gossiper(who, why):
    return Gossiper(who, why, "", "", instigator=Who.GUILD if why is Why.ASKED else None)


def tellings(deed, who, why, names=NOBODY, times=40):
    return [retell(deed, deed, gossiper(who, why), names, Random(seed)) for seed in range(times)]


def by_everyone(deed, names=NOBODY):
    dice = Random(0)
    return [retell(deed, deed, gossiper(*pair), names, dice) for pair in product(Who, Why)]


def chain(deed, seed, length=5, names=CAST):
    dice, told = Random(seed), [deed]
    for _ in range(length):
        teller = roll_gossiper(dice, "Hagar", ["Dr. Vey"])
        told.append(retell(deed, told[-1], teller, names, dice))
    return told[1:]
