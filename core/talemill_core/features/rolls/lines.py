"""From a `roll` line to its rolls: macros, semicolons, names and `vs`."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.dice.expression import Roll
from talemill_core.dice.notation import parse
from talemill_core.dice.stray_notation import DIE
from talemill_core.features.rolls.names import Names
from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import fold, quote

MAX_ROLLS = 20
_HAS_DICE = Regex(rf"(?i)(?<![^\W\dx]){DIE}")
_VERSUS = Regex(
    r"(?i),? (?:(?:vs|versus)\b\.? ?(?:(?:dc|ac|tn) ?(?=\d))?"
    r"|(?:dc ?|tn ?|v |target |against )(?=\d))"
)
_UNDER = Regex(r"(?i) (?:under|below) \d+$")
_PERCENTILE = Regex(r"(?i)1?d(?:100|%)(?![\w+])")
_LABEL_FIRST = Regex(
    r"(?i)(?!adv|dis(?:adv|\b)|with |df\b)([^\W\d]{2,}(?: [^\W\d]+){0,4}):? (\d*d\d.*)"
)
_REPEATS = Regex(r"(\d{1,4}) ?[#x] ?(.+)")
_TWO_DICE = Regex(r"(?i)2(d\d+)|(d\d+) ?(?:,|&|and) ?\2\b")
_MACRO_CALL = Regex(r"((?: ?[-+] ?\w+)*)( .*|)")


class Planned(Struct, frozen=True):
    roll: Roll
    added: tuple[str, ...]
    against: Roll | None


def plan(text: str, macros: Mapping[str, str], names: Names) -> list[Planned]:
    """Everything is checked here, so that a refused line has rolled nothing."""
    rolls = list(islice(_expanded(text, macros, names, ()), MAX_ROLLS + 1))
    if len(rolls) > MAX_ROLLS:
        raise Refusal(f"A line can make {MAX_ROLLS} rolls. To repeat one: `roll 30#d6`")
    planned = [_planned(one, names) for one in rolls]
    if any(one.against and one.against.repeats > 2 for one in planned):
        raise Refusal("A target is a number or dice, as in `vs 12` or `vs 2d10`.")
    return planned


def _expanded(
    text: str, macros: Mapping[str, str], names: Names, within: tuple[str, ...]
) -> Iterator[str]:
    for part in _parts(text, macros):
        if (repeats := _REPEATS.fullmatch(part)) and _macro_call(repeats[2], macros):
            for _ in range(int(repeats[1]) or 1):
                yield from _expanded(repeats[2], macros, names, within)
            continue
        if not (call := _macro_call(part, macros)):
            yield part
            continue
        name, modifiers, more = call
        if name in within:
            raise Refusal(f"The macro {quote(name)} would call itself.")
        for at, one in enumerate(_expanded(macros[name], macros, names, (*within, name))):
            if at == 0:  # what follows a macro's name goes with its first roll
                rest = names.work_in(one).rest
                head, mark, comment = rest.partition(" #")
                one = one.removesuffix(rest) + modifiers + head + more + mark + comment
            yield one


def _parts(text: str, macros: Mapping[str, str]) -> list[str]:
    """A semicolon with no roll after it is part of a label, as is all that follows ` # `."""
    rolls, mark, label = text.partition(" # ")
    rolls = re.sub(r"(?i)(?<=vs )(d\d+), (?=d\d)", r"\1 & ", rolls)
    rolls = re.sub(r"(?i), (?=\d*d\d)", ";", rolls)
    parts: list[str] = []
    for part in map(str.strip, rolls.rstrip("; ").split(";")):
        if not parts or _HAS_DICE.search(part) or _macro_call(part, macros) or _VERSUS.search(part):
            parts.append(part)
        else:
            parts[-1] += f"; {part}"
    parts[-1] += mark + label
    return parts


def _macro_call(text: str, macros: Mapping[str, str]) -> tuple[str, str, str] | None:
    for name in sorted(macros, key=len, reverse=True):
        if fold(text[: len(name)]) == name and (call := _MACRO_CALL.fullmatch(text, len(name))):
            return name, call[1], call[2]
    return None


def _planned(text: str, names: Names) -> Planned:
    roll, mark, comment = text.partition(" #")
    against, added = "", tuple[str, ...]()
    # The last target counts, so that one typed after a macro takes the place of its own.
    for versus in reversed(list(islice(_VERSUS.finditer(roll), 3))):
        after = _TWO_DICE.sub(lambda dice: f"2{dice[1] or dice[2]}", roll[versus.end() :], count=1)
        target = names.work_in(after)
        # Otherwise it is a label, as in `d20 vs the goblin`.
        if re.match(rf"(?i)[-(\d]|{DIE}", target.notation):
            if not against:
                against, added = re.sub(r"(?i)^2(d\d+)$", r"2#\1", target.notation), target.added
            roll = roll[: versus.start()] + target.rest
        elif names.ends_with_one(after):
            raise Refusal(f"I can't tell whose {quote(after)} is. Name them, as in `vs goblin ac`.")
    if _UNDER.search(roll) or (against.isdigit() and _PERCENTILE.match(roll)):
        raise Refusal("To roll under, write `roll d100<=45`. To roll over, `roll d100>=45`.")
    worked = names.work_in(roll)
    if not worked.added and (first := _LABEL_FIRST.fullmatch(roll)):
        worked = names.work_in(first[2])
        worked = replace(worked, rest=f" {first[1]}{worked.rest}")
    roll = worked.notation + worked.rest
    if not _HAS_DICE.search(roll):
        _require_dice(worked.notation, against, is_named=bool(worked.added))
        if worked.rest.strip():  # the notation allows a label after a number only behind #
            roll = f"{worked.notation} #{worked.rest}"
    return Planned(
        parse(roll + mark + comment), worked.added + added, parse(against) if against else None
    )


def _require_dice(notation: str, against: str, *, is_named: bool) -> None:
    if any(map(str.isalpha, notation)):
        raise Refusal(
            f"{quote(notation)} is not dice, a track or one of your `macros`. "
            "Dice are written as in `roll 2d6+1`."
        )
    if is_named and not _HAS_DICE.search(against):
        raise Refusal("That has no dice. Add it to some, as in `roll 2d6+NAME`.")
    if notation.isdigit() and not _HAS_DICE.search(against):
        raise Refusal(f"That has no dice. Did you mean `roll d{notation[:7]}`?")
