"""The figure in a story: whoever a later mouth has brought in, for the party or against it."""

from msgspec import Struct

from talemill_core.kernel.claims import Claim, Lie
from talemill_core.retelling.lies import LaterLie
from talemill_core.retelling.templates import first_slot

FOE, FRIEND = "foe", "friend"  # the keys of the lies that bring in a figure
_PERSONS = frozenset({"npc", "rival", "villain", "owner", "ruler"})


class Figure(Struct, frozen=True):
    """The subject of a lie's short form, as in "the abbey cursed the tune"."""

    lie: Lie
    name: str
    is_person: bool  # as a guild, or the watch, is not

    @property
    def side(self) -> str:
        return self.lie.key

    def suits(self, sequel: LaterLie) -> bool:
        return sequel.side == self.side and (self.is_person or not sequel.person)


def figure_in(claim: Claim) -> Figure | None:
    for lie in claim.lies:
        if lie.key in (FOE, FRIEND):
            slot = first_slot(lie.wording)
            return Figure(lie, dict(lie.details)[slot], slot in _PERSONS)
    return None
