"""One gossiper's retelling of a story."""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import count
from random import Random

from talemill_core.retelling import changes, legends, slots, twists
from talemill_core.retelling.changes import Change
from talemill_core.retelling.deeds import Deed, read_deed
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.genres import HORROR, fillers, genre_of
from talemill_core.retelling.gist import gist
from talemill_core.retelling.legends import EPITHET, Flourish, Legend
from talemill_core.retelling.names import Names
from talemill_core.retelling.tales import ACCIDENT, Tale, read_tale
from talemill_core.retelling.voices import Mood, Spin, bias_of
from talemill_core.retelling.wording import abridged, as_gossip
from talemill_core.rumors.gossip import Gossiper
from talemill_core.text import tidy

LIMIT = 300  # every retelling is shorter
_ROOMY = 200  # a story this long leaves room for a twist
_PATIENCE = 20  # draws before we settle for less
_GROWS = 0.75
_GATHERS = {True: 0.3, False: 0.85}  # an opening or an epithet, by whether the deed has changed
_EPITHET_SHARE = 0.25
_OPENING_SUFFICES = 0.6  # a change and a new opening are enough from one teller
_PEOPLE = {"someone", "rival", "npc", "teller"}
_NAME = re.compile(r"(?!The |One |They|S?[Hh]e$|You$)[A-Z][\w.]*( [A-Z]\w*)?")
_STRAYS = 0.12  # to another place, though the teller is in no muddle
_SWAPS = {"sour": 0.75, "holy": 0.7, "official": 0.4, "grand": 0.4}
# The more particular a topic is to this story or this teller, the more often its twists are drawn.
_WEIGHTS = {
    "moved": 14,
    "grown": 3,
    "disputed": 3,
    "act": 1,
    "doings": 1.5,
    "any": 1.5,
}
_FEAT_WEIGHT, _PAIR_WEIGHT, _OTHER_WEIGHT = 9, 2.5, 2.5

_Bend = Callable[[Deed], Change | None]


def retell(
    truth: str,
    told: str,
    gossiper: Gossiper,
    names: Names,
    dice: Random,
    avoid: Collection[str] = (),
) -> str:
    """The next wording of `told`: under 300 characters, and not `told`, `truth` or one to avoid."""
    used = {truth, told, *avoid}
    teller = _Teller(tidy(truth), tidy(told), gossiper, names, dice)
    for room, stale in ((LIMIT, used), (_ROOMY, used), (_ROOMY, {truth})):
        for _ in range(_PATIENCE):
            wording = teller.tell(room, "\n".join(stale))
            if wording and len(wording) < LIMIT and wording not in used:
                return wording
    story = abridged(teller.story, _ROOMY)
    numbered = (f"Version {number} of the story: {story}" for number in count(len(used)))
    return next(wording for wording in numbered if wording not in used)


class _Teller:
    def __init__(
        self, truth: str, told: str, gossiper: Gossiper, names: Names, dice: Random
    ) -> None:
        self._names = names
        self._dice = dice
        self._bias = bias_of(gossiper)
        heard = twists.take_apart(told, truth, names)
        self._genre = genre_of(truth, heard.story)
        party = "the party" if "crew" in truth.lower() else fillers(self._genre, "party")[0]
        self.story = as_gossip(heard.story, names, party)
        own_name = gossiper.name or ""
        self._legend = heard.legend
        shadows = {"grief": self._read(self.story).is_sad, "dread": self._genre == HORROR}
        self._solemn = [topic for topic, applies in shadows.items() if applies]
        mentioned = f"{truth} {heard.legend.text} {self.story} {own_name}"
        self._world = slots.world_choices(self._genre, names, mentioned)
        is_outsider = own_name not in heard.legend.text + self.story
        self._world["teller"] = [own_name] if is_outsider else []
        # For a story whose subject is someone else. Otherwise the subject is the hero.
        self._world["hero"] = [name for name in (party, *names.pcs) if name in self.story][:1]
        usurped = heard.twist and heard.twist.spin is Spin.USURPED
        self._world["claimant"] = [heard.values["rival"]] if usurped else []

    def tell(self, room: int, stale: str) -> str | None:
        """One draw: keep what is worth repeating, bend it, and add one twist."""
        tale = self._read(gist(self._read(self.story), self._bias.mood, self._dice))
        plain = self._read(abridged(tale.text, room))
        tale, change = self._bent(plain)
        has_changed = tale.text != plain.text
        legend = self._gathered(tale, has_changed, stale) if room == LIMIT else Legend()
        opening = legend.opening
        is_new = opening and opening.is_lowest and opening is not self._legend.opening
        if is_new and has_changed and self._chance(_OPENING_SUFFICES):
            return legend.before(f"{tale.text}.", self._names)
        choices = self._world | slots.tale_choices(tale, self._genre)
        if opening:  # one ruler, rival or bystander is enough
            choices |= dict.fromkeys(opening.values, ())
            if not _PEOPLE.isdisjoint(opening.values):
                choices |= dict.fromkeys(_PEOPLE, ())
        choices |= {"story": [tale.text], "before": [change.before] if change.before else []}
        topics = self._topics(tale, change)
        twist = twists.choose(tale, opening, topics, self._bias, choices, stale, self._dice)
        if twist is None:
            return None
        told = twist.told(slots.draw(choices, self._dice, twist.template))
        return legend.before(told, self._names)

    def _gathered(self, tale: Tale, has_changed: bool, stale: str) -> Legend:
        """The legend as heard, less what no longer suits, and perhaps one step grander."""
        openings = [*tale.general_topics, *["doings"] * ("act" in tale.general_topics)]
        if self._solemn:  # the openings for horror say why the heroes chose to go
            apt = [topic for topic in self._solemn if topic != "dread" or "doings" in openings]
            openings = ["solemn", *apt]
        is_named = tale.deed and _NAME.fullmatch(tale.deed.subject) and not self._solemn
        epithets = [EPITHET] if is_named else []
        if not tale.takes_an_opening:
            openings = []
        parts: list[Flourish | None] = []
        growing = epithets if epithets and self._chance(_EPITHET_SHARE) else openings
        grows = self._chance(_GATHERS[has_changed])
        for old, topics in ((self._legend.opening, openings), (self._legend.epithet, epithets)):
            part = old if legends.kept(old, tale.text, topics, self._bias) else None
            if grows and topics is growing:
                part = legends.grown(
                    part, tale.text, topics, self._bias, self._world, stale, self._dice
                )
            parts.append(part)
        return Legend(*parts)

    def _topics(self, tale: Tale, change: Change) -> dict[str, float]:
        if tale.is_quoted:
            return {"quoted": 1}
        if self._solemn:
            return dict.fromkeys(["solemn", *self._solemn], 1)
        others = (*tale.general_topics, change.topic, *["disputed"] * bool(self._world["claimant"]))
        weights = {topic: _WEIGHTS.get(topic, _OTHER_WEIGHT) for topic in others}
        weights |= {topic: _FEAT_WEIGHT / rank for rank, topic in enumerate(tale.feat_topics, 1)}
        return weights | {self._bias.pair: _PAIR_WEIGHT}

    def _bent(self, tale: Tale) -> tuple[Tale, Change]:
        """At most one change for the teller's ends, and one because stories grow."""
        deed, last = tale.deed, Change(tale.text)
        for bends in (self._slanted(tale) if tale.is_single else [], self._growing()):
            whole = read_deed(tale.text, self._names) if deed else None
            if whole and last.topic != "moved":
                sound = (c for bend in bends if (c := bend(whole)) and self._is_sound(c, whole))
                if change := next(sound, None):
                    tale, last = self._read(change.text), change
        return tale, last

    def _is_sound(self, change: Change, before: Deed) -> bool:
        """Whether the next teller will still understand it."""
        after = read_deed(change.text, self._names)
        return after is not None and bool(after.feat or not before.feat)

    def _slanted(self, tale: Tale) -> list[_Bend]:
        slants, mood, dice = self._bias.slants, self._bias.mood, self._dice
        if ACCIDENT.search(tale.text) or self._solemn:
            return []
        bends: list[_Bend] = []
        if "muddle" in slants and self._chance(0.8):
            bends.append(partial(changes.move, places=self._world["place"], dice=dice))
        barred = {Mood.UP: {"sour"}, Mood.DOWN: {"grand", "holy"}}.get(mood, set())
        for slant in dice.sample(slants, len(slants)):
            redeems = mood is Mood.UP and tale.tone is Tone.CRIME
            if slant in _SWAPS.keys() - barred and (redeems or self._chance(_SWAPS[slant])):
                ways = [changes.swap_verb, changes.describe]
                if self._chance(0.25):
                    ways.reverse()
                bends += [partial(way, slant=slant, dice=dice) for way in ways]
        return bends

    def _growing(self) -> list[_Bend]:
        dice, eager = self._dice, "grand" in self._bias.slants
        swell = partial(changes.swell, dice=dice)
        climb = partial(changes.climb, genre=self._genre, dice=dice)
        owners = [*self._world["npc"], *self._world["npc"], *self._world["ruler"]]
        sideways: list[_Bend] = [
            partial(changes.describe, slant="grand", dice=dice),
            partial(changes.reassign, owners=owners, dice=dice),
        ]
        if self._solemn:
            return [swell, climb] if eager else [swell]
        if eager:
            return [*dice.sample([swell, swell, climb], 3), *sideways]
        if self._chance(_STRAYS):
            return [partial(changes.move, places=self._world["place"], dice=dice), climb]
        return dice.sample([swell, climb, *sideways], 3) if self._chance(_GROWS) else []

    def _read(self, text: str) -> Tale:
        return read_tale(text, self._names)

    def _chance(self, probability: float) -> bool:
        return self._dice.random() < probability
