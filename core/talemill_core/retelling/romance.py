"""Keeping children out of every romance. Where age is in doubt, there is no romance."""

from functools import cache

from talemill_core.kernel.claims import Claim, Deed
from talemill_core.retelling.english import pattern
from talemill_core.retelling.sentence import name_forms
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.templates import DETAILS, slots_in

# A deed does not say how old these are.
_FROM_DEED = DETAILS | {"it", "object", "lost", "lost_animal"}


@cache
def is_romantic(lines: tuple[str, ...]) -> bool:
    return any(map(pattern("romance").search, lines))


def casts_from_deed(lines: tuple[str, ...]) -> bool:
    return any(not _FROM_DEED.isdisjoint(slots_in(line)) for line in lines)


def is_plainly_adult(name: str) -> bool:
    return bool(pattern("adult").match(name)) and not pattern("child").search(name)


def allows_romance(deed: Deed, setting: Setting, one: str) -> bool:
    """`one` is the doer who would be the lover, or empty if a player character would be."""
    if any(map(pattern("child").search, (deed.truth, *setting.pcs, *setting.npcs))):
        return False
    cast = name_forms((*setting.pcs, *setting.npcs))
    young = [other.truth for other in setting.other_deeds if pattern("child").search(other.truth)]
    if any(name in truth for truth in young for name in cast):
        return False
    return not one or one in name_forms(setting.pcs) or is_plainly_adult(one)


def without_barred_romance(claim: Claim, setting: Setting) -> Claim:
    """A saved romance is dropped whole if the deed or the cast now rules it out."""
    if not claim.lies:
        return claim
    first = claim.lies[0]
    lines = (first.wording, dict(first.details).get("thing", ""))
    if first.promise != "tie" and not is_romantic(lines):
        return claim
    allowed = allows_romance(claim.deed, setting, "") and not casts_from_deed(lines)
    return claim if allowed else Claim(claim.deed)
