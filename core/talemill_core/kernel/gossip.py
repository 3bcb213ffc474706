"""Who changed a story, and why, as a campaign keeps it."""

from enum import IntEnum

from talemill_core.kernel.record import Record

PUT_UP_BY = "put up to it by "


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
        return self.why.removeprefix(PUT_UP_BY).partition(" (who ")[0] if self.instigator else ""
