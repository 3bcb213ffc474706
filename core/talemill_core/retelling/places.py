"""Moving a deed to another place."""

from collections.abc import Sequence
from random import Random

from talemill_core.retelling.changes import Change
from talemill_core.retelling.deeds import Deed
from talemill_core.retelling.english import words
from talemill_core.retelling.genres import every_filler
from talemill_core.retelling.noun_phrases import NounPhrase

_WITHIN = ("in", "under", "beneath", "inside", "aboard", "near", "outside", "behind")
_PLACE_KINDS = {"terrain", "building", "settlement"}


def move(deed: Deed, places: Sequence[str], dice: Random) -> Change | None:
    """The ford becomes the old mill."""
    if not places or {"it", "there", "that", "which", "where"} & {*deed.rest}:
        return None
    place, movable = dice.choice(places), deed.bends("move")
    if movable and deed.target and not (deed.rest or deed.target.complement or deed.target.owner):
        return Change(f"{deed.text} at {place}", "moved")
    settings = [(word, phrase) for word, phrase in deed.others if _is_place(phrase)]
    if len(settings) != 1 or (deed.target and _PLACE_KINDS & {*deed.target.kinds}):
        return None
    [(word, phrase)] = settings
    if word == "from" and movable and deed.target and deed.target.is_alive and not phrase.is_name:
        return Change(deed.spliced(phrase.start, phrase.end, place), "moved")
    # "Shouted at Dave" and "landed on the roof" are not settings.
    if word in _WITHIN or (
        word in ("at", "on") and (movable or phrase.worded in every_filler("place"))
    ):
        start = phrase.start - len(word) - 1
        if deed.target and start > deed.verb_end:
            return Change(
                deed.spliced(start, phrase.end, f"at {place}"),
                "moved",
                deed.text[start : phrase.end],
            )
    return None


def _is_place(phrase: NounPhrase) -> bool:
    if phrase.owner or phrase.complement or phrase.head.lower() in words("calendar"):
        return False
    known = _PLACE_KINDS & {*phrase.kinds} and (phrase.determiner or phrase.is_name)
    return bool(known or (phrase.is_name and not phrase.kinds)) or phrase.worded in every_filler(
        "place"
    )
