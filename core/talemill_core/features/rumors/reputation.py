"""The reputation check, and its exact odds.

Party die *i* belongs to exploit *i*. The highest GM die says what the party is known for. A GM face
on one party die distorts a story in passing, and on several for good. Party dice that all match
give the players control instead.
"""

from collections.abc import Sequence
from math import comb, perm
from typing import TYPE_CHECKING, NamedTuple

from talemill_core.kernel.game import Distortion, Rules

if TYPE_CHECKING:
    from fractions import Fraction


class Verdict(NamedTuple):
    known_for: int | None
    distortion: Distortion
    exploit: int | None


def judge(party: Sequence[int], gm: Sequence[int], *, capped: bool) -> Verdict:
    known_for = max(gm) if max(gm) <= len(party) else None
    if len(party) >= 2 and len(set(party)) == 1:
        return Verdict(known_for, Distortion.CONTROL, None)
    faces = {max(gm)} if capped else set(gm)
    matched = [number for number, face in enumerate(party, 1) if face in faces]
    repeated = [number for number in matched if party.count(party[number - 1]) > 1]
    if repeated:
        return Verdict(known_for, Distortion.PERMANENT, known_for or repeated[0])
    if matched:
        return Verdict(known_for, Distortion.PASSING, known_for or matched[0])
    return Verdict(known_for, Distortion.NONE, None)


def chance_known(exploits: int, factors: int, rules: Rules) -> "Fraction":
    from fractions import Fraction  # it brings `decimal`, which start-up can do without

    return Fraction(min(exploits, rules.die), rules.die) ** (factors + 1)


def distortion_chances(exploits: int, factors: int, rules: Rules) -> "dict[Distortion, Fraction]":
    """Counted by how many different faces the GM shows, which is all that matching depends on."""
    from fractions import Fraction

    sides = rules.die
    gm_dice = 1 if rules.cap else factors + 1
    ways = dict.fromkeys(Distortion, 0)
    for faces in range(1, min(gm_dice, sides) + 1):
        gm_ways = comb(sides, faces) * _ways_to_show_all(faces, gm_dice)
        for distortion, party_ways in _party_ways(exploits, faces, sides).items():
            ways[distortion] += gm_ways * party_ways
    return {kind: Fraction(count, sides ** (gm_dice + exploits)) for kind, count in ways.items()}


def _ways_to_show_all(faces: int, dice: int) -> int:
    return sum((-1) ** gone * comb(faces, gone) * (faces - gone) ** dice for gone in range(faces))


def _party_ways(dice: int, faces: int, sides: int) -> dict[Distortion, int]:
    others = sides - faces
    unmatched = others**dice
    matched_singly = sum(
        comb(faces, hits) * perm(dice, hits) * others ** (dice - hits)
        for hits in range(1, min(faces, dice) + 1)
    )
    alike_unmatched, alike_matched = (others, faces) if dice >= 2 else (0, 0)
    return {
        Distortion.NONE: unmatched - alike_unmatched,
        Distortion.PASSING: matched_singly,
        Distortion.PERMANENT: sides**dice - unmatched - matched_singly - alike_matched,
        Distortion.CONTROL: alike_unmatched + alike_matched,
    }
