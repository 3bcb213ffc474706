"""Kinds of act, known by a verb and the kind of its object."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from talemill_core.retelling.english import entries, pattern, words
from talemill_core.retelling.nouns import NAME, kinds_of
from talemill_core.text.wordlists import load

FEAT, CRIME, MISHAP = "feat", "crime", "mishap"


class Act(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of acts.toml."""

    objects: str
    verbs: str = ""
    loose: str = ""
    mood: str = FEAT
    also: str = ""


class Sense(Struct, frozen=True):
    """One way in which a verb can mean an act."""

    kind: str
    verb: tuple[str, ...]
    later: str  # words that must follow the object
    loose: bool


@cache
def acts() -> dict[str, Act]:
    return load("retelling/acts", dict[str, Act])


@cache
def _senses() -> dict[str, list[Sense]]:
    """By the verb's first word, the most exacting first."""
    senses = defaultdict(list)
    for kind, act in acts().items():
        for phrase in entries(f"{act.verbs},{act.loose}"):
            verb, _, later = phrase.partition(" … ")
            sense = Sense(kind, tuple(verb.split()), later, phrase in entries(act.loose))
            senses[sense.verb[0]].append(sense)
    for listed in senses.values():
        listed.sort(key=lambda sense: (-len(sense.verb), not sense.later))
    return dict(senses)


def senses_of(keys: Sequence[str]) -> list[Sense]:
    """The senses whose verb these words start with."""
    listed = _senses().get(keys[0], ())
    return [sense for sense in listed if tuple(keys[: len(sense.verb)]) == sense.verb]


def suits(sense: Sense, target: str, tail: str, is_person: bool) -> bool:
    """Whether the verb has this sense with this object, which may be one of the cast."""
    wanted = entries(acts()[sense.kind].objects)
    if sense.later and not f"{tail.lower()} ".startswith(f"{sense.later} "):
        return False
    if "anything" in wanted:
        return True
    if not target or pattern("idioms").search(f"{' '.join(sense.verb)} {target} {tail}".lower()):
        return "none" in wanted
    kinds = frozenset({"person"}) if is_person else kinds_of(target)
    if kinds - {NAME}:
        return not kinds.isdisjoint(wanted)
    if target.split()[-1].lower() in words("abstractions", "pronouns", "reflexives"):
        return False
    return not sense.loose or (bool(kinds) and NAME in wanted)
