"""Rolling who changed a story, and why: two d12 tables."""

from collections.abc import Sequence
from random import Random

from talemill_core.kernel.gossip import Gossiper, Who, Why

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
    Why.ASKED: "put up to it by {instigator}",
    Why.TAMPERED: "their memory tampered with",
}


def roll_gossiper(dice: Random, giver: str | None = None, involved: Sequence[str] = ()) -> Gossiper:
    """Roll for an exploit with this quest giver and these NPCs."""
    who, teller, name = _roll_who(dice, giver, involved)
    why = Why(dice.randint(1, 12))
    if why is not Why.ASKED:
        return Gossiper(who, why, teller, _MOTIVES[why], name)
    instigator, asker, _ = _roll_who(dice, giver, involved)
    while asker == teller:  # nobody puts themselves up to it
        instigator, asker, _ = _roll_who(dice, giver, involved)
    return Gossiper(who, why, teller, _MOTIVES[why].format(instigator=asker), name, instigator)


def _roll_who(
    dice: Random, giver: str | None, involved: Sequence[str]
) -> tuple[Who, str, str | None]:
    who = Who(dice.randint(1, 12))
    while who is Who.QUEST_GIVER and giver is None:
        who = Who(dice.randint(1, 12))
    if who is Who.QUEST_GIVER:
        return who, f"{giver} (who set the task)", giver
    if who is Who.INVOLVED_NPC and involved:
        name = dice.choice(involved)
        return who, f"{name} (who was there)", name
    return who, _TELLERS[who], None
