"""Who changed a story, and why, as a campaign keeps it."""

from enum import IntEnum

from talemill_core.kernel.record import Record


class Who(IntEnum):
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


class Gossiper(Record, frozen=True):
    who_roll: Who
    why_roll: Why
    who: str
    why: str
    name: str | None = None  # when the teller is one of the campaign's characters
    instigator: Who | None = None
