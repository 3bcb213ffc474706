"""The gaps in a phrase, such as {ruler}: filling them, and matching them once filled."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random

from talemill_core.retelling.english import capitalised
from talemill_core.retelling.genres import ANY, every_filler, fillers, genres
from talemill_core.retelling.names import Names

Choices = Mapping[str, Sequence[str]]

SLOT = re.compile(r"\{(\w+)\}")
OBJECT_SLOTS = frozenset({"thing", "it", "was"})
NAME_SLOTS = frozenset({"npc", "pc", "teller", "someone", "rival"})

_STAND_INS = {"someone": "bystander", "rival": "rivals"}
_OBJECT_PATTERNS = {"thing": r"\w[^.!?。！？…]*?", "it": "it|them|her|him", "was": "was|were"}
# Someone who has since been renamed or has left the campaign.
_ANY_NAME = r"[^\W\d_a-z][\w'’-]*?(?: (?:the |of )?[^\W\d_a-z][\w'’-]*?)*"


@cache
def slots_of(template: str) -> frozenset[str]:
    return frozenset(slot.lower() for slot in SLOT.findall(template))


def world_choices(genre: str, names: Names, story: str) -> dict[str, Sequence[str]]:
    """What the genre and the campaign offer, less whatever is in the story already."""
    lowered = story.lower()
    choices: dict[str, Sequence[str]] = {
        slot: [filler for filler in fillers(genre, slot) if filler.lower() not in lowered]
        for slot in genres()[ANY].slots
    }
    free = names.absent_from(story)
    named = {"npc": free.npcs, "pc": free.pcs}
    return choices | named | {slot: free.npcs or choices[by] for slot, by in _STAND_INS.items()}


def can_fill(template: str, choices: Choices) -> bool:
    return all(choices.get(slot) for slot in slots_of(template))


def draw(choices: Choices, dice: Random, *templates: str) -> dict[str, str]:
    """One value for each slot of the templates."""
    slots = sorted({slot for template in templates for slot in slots_of(template)})
    return {slot: dice.choice(choices[slot]) for slot in slots}


def fill(template: str, values: Mapping[str, str]) -> str:
    def value(slot: re.Match[str]) -> str:
        return values[slot[1]] if slot[1].islower() else capitalised(values[slot[1].lower()])

    return SLOT.sub(value, template)


def pattern(template: str, names: str) -> str:
    """A regular expression for the filled template, with a group named after each slot."""
    parts = SLOT.split(template)
    literals = map(re.escape, parts[::2])
    gaps = [f"(?P<{slot.lower()}>{_slot_pattern(slot.lower(), names)})" for slot in parts[1::2]]
    return "".join(literal + gap for literal, gap in zip(literals, [*gaps, ""], strict=True))


def _slot_pattern(slot: str, names: str) -> str:
    if slot in OBJECT_SLOTS:
        return _OBJECT_PATTERNS[slot]
    stock = "|".join(map(re.escape, every_filler(_STAND_INS.get(slot, slot)))) or "(?!)"
    return f"(?i:{names}|{stock})|{_ANY_NAME}" if slot in NAME_SLOTS else f"(?i:{stock})"
