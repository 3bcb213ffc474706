"""The words for a lie's slots: from the deed, the campaign and the genre."""

import re
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from talemill_core.kernel.claims import ACTION, Claim, Deed, Lie
from talemill_core.kernel.gossip import Gossiper, Who
from talemill_core.retelling.deed_slots import deed_slots
from talemill_core.retelling.english import is_plural, pattern, possessive, words
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.lies import FirstLie
from talemill_core.retelling.mentions import weak_mentions, without_asides
from talemill_core.retelling.nameless import without_names
from talemill_core.retelling.nouns import BEINGS, NAME, kinds_of
from talemill_core.retelling.romance import (
    allows_romance,
    casts_from_deed,
    is_plainly_adult,
    is_romantic,
)
from talemill_core.retelling.sentence import name_forms
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.templates import fill, second_mention, slots_in

# How often each of these slots takes one of the campaign's own names, when one is free.
_OWN_NAMES = {"npc": 0.85, "rival": 0.15, "town": 0.9, "one": 1.0}
# The next mouth may not have these, so a lie keeps their words.
_FLEETING = frozenset({"asker", "pet", "prize", "owner", "single"})
_OTHER_DEED_SLOTS = ("did", "doing", "it", "place")
# "The villager" or "the enemy" would be nobody in particular, so these instigators get a name.
_NAMED_ASKERS: dict[Who | None, str] = {
    Who.VILLAGER: "npc",
    Who.INVOLVED_NPC: "npc",
    Who.CRIER: "npc",
    Who.GOSSIP: "npc",
    Who.BARD: "npc",
    Who.AUTHORITY: "npc",
    Who.GOVERNMENT: "law",
    Who.RIVAL: "rival",
    Who.ENEMY: "villain",
}
_UNNAMED = re.compile("(an?|the|someone) ")


class Slots:
    """Fills the lines of one telling or one hook. No name is drawn for two roles."""

    def __init__(
        self, claim: Claim, deed: Deed, setting: Setting, dice: Random, nameless: bool = False
    ) -> None:
        self._setting, self._dice, self._nameless = setting, dice, nameless
        self._promise = claim.promise
        self._given = deed_slots(deed, setting) | _other_deed_slots(claim.deed, setting, dice)
        self._weak = weak_mentions(deed, self._given)
        sober = deed.grave or setting.tone == "grim"
        self._romance = not sober and allows_romance(deed, setting, self._given.get("one", ""))
        self._taken = [deed.truth, *(text for lie in claim.lies for _, text in lie.details)]
        cast = " ".join((*setting.pcs, *setting.npcs)).split()
        self._cast = {word.lower() for word in cast if word.istitle()} - {"the", "old"}
        # Whoever is mourned in another story takes no part in this one.
        self._taken += [other.truth for other in setting.other_deeds if other.grave]
        for lie in claim.lies:
            self._given |= {slot: text for slot, text in lie.details if slot == "one"}
        if claim.lies:
            self._given["thing"] = self.of_lie(claim.lies[0], "{thing}", reveal=True)

    def add_teller(self, gossiper: Gossiper) -> None:
        """The teller takes no other role, and whoever put them up to it gets a slot."""
        self._taken.append(gossiper.name or "")
        asker, role = gossiper.asker, _NAMED_ASKERS.get(gossiper.instigator)
        if not asker or self.is_taken(asker) or (role and _UNNAMED.match(asker)):
            asker = self._dice.choice(self._free(role or "npc"))
        self._given["asker"] = re.sub(r"^an? ", "the ", asker)
        self._taken.append(self._given["asker"])

    def follow(self, text: str) -> None:
        """Lines after this text use a pronoun only if it is clear, and cast nobody twice."""
        who = self._given["who"]
        self._given = {
            slot: said
            for slot, said in self._given.items()
            if slot not in ("owner", "pet") or said != self._given["thing"]
        }
        leads = text.startswith(self.fill("{who}", {})) and self._given["they"] == "they"
        if not leads or is_plural(self._given["thing"]):
            self._given |= {"they": who, "them": who}
        if self._given["they"] == who:
            self._given["their"] = possessive(second_mention(who))

    def needs_no_label(self, lie: FirstLie) -> bool:
        """Whether the lie can be told without calling the deed "the horse incident"."""
        told = [without_asides(line, self._weak) for line in (lie.short, lie.large)]
        return not any(self._weak & slots_in(line) for line in (*told, lie.first, lie.job))

    def standing(self, first: Lie) -> str:
        """The first lie, as a later mouth tells it."""
        return self.of_lie(first, without_asides(first.wording, self._weak))

    def add_patron(self, name: str) -> None:
        """A title gives the pronouns. Where it leaves them open, a newcomer may be either."""
        title = name.lower().partition(" ")[0]
        known = [sex for sex in ("he", "she") if title in words(sex)]
        either = ["he", "she"] if name not in self._setting.npcs else []
        he = self._dice.choice(known or either or [second_mention(name)])
        surname = second_mention(name)
        pronouns = {"he": ("him", "his"), "she": ("her", "her")}
        him, his = pronouns.get(he, (surname, possessive(surname)))
        self._given |= {"patron": name, "he": he, "him": him, "his": his}
        self._taken.append(name)

    def can_cast(self, lines: tuple[str, ...], romantic: bool = False) -> bool:
        """Whether these lines are no romance, or one that can be cast with adults."""
        if not romantic and not is_romantic(lines):
            return True
        return self._romance and not casts_from_deed(lines)

    def can_fill(self, slots: Iterable[str]) -> bool:
        genre = self._setting.genre
        return all(slot in self._given or slot == "thing" or fillers(genre, slot) for slot in slots)

    def is_taken(self, name: str) -> bool:
        taken = " ".join(self._taken).lower()
        forms = [name.removeprefix("the "), *name_forms([name])]
        found = (form.lower() for form in forms if form.lower() in taken)
        return any(re.search(rf"(?<!\w){re.escape(form)}(?!\w)", taken) for form in found)

    def draw(
        self, templates: Sequence[str], kept: Mapping[str, str], romantic: bool = False
    ) -> dict[str, str]:
        """Details for these lines: the kept ones, and fresh ones for whatever else they need."""
        details, mark = dict(kept), len(self._taken)
        adults = romantic or self._promise == "tie" or is_romantic(tuple(templates))
        for slot in sorted({slot for template in templates for slot in slots_in(template)}):
            if slot in details or slot == "thing":
                continue
            if slot not in self._given:
                details[slot] = self._draw(slot, adults)
                self._taken.append(details[slot])
            elif slot in _FLEETING or slot.startswith("other_"):
                details[slot] = self._given[slot]
        del self._taken[mark:]
        return details

    def keep(self, details: Mapping[str, str]) -> None:
        self._taken += details.values()

    def _draw(self, slot: str, adults: bool) -> str:
        doer = name_forms([self._given["who"]])
        if slot == "one" and (doers := [pc for pc in self._setting.pcs if pc in doer]):
            return self._dice.choice(doers)
        own = {"town": self._setting.places, "one": self._setting.pcs}.get(slot)
        if slot in _OWN_NAMES and self._dice.random() < _OWN_NAMES[slot]:
            names = list(self._setting.npcs if own is None else own)
            for name in self._dice.sample(names, min(len(names), 12)):
                fits = _is_person(name) if own is None else slot == "one" or _is_town(name)
                if adults and own is None:
                    fits = fits and is_plainly_adult(name)
                if fits and not self.is_taken(name):
                    return name
        return self._dice.choice(self._free(slot))

    def _free(self, slot: str) -> Sequence[str]:
        listed: Sequence[str] = fillers(self._setting.genre, slot)
        if self._setting.tone == "gentle":
            listed = [text for text in listed if not pattern("death").search(text)] or listed
        if not self._romance:
            listed = [text for text in listed if not is_romantic((text,))] or listed
        free = [text for text in listed if not self.is_taken(text)] or listed
        # "The duke" would be taken for Duke Halvard, and "Juno Tal" for Juno.
        return [text for text in free if self._cast.isdisjoint(text.lower().split())] or free

    def of_lie(self, lie: Lie, template: str = "", reveal: bool = False, after: str = "") -> str:
        """A saved lie's short form, or another line with that lie's details."""
        return self.fill(template or lie.wording, dict(lie.details), reveal, after)

    def fill(
        self, template: str, details: Mapping[str, str], reveal: bool = False, after: str = ""
    ) -> str:
        """With `reveal`, the party is named even in a nameless story."""

        def words_for(slot: str) -> str:
            text = details.get(slot) or self._given.get(slot) or _fallback(slot)
            if slot == "thing" and slot in details:
                return self.fill(text, details, reveal)
            return without_names(text, self._setting) if self._nameless and not reveal else text

        return fill(template, words_for, after)


def _fallback(slot: str) -> str:
    """For a saved lie whose deed has been corrected since, and no longer fills the slot."""
    verbal = {"did": "did it", "doing": "doing it", "do": "do it"}
    return verbal.get(slot.partition("_")[0], "a certain someone")


def _is_person(name: str) -> bool:
    """Whether an NPC's name could be a person's, as "the goblin horde" could not."""
    kinds = kinds_of(name)
    return not kinds or bool(kinds & {"person", NAME}) or (not kinds & BEINGS and name[0].isupper())


def _is_town(name: str) -> bool:
    """Whether a place could have a mayor, as "the Gilded Goose" could not."""
    return not name.lower().startswith("the ")


def _other_deed_slots(deed: Deed, setting: Setting, dice: Random) -> dict[str, str]:
    """What a muddle can borrow. `other_mixed` is this deed's act, done to the other's object."""
    others = [
        other
        for other in setting.other_deeds
        if other.form == ACTION and not other.grave and other.truth != deed.truth
    ]
    if not others:
        return {}
    own, other = deed_slots(deed, setting), deed_slots(dice.choice(others), setting)
    slots = {f"other_{slot}": other[slot] for slot in _OTHER_DEED_SLOTS if slot in other}
    alike = kinds_of(own.get("it", "")) & kinds_of(other.get("it", ""))
    if "act" in own and (alike or ("being" in own and "being" in other)):
        slots["other_mixed"] = f"{own['act']} {other['it']}"
    return slots
