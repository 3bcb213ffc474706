"""What a muddled teller can borrow from the party's other exploits."""

from random import Random

from talemill_core.kernel.claims import ACTION, Deed
from talemill_core.retelling.deed_nouns import noun_slots
from talemill_core.retelling.english import is_plural
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.nouns import kinds_of
from talemill_core.retelling.setting import Setting

_PORTABLE = frozenset({"thing", "treasure", "paper", "vehicle", "food", "drink"})
_MOST_SEARCHED = 4  # deeds


def borrowed_slots(deed: Deed, setting: Setting, dice: Random) -> dict[str, str]:
    """A thing and a person. A grave story borrows nothing, as that might bring in farce."""
    others = [other for other in setting.other_deeds if other.form == ACTION and not other.grave]
    taken = " ".join((deed.truth, *fillers(setting.genre, "ruler"))).lower()
    slots: dict[str, str] = {}
    for other in dice.sample(others, min(len(others), 0 if deed.grave else _MOST_SEARCHED)):
        it = noun_slots(other, setting).get("it", "")
        kinds = kinds_of(it)
        is_owned = it.startswith(("his ", "her ", "their "))  # by somebody in that other story
        if it and not is_owned and not is_plural(it) and it.split()[-1].lower() not in taken:
            if kinds and kinds <= _PORTABLE:
                slots["other_thing"] = it
            elif kinds == {"person"} and other.kind not in ("murder", "slay"):
                slots["other_person"] = it
    return slots
