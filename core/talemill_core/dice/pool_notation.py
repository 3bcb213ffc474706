"""The notation of one pool: `4d6`, and whatever keeps, rerolls or explodes its dice."""

import re

from talemill_core.dice.cursor import Cursor
from talemill_core.dice.expression import (
    FUDGE,
    MAX_DICE,
    MAX_SIDES,
    Condition,
    Pool,
    Selection,
    plain_die,
)

POOL = r"(?:(?P<count>[0-9]+) ?)?d(?: ?(?P<sides>[0-9]+|%)|f)"
COMPARISON = r"[<>]=?|==?"
ADVANTAGE = (
    r"(?P<bracket>[(\[])?(?:with |w/ ?|at )?(?P<edge>adv(?:antage)?|dis(?:adv(?:antage)?)?)"
    r"(?(bracket)[)\]]|(?![\w'-]*[^\W\d])(?!\d))"
)

# After a space, only what can't start a label and means the same in every dialect.
_SPACED_MODIFIER = r" (?=(?:k[hl]?|d[hl]|r[or]|min?|max?)[<>=]*[0-9]+(?![a-z]{3})|[kd][hl]\b)"


def read_pool(cursor: Cursor) -> Pool | None:
    found = cursor.take(POOL)
    if not found:
        return None
    count = cursor.number(found, "count") if found["count"] else 1
    if not 1 <= count <= MAX_DICE:
        raise cursor.refusal(f"a roll takes from 1 to {MAX_DICE:,} dice", found.start())
    pool = Pool(count, _die(cursor, found))
    while not cursor.is_at_end and _read_modifier(cursor, pool):
        pass
    if pool.endless:
        cause = "every face would be rolled again, so it could never end"
        raise cursor.refusal(cause, found.start())
    return pool


def give_edge(cursor: Cursor, pool: Pool, edge: re.Match[str]) -> None:
    """Advantage or disadvantage: one die becomes the better or worse of two."""
    best = edge["edge"].startswith("adv")
    if pool.count > 1 or pool.selections or pool.explosion:
        example = "2d20kh1 or 3d6kh2" if best else "2d20kl1 or 3d6kl2"
        cause = f"{edge['edge']} is for one plain die; say what to keep, as in {example}"
        raise cursor.refusal(cause, edge.start("edge"))
    pool.count = 2
    pool.selections.append(Selection(keep=True, highest=best, count=1))


def _die(cursor: Cursor, found: re.Match[str]) -> str:
    match found["sides"]:
        case None:
            return FUDGE
        case "%":
            return "100"
        case "66" | "666" as digits:
            return str(digits)
    sides = cursor.number(found, "sides")
    if not 1 <= sides <= MAX_SIDES:
        raise cursor.refusal(f"a die has from 1 to {MAX_SIDES:,} sides", found.start("sides"))
    return plain_die(sides)


def _read_modifier(cursor: Cursor, pool: Pool) -> bool:
    if edge := cursor.take(rf" ?{ADVANTAGE}(?= ?[-+*/<>=)])"):
        give_edge(cursor, pool, edge)
        return True
    cursor.take(_SPACED_MODIFIER)
    if cursor.peek(r"k[<>=]|d[hl][<>=]|!=(?!-)|ra[0-9]"):
        raise cursor.stray("that means different things in different dialects")
    if found := cursor.take(r"(?P<verb>k|d(?=[hl0-9]))(?P<end>[hl])?(?P<count>[0-9]+)?"):
        _select(cursor, pool, found)
    elif found := cursor.take(r"r[or]?"):
        rerolls = pool.rerolls_once if found[0] == "ro" else pool.rerolls
        if len(rerolls) == 6:
            raise cursor.refusal("that is too many rerolls; give a range, as in r<8", found.start())
        rerolls.append(_trigger(cursor, pool, usual=pool.faces[0]))
    elif found := cursor.take(r"(?P<end>mi|ma)[nx]?(?P<bound>[0-9]+)"):
        _bound(cursor, pool, found)
    elif cursor.peek(r"x[0-9]"):
        raise cursor.refusal("x differs from game to game; write * to multiply or ! to explode")
    elif not pool.explosion and (found := cursor.take(r"!!?|x(?! ?[0-9(])|e(?=[<>=0-9])")):
        pool.explosion = _trigger(cursor, pool, usual=pool.faces[-1])
        pool.compounds = found[0] == "!!"
        if pool.compounds and pool.die == FUDGE:
            raise cursor.refusal("Fate dice can't compound; write 4dF!", found.start())
    else:
        return False
    return True


def _select(cursor: Cursor, pool: Pool, found: re.Match[str]) -> None:
    keep = found["verb"] == "k"
    count = cursor.number(found, "count") if found["count"] else 1
    most = MAX_DICE if pool.explosion and keep else pool.kept if keep else pool.kept - 1
    if not 1 <= count <= most:
        cause = f"it can't {'keep' if keep else 'drop'} {count:,} of {pool.kept:,}"
        raise cursor.refusal(cause, found.start())
    if len(pool.selections) == 2:
        raise cursor.refusal("a pool can keep or drop twice at most", found.start())
    pool.selections.append(Selection(keep, found["end"] == "h" if found["end"] else keep, count))


def _bound(cursor: Cursor, pool: Pool, found: re.Match[str]) -> None:
    bound = cursor.number(found, "bound")
    if bound not in pool.faces and not (pool.compounds and bound > 0):
        cause = f"min and max are for each die, as in 2d6min2, and no die shows {bound}"
        raise cursor.refusal(cause, found.start())
    if found["end"] == "mi":
        pool.minimum = bound
    else:
        pool.maximum = bound
    if pool.minimum is not None and pool.bounded(pool.minimum) < pool.minimum:
        raise cursor.refusal("the minimum is above the maximum", found.start())


def _trigger(cursor: Cursor, pool: Pool, usual: int) -> Condition:
    """The faces on which a die is rerolled or explodes."""
    start = cursor.at
    condition = _condition(cursor) or Condition("=", usual)
    if not any(map(condition.holds, pool.faces_near(condition))):
        cause = "no face fits that; to explode and then compare, name the face, as in 3d6!6>=8"
        raise cursor.refusal(cause, start)
    return condition


def _condition(cursor: Cursor) -> Condition | None:
    if found := cursor.take(rf"({COMPARISON}) ?(-?[0-9]+)"):
        return Condition(found[1].replace("==", "="), cursor.number(found, 2))
    if found := cursor.take(r"[0-9]+"):
        return Condition("=", cursor.number(found, 0))
    return None
