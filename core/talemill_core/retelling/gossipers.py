"""Rolling who changed a story, and why: two d12 tables."""

from collections.abc import Sequence
from random import Random

from talemill_core.kernel.gossip import PUT_UP_BY, Gossiper, Who, Why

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
    Why.ASKED: PUT_UP_BY,
    Why.TAMPERED: "their memory tampered with",
}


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
