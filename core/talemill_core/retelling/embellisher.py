"""Choosing embellishments that suit a deed and each other."""

import re
from collections.abc import Sequence
from random import Random

from talemill_core.retelling import slots
from talemill_core.retelling.deeds import Deed, Shape
from talemill_core.retelling.english import entries, words
from talemill_core.retelling.phrases import Form, Phrase, phrases, themes_of
from talemill_core.retelling.stories import Embellishment
from talemill_core.retelling.voices import Mood, Voice

_THIRD_PERSON = re.compile(r"\b(they|them|their)\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|me|[Ww]e|[Oo]ur|us)\b")
_JOINS = re.compile(r"\b(and|then|but)\b")


class Embellisher:
    """Gathers at most one embellishment inside the deed's sentence and one after it."""

    def __init__(
        self, core: str, deed: Deed | None, mood: Mood, world: slots.Choices, dice: Random
    ) -> None:
        self.chosen: list[Embellishment] = []
        self._core = core
        self._deed = deed
        self._mood = mood
        self._choices = {**world, **_object_choices(deed)}
        self._dice = dice
        self._topics = (*deed.topics, "any") if deed else ("any",)
        self._themes = themes_of(core)

    def add(self, voice: Voice, stale: str) -> bool:
        """Add something in this voice that is not among the stale wordings."""
        slants = entries(voice.slants)
        pool = [
            phrase
            for phrase in phrases()
            if phrase.slant in slants and self._suits(phrase) and phrase.landmark not in stale
            if slots.can_fill(phrase.template, self._choices)
        ]
        if not pool:
            return False
        [phrase] = self._dice.choices(pool, [self._weight(phrase, voice) for phrase in pool])
        self._take(Embellishment(phrase, slots.draw(self._choices, self._dice, phrase.template)))
        return True

    def keep(self, earlier: Embellishment) -> None:
        """Carry over an earlier teller's embellishment, if it still fits."""
        about_object = slots.slots_of(earlier.phrase.template) & slots.OBJECT_SLOTS
        if not about_object and self._suits(earlier.phrase):
            self._take(earlier)

    def _take(self, embellishment: Embellishment) -> None:
        self.chosen.append(embellishment)
        self._themes |= themes_of(embellishment.phrase.template)

    def _weight(self, phrase: Phrase, voice: Voice) -> float:
        """The more particular to this deed, this voice and this campaign, the likelier."""
        weight = {"any": 1.0, "triumph": 2.0}.get(phrase.topic, 8.0)
        if phrase.slant != voice.slant and phrase.slant in ("grand", "sour"):
            weight /= 3
        if "teller" in slots.slots_of(phrase.template):
            weight *= 3
        if phrase.form is Form.PRELUDE and phrase.slant == "credit":
            weight *= 2
        return weight

    def _suits(self, phrase: Phrase) -> bool:
        return (
            phrase.topic in self._topics
            and phrase.mood in (self._mood, Mood.EITHER)
            and self._has_room_for(phrase)
            and self._agrees_in_person(phrase)
            and not any(_overlap(phrase, other.phrase) for other in self.chosen)
            and not self._themes & themes_of(phrase.template)
        )

    def _agrees_in_person(self, phrase: Phrase) -> bool:
        if not _THIRD_PERSON.search(phrase.template):
            return True
        return not (_FIRST_PERSON.search(self._core) or (self._deed and self._deed.subject))

    def _has_room_for(self, phrase: Phrase) -> bool:
        deed = self._deed
        if phrase.form is Form.SEQUEL:
            return True
        if deed is None or phrase.form is Form.FRAME:
            return False
        if "and" in deed.rest and _JOINS.search(phrase.template):
            return False
        if phrase.form is Form.PRELUDE:
            personal = deed.shape is Shape.COMPLEX or not words("reflexives").isdisjoint(deed.rest)
            return not deed.has_adverb and not (personal and phrase.slant == "credit")
        # A tail lands on the last verb, which in a compound deed is not the one that we know.
        general = phrase.topic in ("any", "triumph") and phrase.template.startswith(",")
        return deed.shape is Shape.PLAIN or (deed.shape is Shape.COMPOUND and general)


def _overlap(one: Phrase, other: Phrase) -> bool:
    if (one.form is Form.SEQUEL) == (other.form is Form.SEQUEL):
        return True
    mine, theirs = slots.slots_of(one.template), slots.slots_of(other.template)
    both_name = bool(mine & slots.NAME_SLOTS and theirs & slots.NAME_SLOTS)
    return both_name or bool(mine & theirs)


def _object_choices(deed: Deed | None) -> dict[str, Sequence[str]]:
    target = deed.target if deed else None
    if not deed or not target or target.is_doubtful or re.search(r"[.!?]", target.recalled):
        return {}
    return {
        "thing": [target.recalled],
        "it": [target.pronoun] if target.pronoun and deed.shape is Shape.PLAIN else [],
        "was": ["were" if target.is_plural else "was"],
    }
