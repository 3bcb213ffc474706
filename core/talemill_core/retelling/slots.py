"""The words for a lie's slots: from the deed, the campaign and the genre."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random

from talemill_core.kernel.claims import PERSONS, QUOTED, TITLE, Claim, Deed, Lie
from talemill_core.kernel.gossip import Gossiper, Why
from talemill_core.retelling.casting import Casting
from talemill_core.retelling.deed_slots import deed_slots, is_only_subject
from talemill_core.retelling.english import is_plural, pattern, possessive, words
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.muddles import borrowed_slots
from talemill_core.retelling.nameless import without_names
from talemill_core.retelling.plots import alternatives
from talemill_core.retelling.romance import (
    allows_romance,
    casts_from_deed,
    is_romantic,
)
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.templates import DETAILS, fill, slots_in, without_title

# The next mouth may not have these, so a lie keeps their words.
_FLEETING = DETAILS | {"other_thing", "other_person"}
# A patron says "your horse" where gossip says "her horse".
_OWNED = frozenset({"affair", "business", "it", "object", "lost", "lost_animal"})
_IN_EVERY_HOOK = frozenset({"patron", "he", "him", "his"})


class Slots:
    """Fills the lines of one telling or one hook."""

    def __init__(
        self, claim: Claim, deed: Deed, setting: Setting, dice: Random, nameless: bool = False
    ) -> None:
        self._setting, self._dice, self._nameless = setting, dice, nameless
        self._deed, self._promise = deed, claim.promise
        self._given = deed_slots(deed, setting)
        self._sober = deed.grave or setting.tone == "grim"
        one = self._given.get("one", "")
        self._romance = not self._sober and allows_romance(deed, setting, one)
        without_the_lost = deed.truth.replace(self._given.get("lost", ""), "")
        doer = without_the_lost if deed.form in (QUOTED, TITLE) else self._given["who"]
        self.casting = Casting(setting, dice, doer, self._romance)
        cast = cast_of(claim)
        self.casting.take((deed.truth, *cast.values()))
        if claim.lies:
            self._given |= {slot: text for slot, text in cast.items() if slot != "thing"}
            self._given["lie"] = claim.lies[0].phrase
            self._given["thing"] = self.of_lie(claim.lies[0], "{thing}", reveal=True)

    def add_teller(self, gossiper: Gossiper) -> None:
        """The teller takes no other role, and whoever put them up to it gets a slot."""
        if gossiper.why_roll is Why.MUDDLED:
            self._given |= borrowed_slots(self._deed, self._setting, self._dice)
        self.casting.take((gossiper.name or "", self._given.get("other_person", "")))
        for slot in PERSONS & self._given.keys():
            if self._given[slot] in (gossiper.name or ""):
                del self._given[slot]
        # Any other teller needs one too, as a plot is tried against all of its lines.
        asker = self.casting.asker(gossiper) if gossiper.instigator else "somebody"
        self._given["asker"] = asker
        self.casting.take((asker,))

    def follow_deed(self) -> None:
        """Lines after the deed use a pronoun only if it could mean nobody but the doer."""
        self._name_the_doer(unless=is_only_subject(self._deed, self._given["who"]))

    def follow(self, text: str) -> None:
        """Lines after this text use a pronoun only if it is clear, and cast nobody twice."""
        leads = text.startswith(self.fill("{who}", {}))
        self._name_the_doer(unless=leads and not is_plural(self._given["thing"]))

    def _name_the_doer(self, unless: bool) -> None:
        who = self._given["who"]
        if not unless or self._given["they"] == who:
            self._given |= {"they": who, "them": who, "their": possessive(without_title(who))}

    def add_patron(self, name: str) -> None:
        """A title gives the pronouns. Where it leaves them open, a newcomer may be either."""
        title = name.lower().partition(" ")[0]
        known = [sex for sex in ("he", "she") if title in words(sex)]
        either = ["he", "she"] if name not in self._setting.npcs else []
        he = self._dice.choice(known or either or [name])
        pronouns = {"he": ("him", "his"), "she": ("her", "her")}
        him, his = pronouns.get(he, ("them", "their"))
        # A new dict, so that a copy made earlier still speaks as a gossip does.
        self._given = self._given | {"patron": name, "he": he, "him": him, "his": his}
        self.casting.take((name,))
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

    def draw(
        self, templates: Sequence[str], kept: Mapping[str, str], romantic: bool = False
    ) -> dict[str, str]:
        """Details for these lines: the kept ones, and fresh ones for whatever else they need."""
        adults = romantic or self._promise == "tie" or is_romantic(tuple(templates))
        wanted = sorted(_slots_needed(tuple(templates)) - kept.keys())
        given = {s: self._given[s] for s in wanted if s in _FLEETING and s in self._given}
        fresh = (s for s in wanted if s not in self._given and fillers(self._setting.genre, s))
        return {**kept, **given, **self.casting.draw(fresh, adults)}

    def of_lie(self, lie: Lie, template: str = "", reveal: bool = False) -> str:
        """A saved lie's short form, or another line with that lie's details."""
        return self.fill(template or lie.wording, dict(lie.details), reveal)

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


def _fallback(slot: str) -> str:
    """For a saved lie whose deed has been corrected since, and no longer fills the slot."""
    return "did it" if slot.startswith("did") else "a certain someone"
