"""The gaps in a line, such as {ruler}: filling them, and matching them once filled."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random

from talemill_core.retelling.changes import rungs_of
from talemill_core.retelling.echoes import echo
from talemill_core.retelling.english import capitalised, uncapitalised, words
from talemill_core.retelling.genres import ANY, every_filler, fillers, genres
from talemill_core.retelling.names import Names
from talemill_core.retelling.noun_phrases import short_name
from talemill_core.retelling.tales import Tale
from talemill_core.retelling.tokens import TITLE

Choices = dict[str, Sequence[str]]

SLOT = re.compile(r"\{(\w+)\}")
_STAND_INS = {"someone": "bystander", "rival": "rivals"}
_AGREEMENT = {"was": ("was", "were"), "is": ("is", "are"), "has": ("has", "have"), "s": ("s", "")}
# Someone who has since been renamed or has left the campaign.
_ANY_NAME = r"[^\W\d_a-z][\w'’-]*?(?: (?:the |of )?[^\W\d_a-z][\w'’-]*?)*"


@cache
def slots_of(template: str) -> frozenset[str]:
    return frozenset(slot.lower() for slot in SLOT.findall(template))


@cache
def landmark(template: str) -> str:
    """Its longest fixed wording: quick to look for."""
    return max(SLOT.split(template)[::2], key=len).strip(". ")


def world_choices(genre: str, names: Names, story: str) -> Choices:
    """What the genre and the campaign offer, less whatever could be taken for part of the story."""
    spoken = story.replace("Dr.", "doctor")
    choices: Choices = {
        slot: [filler for filler in fillers(genre, slot) if not echo(filler, spoken)]
        for slot in genres()[ANY].slots
    }
    npcs = names.absent_from(story).npcs
    return choices | {"npc": npcs} | {slot: npcs or choices[by] for slot, by in _STAND_INS.items()}


def tale_choices(tale: Tale, genre: str) -> Choices:
    """What the story itself offers."""
    choices: Choices = {}
    if deed := tale.deed:
        choices |= {"who": [deed.subject], "did": [deed.text[deed.start :]]}
        if deed.subject not in ("He", "She", "You"):
            hero = re.sub(r"^One of |(?<=^The )\w+'s | and a friend$", "", deed.subject)
            hero = uncapitalised(hero) if hero.startswith("The ") else hero
            choices |= _hero_choices(hero, deed.text[deed.start :] if tale.is_single else "others")
    if thing := tale.thing:
        choices |= {slot: [forms[thing.is_plural]] for slot, forms in _AGREEMENT.items()}
        counted = thing.count and not thing.owner and not thing.determiner
        choices["thing"] = [thing.brief]
        choices["tally"] = [thing.worded + thing.complement if counted else thing.recalled]
        choices["it"] = [thing.pronoun] if thing.pronoun else []
    if deed and thing and thing is deed.target and thing.is_common:
        rungs = rungs_of(deed, thing, genre)
        choices["bigger"] = [noun for rung in rungs for noun in rung.above[-2:]]
    return choices


def _hero_choices(hero: str, predicate: str) -> Choices:
    """The heroes as a speaker would mention them for the second time."""
    members = [short_name(member) for member in re.split(",? and |, | & ", hero)]
    is_group = hero in words("subjects")
    brief = members[0] if len(members) == 1 else "the pair" if len(members) == 2 else "the group"
    are_the_only_plural = (is_group or len(members) > 1) and not re.search(r"s\b|men\b", predicate)
    return {
        "hero": [brief],
        "they": ["they" if are_the_only_plural else brief],
        "one": [f"one of {hero}"] if is_group else members,
        "heros": [brief + ("'" if re.fullmatch("the .*s", brief) else "'s")],
    }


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
    parts, seen = SLOT.split(template), set()
    expression = re.escape(parts[0])
    for slot, literal in zip(map(str.lower, parts[1::2]), parts[2::2], strict=True):
        group = "?:" if slot in seen else f"?P<{slot}>"
        expression += f"({group}{_slot_pattern(slot, names)}){re.escape(literal)}"
        seen.add(slot)
    return expression


def _slot_pattern(slot: str, names: str) -> str:
    if slot in _AGREEMENT:
        return "|".join(_AGREEMENT[slot])
    if slot in ("story", "clause", "did"):
        return "[a-z].*?" if slot == "did" else ".+?"
    stock = "|".join(map(re.escape, every_filler(_STAND_INS.get(slot, slot))))
    if slot in _STAND_INS:
        return f"(?i:{names}|{stock})|{_ANY_NAME}"
    return f"(?i:{stock})" if stock else rf"(?i:{names})|(?:{TITLE}|[^.!?])+?"
