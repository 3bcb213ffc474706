"""A campaign, some deeds, and short ways to tell them."""

from pathlib import Path
from random import Random

from talemill_core.kernel.claims import Claim
from talemill_core.kernel.gossip import Gossiper, Who, Why
from talemill_core.retelling.reading import read_deed
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.tellings import Retelling, retell
from tests.retelling.sample import load_cases

FANTASY = Setting(
    "fantasy", "wry", ("Wren", "Grom", "Tilda"), ("Widow Pell", "Hagar", "Vane"), ("Carrow",)
)
CASES = load_cases(Path(__file__).with_name("deeds.json"))
RATS = "Killed the rats in Widow Pell's cellar"


def gossiper(why: Why, who: Who = Who.VILLAGER) -> Gossiper:
    if why is Why.ASKED:
        return Gossiper(who, why, "a villager", "put up to it by a priest", None, Who.PRIEST)
    return Gossiper(who, why, "a villager", "for a reason")


def tell(
    text: str, *motives: Why, setting: Setting = FANTASY, seed: int = 0, boast: bool = False
) -> Retelling:
    """The last telling, after one mouth for each motive."""
    dice, claim = Random(seed), Claim(read_deed(text, setting, boast=boast))
    for mouth, why in enumerate(motives or [Why.MONEY], 1):
        retelling = retell(claim, gossiper(why), setting, dice, last=mouth == len(motives) > 1)
        claim = retelling.claim
    return retelling


def the_tune() -> Claim:
    """The rats, after a first mouth has said that they were killed with a tune."""
    claims = (tell(RATS, Why.DAZZLE, seed=seed).claim for seed in range(50))
    return next(claim for claim in claims if claim.phrases[0] == "a tune that kills")
