"""Rows that say to roll on their own table again."""

import re

from talemill_core.text.patterns import Regex

_TIMES = {"twice": 2, "two": 2, "2": 2, "thrice": 3, "three": 3, "3": 3, "four": 4, "4": 4}
_ROLL = (
    r"(?:re-?)?roll(?: again| on this table)?"
    r"(?: (?P<times>twice|thrice|(?:two|three|four|[234])(?= ?(?:more|times|x\b)))"
    r"| again|(?<=again))"
    r"(?: ?x| more| times| again| on (?:this|the same) (?:table|list|chart))*"
)
# What may follow without changing the result.
_ASIDE = (
    r"(?:[,;.]? \(?(?:and )?(?:combin|ignor|re-?roll|(?:us|tak|keep|appl)\w* (?:both|all))[^.]*)?"
)
# It opens the row or a clause, and doesn't go on to name another table or a purpose.
_INSTRUCTION = Regex(
    rf"(?:^|(?<=[(\[])|(?<=[-–—:;,.!] )){_ROLL}"
    r"(?=$|[.,;:!)\]]| \(| and (?:combin|ignor|apply|(?:use|take|keep) (?:both|all))| ignor)",
    re.IGNORECASE,
)
_ANOTHER_PURPOSE = Regex(
    r"\b(?:take|keep|use) the (?:high|low|be[st]|wors)|\bon the (?!same)\w+ table", re.IGNORECASE
)
_NOTHING_ELSE = Regex(rf"(?:{_ROLL}|re-?roll){_ASIDE}[.!]?", re.IGNORECASE)


def rolls_asked(text: str) -> int:
    """2 for “Roll twice” or “Hybrid (roll twice)”, and 0 for “Roll twice on Loot”."""
    if "roll" not in text.lower() or _ANOTHER_PURPOSE.search(text):
        return 0
    found = _NOTHING_ELSE.fullmatch(text) or _INSTRUCTION.search(text)
    if found and found["times"]:
        return _TIMES[found["times"].lower()]
    return int(bool(found and found.start() == 0))


def is_only_instruction(text: str) -> bool:
    return bool(_NOTHING_ELSE.fullmatch(text))
