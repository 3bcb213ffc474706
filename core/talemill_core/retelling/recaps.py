"""Telling the deed again before a lie that would otherwise lose it."""

from talemill_core.kernel.claims import QUOTED, Deed, Lie
from talemill_core.retelling.deed_nouns import NO_LABEL
from talemill_core.retelling.english import capitalised, word_count
from talemill_core.retelling.slots import Slots

_SHORT_DEED, _QUOTE_AND_LIE = 9, 21  # in words
_REFERENCES = {
    "since {exploit}": "since then",
    "straight after {exploit}": "afterwards",
    "after {exploit}": "afterwards",
    "{during}": "at the time",
    " {through}": "",
    ", which explains {exploit}": "",
    "{exploit}": "all that",
    "{affair}": "all that",
}


def needs_recap(deed: Deed, first: Lie, slots: Slots) -> bool:
    """A quotation always does. So does a deed that would shrink to a poor label, or too soon."""
    if deed.form == QUOTED:
        return True
    affair = slots.fill("{affair}", {})
    if affair.lower() not in slots.of_lie(first).lower():
        return False
    is_short = word_count(slots.fill("{deed}", {})) <= _SHORT_DEED
    return affair == NO_LABEL or (is_short and first.size == 2 and affair.endswith(" incident"))


def leaves_room_for_quote(deed: Deed, lie: str) -> bool:
    """A quotation comes before a lie's large form, if there is not room for both."""
    return deed.form != QUOTED or word_count(f"{deed.truth} {lie}") <= _QUOTE_AND_LIE


def referring_back(wording: str) -> str:
    """A lie's wording, to follow the deed itself."""
    for mention, reference in _REFERENCES.items():
        wording = wording.replace(mention, reference)
    return wording


def with_recap(recap: str, told: str, most: int) -> str:
    """Only a quotation is cut to fit. Any other deed that is too long is left out."""
    if not recap:
        return told
    parts, room = recap.split(), most - word_count(told)
    if len(parts) > room:
        if not recap.endswith("’"):
            return told
        recap = f"{' '.join(parts[:room])}…’"
    return f"{recap}. {capitalised(told)}"
