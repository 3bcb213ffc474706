"""The words for a lie's slots: from the deed, the campaign and the genre."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random

from talemill_core.kernel.claims import ACTION, Claim, Deed, Lie
from talemill_core.kernel.gossip import Gossiper
from talemill_core.retelling.deed_slots import deed_slots, is_only_subject
from talemill_core.retelling.english import is_plural, pattern, possessive, words
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.nameless import without_names
from talemill_core.retelling.nouns import BEINGS, NAME, kinds_of
from talemill_core.retelling.plots import alternatives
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
_OWN_NAMES = {"npc": 0.85, "town": 0.9, "one": 1.0}
# The next mouth may not have these, so a lie keeps their words.
_FLEETING = frozenset({"pet", "prize", "owner", "single"})
# A patron says "your horse" where gossip says "her horse".
_OWNED = frozenset({"affair", "do", "doing", "it", "object", "single", "lost", "lost_animal"})
_PORTABLE = frozenset({"thing", "treasure", "paper", "vehicle", "food", "drink"})
_MOST_BORROWED = 4  # deeds that are searched for a detail
# Those whom a teller would not call by the words on the gossipers' table.
_ASKERS = {
    "someone who was there": "a certain witness",
    "a bringer of news": "messenger",
    "a local bigwig": "landowner",
    "an agent of the state": "official",
    "an enemy": "old enemy",
}
_IN_EVERY_HOOK = frozenset({"patron", "he", "him", "his"})


class Slots:
    """Fills the lines of one telling or one hook. No name is drawn for two roles."""

    def __init__(
        self, claim: Claim, deed: Deed, setting: Setting, dice: Random, nameless: bool = False
    ) -> None:
        self._setting, self._dice, self._nameless = setting, dice, nameless
        self._deed, self._promise = deed, claim.promise
        self._given = deed_slots(deed, setting) | _other_deed_slots(claim.deed, setting, dice)
        self._sober = deed.grave or setting.tone == "grim"
        one = self._given.get("one", "")
        self._romance = not self._sober and allows_romance(deed, setting, one)
        self._taken = [deed.truth, *(text for lie in claim.lies for _, text in lie.details)]
        cast = " ".join((*setting.pcs, *setting.npcs)).split()
        self._cast = {word.lower() for word in cast if word.istitle()} - {"the", "old"}
        # Whoever is mourned in another story takes no part in this one.
        self._taken += [other.truth for other in setting.other_deeds if other.grave]
        if claim.lies:
            self._given |= {slot: text for slot, text in cast_of(claim).items() if slot != "thing"}
            self._given["thing"] = self.of_lie(claim.lies[0], "{thing}", reveal=True)

    def add_teller(self, gossiper: Gossiper) -> None:
        """The teller takes no other role, and whoever put them up to it gets a slot."""
        self._taken.append(gossiper.name or "")
        self._given["asker"] = _discreetly(gossiper.asker)
        self._taken.append(self._given["asker"])

    def follow_deed(self) -> None:
        """Lines after the deed use a pronoun only if it could mean nobody but the doer."""
        self._name_the_doer(unless=is_only_subject(self._deed, self._given["who"]))

    def follow(self, text: str) -> None:
        """Lines after this text use a pronoun only if it is clear, and cast nobody twice."""
        self._given = {
            slot: said
            for slot, said in self._given.items()
            if slot not in ("owner", "pet") or said != self._given["thing"]
        }
        leads = text.startswith(self.fill("{who}", {}))
        self._name_the_doer(unless=leads and not is_plural(self._given["thing"]))

    def _name_the_doer(self, unless: bool) -> None:
        who = self._given["who"]
        if not unless or self._given["they"] == who:
            self._given |= {"they": who, "them": who, "their": possessive(second_mention(who))}

    def add_patron(self, name: str) -> None:
        """A title gives the pronouns. Where it leaves them open, a newcomer may be either."""
        title = name.lower().partition(" ")[0]
        known = [sex for sex in ("he", "she") if title in words(sex)]
        either = ["he", "she"] if name not in self._setting.npcs else []
        he = self._dice.choice(known or either or [second_mention(name)])
        pronouns = {"he": ("him", "his"), "she": ("her", "her")}
        him, his = pronouns.get(he, ("them", "their"))
        self._given |= {"patron": name, "he": he, "him": him, "his": his}
        self._taken.append(name)
        if self._given["you"] == "you":
            owner = re.escape(possessive(self._given["who"]))
            ours = re.compile(rf"\b({owner}|{self._given['own']})(?= )")
            for slot in _OWNED & self._given.keys():
                self._given[slot] = ours.sub("your", self._given[slot])

    def suits(
        self,
        lines: tuple[str, ...],
        *,
        joke: bool = False,
        dark: bool = False,
        romantic: bool = False,
    ) -> bool:
        """Whether the lines can be filled and fit the tone. A romance must be cast with adults."""
        needed, genre = _slots_needed(lines), self._setting.genre
        if joke and self._sober:
            return False
        if not all(slot in self._given or fillers(genre, slot) for slot in needed):
            return False
        if self._setting.tone == "gentle" and (dark or _tells_of_death(lines)):
            return False
        if self._romance and not casts_from_deed(lines):
            return True
        return not romantic and not is_romantic(lines)

    def first_suited(self, lines: str | tuple[str, ...]) -> str:
        """Of a plot that suits the story, and whose last choice of line therefore does."""
        return next(line for line in alternatives(lines) if self.suits((line,)))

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
            if slot in self._given:
                if slot in _FLEETING or slot.startswith("other_"):
                    details[slot] = self._given[slot]
            elif fillers(self._setting.genre, slot):
                details[slot] = self._draw(slot, adults)
                self._taken.append(details[slot])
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


def cast_of(claim: Claim) -> dict[str, str]:
    """The words that have been drawn for a story, which every later line reuses."""
    return {slot: text for lie in claim.lies for slot, text in lie.details}


@cache
def _slots_needed(lines: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(slots_in, lines)) - _IN_EVERY_HOOK - {"thing"}


@cache
def _tells_of_death(lines: tuple[str, ...]) -> bool:
    return any(map(pattern("death").search, lines))


def _discreetly(asker: str) -> str:
    """Whoever put the teller up to it is "a certain priest", unless they have a name."""
    role = re.fullmatch(r"(?:an?|the \w+'s|the local) (.+)", asker)
    return f"a certain {_ASKERS.get(asker) or role[1]}" if role else _ASKERS.get(asker, asker)


def _fallback(slot: str) -> str:
    """For a saved lie whose deed has been corrected since, and no longer fills the slot."""
    verbal = {"did": "did it", "doing": "doing it", "do": "do it"}
    return verbal.get(slot.partition("_")[0], "a certain someone")


def _is_person(name: str) -> bool:
    """Whether an NPC's name could be a person's, as "the goblin horde" could not."""
    kinds = kinds_of(name)
    return not kinds or bool(kinds & {"person", NAME}) or (not kinds & BEINGS and name[0].isupper())


def _is_town(name: str) -> bool:
    """Whether a place could have a mayor, as "the Gilded Goose" and "Pell House" could not."""
    kinds = kinds_of(name.lower())
    return not name.lower().startswith("the ") and (
        "settlement" in kinds or "building" not in kinds
    )


def _other_deed_slots(deed: Deed, setting: Setting, dice: Random) -> dict[str, str]:
    """What a muddle can borrow. A grave story borrows nothing, as that might bring in farce."""
    others = [other for other in setting.other_deeds if other.form == ACTION and not other.grave]
    taken = " ".join((deed.truth, *fillers(setting.genre, "ruler"))).lower()
    slots: dict[str, str] = {}
    for other in dice.sample(others, min(len(others), 0 if deed.grave else _MOST_BORROWED)):
        found = deed_slots(other, setting)
        kinds, single = kinds_of(found.get("single", "")), found.get("single", "")
        if single and single.split()[-1].lower() not in taken:
            if kinds and kinds <= _PORTABLE:
                slots["other_thing"] = single
            elif kinds == {"person"} and other.kind not in ("murder", "slay"):
                slots["other_person"] = single
    return slots
