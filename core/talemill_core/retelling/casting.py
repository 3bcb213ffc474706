"""Choosing the people, places and props of a story, from the campaign or else the genre."""

import re
from collections.abc import Iterable, Sequence
from random import Random

from talemill_core.kernel.claims import ACTION, Deed
from talemill_core.kernel.gossip import Gossiper, Who
from talemill_core.retelling.english import pattern
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.nouns import is_person, kinds_of
from talemill_core.retelling.romance import is_plainly_adult, is_romantic
from talemill_core.retelling.sentence import name_forms
from talemill_core.retelling.setting import Setting

# How often each of these slots takes one of the campaign's own names, when one is free.
_OWN_NAMES = {"npc": 0.85, "town": 0.9, "one": 1.0}
_MOST_TRIED = 12  # of the campaign's names
# "A witness" or "an enemy" would be nobody in particular, so an instigator is cast as a person.
_ASKERS: dict[Who | None, str] = {
    Who.AUTHORITY: "official",
    Who.GOVERNMENT: "official",
    Who.GUILD: "merchant",
    Who.PRIEST: "cleric",
    Who.RIVAL: "rival",
    Who.ENEMY: "villain",
}
# These have no such list, and are known by their calling: "Fenwick the bard".
_KNOWN_BY_CALLING = frozenset({Who.BARD, Who.CRIER, Who.GOSSIP})


class Casting:
    """Draws for one telling or one hook. No name is drawn for two roles."""

    def __init__(self, setting: Setting, dice: Random, doer: str, romance: bool) -> None:
        self._setting, self._dice, self._doer, self._romance = setting, dice, doer, romance
        # Whoever is mourned in another story takes no part in this one.
        self._taken = [_mourned_in(other) for other in setting.other_deeds if other.grave]
        cast = " ".join((*setting.pcs, *setting.npcs)).split()
        self._known_words = {word.lower() for word in cast if word.istitle()} - {"the", "old"}

    def take(self, texts: Iterable[str]) -> None:
        """Whoever these texts mention has a role already."""
        self._taken += texts

    def is_taken(self, name: str) -> bool:
        taken = " ".join(self._taken).lower()
        # "Hob the ferryman" would be taken for "the ferryman".
        forms = [
            name.removeprefix("the "),
            *name_forms([name]),
            *re.findall(r" (the [a-z]+)$", name),
        ]
        found = (form.lower() for form in forms if form.lower() in taken)
        return any(re.search(rf"(?<!\w){re.escape(form)}(?!\w)", taken) for form in found)

    def draw(self, slots: Iterable[str], adults: bool) -> dict[str, str]:
        """Words for each slot. They stay free for other draws, until they are taken."""
        drawn, mark = {}, len(self._taken)
        for slot in slots:
            drawn[slot] = self._own_name(slot, adults) or self._dice.choice(self._free(slot))
            self._taken.append(drawn[slot])
        del self._taken[mark:]
        return drawn

    def asker(self, gossiper: Gossiper) -> str:
        """Whoever put this teller up to it, by name."""
        named = gossiper.asker[:1].isupper() and not self.is_taken(gossiper.asker)
        if gossiper.instigator in _KNOWN_BY_CALLING and not named:
            calling = re.sub(r"^(an?|the \w+(?:'s)?) ", "", gossiper.asker)
            calling = calling.replace("bringer of news", "crier")
            return f"{self._dice.choice(self._free('surname'))} the {calling}"
        # The campaign's own people have callings of their own, so a stranger takes the part.
        strangers = self._free(_ASKERS.get(gossiper.instigator, "npc"))
        return gossiper.asker if named else self._dice.choice(strangers)

    def _own_name(self, slot: str, adults: bool) -> str:
        setting = self._setting
        named = (pc for pc in setting.pcs if re.search(rf"\b{re.escape(pc)}\b", self._doer))
        doers = list(named) if slot == "one" else []
        if doers:
            return self._dice.choice(doers)
        if slot not in _OWN_NAMES or self._dice.random() >= _OWN_NAMES[slot]:
            return ""
        names = {"npc": setting.npcs, "town": setting.places, "one": setting.pcs}[slot]
        tried = self._dice.sample(names, min(len(names), _MOST_TRIED))
        fitting = (name for name in tried if _fits(name, slot, adults))
        return next((name for name in fitting if not self.is_taken(name)), "")

    def _free(self, slot: str) -> Sequence[str]:
        listed: Sequence[str] = fillers(self._setting.genre, slot)
        if self._setting.tone == "gentle":
            listed = [text for text in listed if not pattern("death").search(text)] or listed
        if not self._romance:
            listed = [text for text in listed if not is_romantic((text,))] or listed
        free = [text for text in listed if not self.is_taken(text)] or listed
        # "The duke" would be taken for Duke Halvard, and "Juno Tal" for Juno.
        return [text for text in free if self._known_words.isdisjoint(text.lower().split())] or free


def _mourned_in(deed: Deed) -> str:
    """The part of a grave deed that may name the dead, which is not a doer who lived."""
    lived = deed.form == ACTION and not pattern("own_death").match(deed.predicate.lower())
    return deed.predicate if lived else deed.truth


def _fits(name: str, slot: str, adults: bool) -> bool:
    if slot == "npc":
        return is_person(name) and (not adults or is_plainly_adult(name))
    return slot == "one" or _is_town(name)


def _is_town(name: str) -> bool:
    """Whether a place could have a mayor, as "the Gilded Goose" and "Pell House" could not."""
    kinds = kinds_of(name.lower())
    is_spot = kinds & {"building", "terrain"} and "settlement" not in kinds
    return not is_spot and not name.lower().startswith("the ") and not name[-1].isdigit()
