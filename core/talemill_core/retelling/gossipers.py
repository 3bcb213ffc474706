"""Who changed a story, and why: two d12 tables."""

from collections.abc import Sequence
from enum import IntEnum
from random import Random

from talemill_core.record import Record


class Who(IntEnum):
    """The d12 for who changed a story."""

    VILLAGER = 1
    GOSSIP = 2
    BARD = 3
    AUTHORITY = 4
    INVOLVED_NPC = 5
    RIVAL = 6
    QUEST_GIVER = 7
    CRIER = 8
    GUILD = 9
    PRIEST = 10
    GOVERNMENT = 11
    ENEMY = 12


class Why(IntEnum):
    """The d12 for why they changed it."""

    MUDDLED = 1
    MONEY = 2
    DAZZLE = 3
    SMEAR = 4
    RIVALRY = 5
    MISCHIEF = 6
    POLITICS = 7
    FAITH = 8
    PERSONAL = 9
    OFFICIALDOM = 10
    ASKED = 11
    TAMPERED = 12


_TELLERS = {
    Who.VILLAGER: "a villager",
    Who.GOSSIP: "the town's busybody",
    Who.BARD: "a bard",
    Who.AUTHORITY: "a local bigwig",
    Who.INVOLVED_NPC: "someone who was there",
    Who.RIVAL: "a rival band",
    Who.CRIER: "a bringer of news",
    Who.GUILD: "a guild",
    Who.PRIEST: "a priest",
    Who.GOVERNMENT: "an agent of the state",
    Who.ENEMY: "an enemy",
}
# Where a genre has no such teller, the one who takes that part.
_GUISES = {
    "scifi": {
        Who.VILLAGER: "a dockhand",
        Who.GOSSIP: "the station's busybody",
        Who.BARD: "a holo star",
        Who.AUTHORITY: "a port official",
        Who.RIVAL: "a rival crew",
        Who.CRIER: "a newscaster",
        Who.GUILD: "a trade combine",
        Who.PRIEST: "a chaplain",
    },
    "modern": {
        Who.VILLAGER: "a neighbour",
        Who.GOSSIP: "the local busybody",
        Who.BARD: "a podcaster",
        Who.RIVAL: "a rival crew",
        Who.CRIER: "a reporter",
        Who.GUILD: "a union rep",
        Who.PRIEST: "a preacher",
        Who.GOVERNMENT: "a government agent",
    },
    "horror": {
        Who.VILLAGER: "a local",
        Who.BARD: "a pulp novelist",
        Who.RIVAL: "a rival investigator",
        Who.CRIER: "a reporter",
        Who.GUILD: "a learned society",
        Who.GOVERNMENT: "a government agent",
    },
    "western": {
        Who.VILLAGER: "a homesteader",
        Who.BARD: "a dime novelist",
        Who.AUTHORITY: "a cattle baron",
        Who.RIVAL: "a rival gang",
        Who.CRIER: "a newspaperman",
        Who.GUILD: "a railroad man",
        Who.PRIEST: "a preacher",
        Who.GOVERNMENT: "a federal agent",
    },
    "pirates": {
        Who.VILLAGER: "a fishwife",
        Who.GOSSIP: "the port's busybody",
        Who.BARD: "a shantyman",
        Who.AUTHORITY: "a harbourmaster",
        Who.RIVAL: "a rival crew",
        Who.GUILD: "a trading company",
        Who.PRIEST: "a ship's chaplain",
        Who.GOVERNMENT: "an agent of the Crown",
    },
}
_PUT_UP_BY = "put up to it by "
_MOTIVES = {
    Why.MUDDLED: "in an honest muddle",
    Why.MONEY: "for money",
    Why.DAZZLE: "to dazzle",
    Why.SMEAR: "to blacken your name",
    Why.RIVALRY: "to raise or ruin a rival",
    Why.MISCHIEF: "to stir up trouble",
    Why.POLITICS: "to suit their politics",
    Why.FAITH: "to suit their faith",
    Why.PERSONAL: "out of love or spite for those in it",
    Why.OFFICIALDOM: "with an eye on those in charge",
    Why.ASKED: _PUT_UP_BY,
    Why.TAMPERED: "their memory tampered with",
}


class Gossiper(Record, frozen=True):
    """One mouth that a story passes through: the two rolls, and their words."""

    who_roll: Who
    why_roll: Why
    who: str
    why: str
    name: str | None = None  # when the teller is one of the campaign's characters
    instigator: Who | None = None

    @property
    def asker(self) -> str:
        """Who put them up to it, or nothing. Saves hold those words only as part of `why`."""
        return self.why.removeprefix(_PUT_UP_BY).partition(" (who ")[0] if self.instigator else ""


def roll_gossiper(
    dice: Random, giver: str | None = None, involved: Sequence[str] = (), genre: str = "any"
) -> Gossiper:
    """Roll for an exploit with this quest giver and these NPCs. The genre changes only words."""
    who, teller, name = _roll_who(dice, giver, involved, genre)
    why = Why(dice.randint(1, 12))
    if why is not Why.ASKED:
        return Gossiper(who, why, teller, _MOTIVES[why], name)
    instigator, asker, _ = _roll_who(dice, giver, involved, genre)
    while asker == teller:  # nobody puts themselves up to it
        instigator, asker, _ = _roll_who(dice, giver, involved, genre)
    return Gossiper(who, why, teller, _MOTIVES[why] + asker, name, instigator)


def _roll_who(
    dice: Random, giver: str | None, involved: Sequence[str], genre: str
) -> tuple[Who, str, str | None]:
    who = Who(dice.randint(1, 12))
    while who is Who.QUEST_GIVER and giver is None:
        who = Who(dice.randint(1, 12))
    if who is Who.QUEST_GIVER:
        return who, f"{giver} (who set the task)", giver
    if who is Who.INVOLVED_NPC and involved:
        name = dice.choice(involved)
        return who, f"{name} (who was there)", name
    return who, _GUISES.get(genre, {}).get(who, _TELLERS[who]), None
