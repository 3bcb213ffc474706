"""What a muddled teller can borrow from the party's other exploits."""

from random import Random

from talemill_core.kernel.claims import ACTION, Deed
from talemill_core.retelling.deed_details import detail_slots
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.setting import Setting

_BORROWED = {"person": "other_person", "item": "other_thing", "vessel": "other_thing"}
_MOST_SEARCHED = 4  # deeds


def borrowed_slots(deed: Deed, setting: Setting, dice: Random) -> dict[str, str]:
    """A thing and a person. A grave story borrows nothing, as that might bring in farce."""
    others = [other for other in setting.other_deeds if other.form == ACTION and not other.grave]
    taken = " ".join((deed.truth, *fillers(setting.genre, "ruler"))).lower()
    slots: dict[str, str] = {}
    for other in dice.sample(others, min(len(others), 0 if deed.grave else _MOST_SEARCHED)):
        for slot, said in detail_slots(other, setting).items():
            if slot in _BORROWED and said.split()[-1].lower() not in taken:
                slots[_BORROWED[slot]] = said
    return slots
