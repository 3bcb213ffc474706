"""Notation that is out of place, or from another dialect, and how to write it here.

Patterns are matched against the cursor's small letters, and the first that fits gives the advice.
"""

import re
from functools import cache

DIE = r"(?:d[0-9%]|(?<=[0-9])df|df\b)"

_NUMBER = r"[<>=]{0,2}[0-9]{1,9}"
_END = r"(?:high|low)(?:est|er)?|best|worst|top|bottom"
_KEEP = "to keep or drop dice, write 4d6kh3, 2d20kl1, 4d6dl1 or 4d6dh1"
_REROLL = "to reroll, write 2d6r1 (until clear) or 2d6ro<3 (once), with no space"
_EXPLODE = "to explode, write 3d6! or 3d6!>=5, with no space; 3d6!! compounds"
_COUNT = "to count successes, write 6d10>=7; failures and criticals aren't counted"
_TIMES = "to multiply, write 2d6*3; to repeat, write 3#2d6"
_BOUND = "for a minimum or maximum on each die, write 2d6min2 or 2d6max5"

# These are notation wherever they stand in a label.
_ANYWHERE = (
    (
        rf"(?:(?:[-+&,]|and|plus) ?)?[0-9]{{0,9}}{DIE}",
        "join dice before the label, as in d8+2d6 fire",
    ),
    (
        r"(?:[-+]|plus|minus) ?[0-9]|\+[a-z]",
        "a modifier goes before the label, with + or -, as in d20+5 attack",
    ),
    (r"(?:[*x]|times) ?[0-9]|[0-9]{1,9} ?(?:x|times)\b|twice$", _TIMES),
    (r"/ ?[0-9]|divided by", "to divide, write 8d6/2 before the label"),
    (r"!=", "there is no “not equal”; write 2d8=4 to count fours, or 2d8!4 to explode on them"),
    (r"[<>=]=? ?[-+]?[0-9]", "a test goes before the label, as in d20+5>=15 attack"),
    (r"(?:k|[kdp][hl]?)[<>]", "dice are kept by rank, as in 5d8kh3, or counted, as in 5d8>5"),
    (
        rf"(?:k[hl]|d[hl])[0-9]{{0,9}}\b|(?:k|p[hl])[0-9]{{1,9}}\b"
        rf"|(?:keep|drop)(?: the)? ?(?:[0-9]|(?:{_END})\b)",
        _KEEP,
    ),
    (rf"(?:r[or]|ir){_NUMBER}\b|re-?roll(?:ing)? ?(?:[0-9]|ones)", _REROLL),
    (rf"ie(?:{_NUMBER})?\b|explod(?:e|es|ing)(?:$| on| ?[0-9]| dice)", _EXPLODE),
    (rf"c[sf]{_NUMBER}", _COUNT),
    (r"(?:min?|max?)[0-9]", _BOUND),
    (
        r"(?<!an )(?<!the )(?:(?:dis)?adv(?:antage)?|dis)(?![\w'-])",
        "adv or dis goes once, straight after the roll, as in d20+5 adv stealth",
    ),
)
# These are notation only straight after the roll. Further on, they are a label's own words.
_AFTER_ROLL = (
    (
        rf"-?[hl][0-9]{{0,9}}(?!\S)|[bwp][0-9]|k\b"
        rf"|(?:take )?(?:{_END})(?:$| ?[0-9]| of [0-9]| of two)",
        _KEEP,
    ),
    (rf"r[ora]?(?:{_NUMBER})?(?![\w'-])", _REROLL),
    (r"(?<=[!x])[po]", "dice can't penetrate or explode just once; write 3d6! or 3d6!!"),
    (r"! ", "to explode, write 3d8! with no space; a comment goes after #"),
    (rf"!|[ex](?:{_NUMBER})?(?![\w'.-])", _EXPLODE),
    (rf"(?:t|f|df|sf|ms){_NUMBER}\b|c[sf]\b", _COUNT),
    (r"s[ad]?(?![\w'-])|sort(?:ed)?$", "dice are shown as they fell, so leave the sorting out"),
    (r"(?:min|max)(?:imum)? ?[0-9]", _BOUND),
    (r"(?<=d20)[ad]\b", "write d20 adv or d20 dis"),
    (r"(?:and|&) [0-9]|[(.]*[0-9][^a-z\x80-\U0010ffff]*$", "join numbers with + or -, as in d20+5"),
    (r"half\b(?![ -]\w)|halved$|doubled?$", "to halve or double, write 8d6/2 or 2d6*2"),
    (r"[{}]", "there are no groups; write 2d20kh1, or add pools as in d8+d6"),
    (
        r"(?:floor|ceil|round|abs|min|max)\(",
        "there are no functions; division rounds down, as in d8/2",
    ),
    (
        r"[-+*/^%@<>=)\[\]&|,;]|(?!ac|dc|tn|hp)[a-z]{1,3}[<>=]*[0-9]+(?!\w)",
        "that isn't notation here; `help roll` lists what is",
    ),
)
# A sign may be joined to the word before it, as in `attack+5`, but `3-4` and `1/2` are words.
_WORD_START = r"(?<![\w'-])(?=\S)|(?=[+*<>=])|(?<=[a-z])(?=[-/][0-9]+$)"


@cache
def _compiled(*rules: tuple[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern, _ in rules))


def _advice(text: str, at: int, *rules: tuple[str, str]) -> str | None:
    found = _compiled(*rules).match(text, at)
    return rules[found.lastindex - 1][1] if found and found.lastindex else None


def advice_at(text: str, at: int) -> str | None:
    """How to write the notation that stands at the end of a roll, if it is notation."""
    return _advice(text, at, *_ANYWHERE, *_AFTER_ROLL)


def advice_in_label(text: str, start: int) -> tuple[str, int] | None:
    """The same for the first notation further on in a label, with where it is."""
    for word in re.compile(_WORD_START).finditer(text, start):
        if advice := _advice(text, word.start(), *_ANYWHERE):
            return advice, word.start()
    return None
