"""What a story gathers and keeps: an opening, and an epithet before its hero's name.

Both go in front of the sentence, where they are grammatical whatever its verb and object are.
"""

import re
from collections.abc import Collection
from functools import cache
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.retelling import slots
from talemill_core.retelling.english import capitalised, counts, uncapitalised, words
from talemill_core.retelling.names import Names
from talemill_core.retelling.nouns import nouns
from talemill_core.retelling.tokens import Tokens
from talemill_core.retelling.voices import Bias, Spin, clash
from talemill_core.wordlists import load

EPITHET = "epithet"
_PARTICULAR = 2.5  # how much likelier a ladder is for being written for this sort of deed


class Flourish(Struct, frozen=True):
    """One rung of a ladder in legends.toml."""

    template: str
    topic: str
    slant: str
    spin: Spin
    grander: "Flourish | None"
    is_lowest: bool
    values: dict[str, str] = {}

    @property
    def text(self) -> str:
        return slots.fill(self.template, self.values)


class Legend(Struct, frozen=True):
    opening: Flourish | None = None
    epithet: Flourish | None = None

    @property
    def text(self) -> str:
        opening = f"{self.opening.text}, " if self.opening else ""
        return capitalised(opening + (f"the {self.epithet.text} " if self.epithet else ""))

    def before(self, telling: str, names: Names) -> str:
        first = Tokens(telling, names)[0].word
        common = first in words("determiners", "pronouns") or first in nouns() or first in counts()
        return self.text + (uncapitalised(telling) if self.text and common else telling)


@cache
def flourishes() -> list[Flourish]:
    found: list[Flourish] = []
    for topic, slants in load("retelling/legends", dict[str, dict[str, list[str]]]).items():
        for slant, line in ((name, line) for name, lines in slants.items() for line in lines):
            rungs, grander = line[2:].split(" > "), None
            for rung in reversed(rungs):
                grander = Flourish(rung, topic, slant, Spin(line[0]), grander, rung == rungs[0])
                found.append(grander)
    return found


def peel(told: str, truth: str, names: Names) -> tuple[Legend, str]:
    """The legend, and the telling without it. Words that are in the truth belong to the deed."""
    legend = Legend()
    for flourish in sorted(flourishes(), key=lambda flourish: flourish.topic == EPITHET):
        if slots.landmark(flourish.template) not in told:
            continue
        is_epithet = flourish.topic == EPITHET
        pattern = slots.pattern(flourish.template, names.pattern(told))
        match = re.match(f"The {pattern} (?=[A-Z])" if is_epithet else f"{pattern}, ", told)
        if match and match[0].lower() not in truth.lower():
            found = replace(flourish, values=match.groupdict())
            legend = replace(legend, epithet=found) if is_epithet else Legend(found)
            told = capitalised(told[match.end() :])
    return legend, told


def kept(flourish: Flourish | None, story: str, topics: Collection[str], bias: Bias) -> bool:
    """Whether it still suits the story, and this teller can bear to repeat it."""
    return bool(
        flourish
        and flourish.topic in topics
        and (flourish.spin is Spin.NEUTRAL or flourish.spin in bias.spins)
        and not clash(flourish.template, story)
    )


def grown(
    old: Flourish | None,
    story: str,
    topics: Collection[str],
    bias: Bias,
    choices: slots.Choices,
    stale: str,
    dice: Random,
) -> Flourish | None:
    """The next rung of the old ladder, or else the foot of one in this teller's voice."""
    if old and old.grander and kept(old.grander, story, topics, bias):
        options = [old.grander]
    else:
        options = [
            new
            for new in flourishes()
            if new.is_lowest and new.slant in bias.leading and new.spin in bias.spins
            if kept(new, story, topics, bias) and slots.landmark(new.template) not in stale
        ]
    if not (options := [new for new in options if slots.can_fill(new.template, choices)]):
        return old
    [new] = dice.choices(options, [1 if new.topic == "any" else _PARTICULAR for new in options])
    inherited = old.values if old and new is old.grander else {}
    return replace(new, values=slots.draw(choices, dice, new.template) | inherited)
