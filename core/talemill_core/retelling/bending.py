"""Which changes a teller makes inside the deed. Later tellers keep them."""

from collections.abc import Callable
from functools import partial
from random import Random

from msgspec import Struct

from talemill_core.retelling import changes, places
from talemill_core.retelling.changes import Change
from talemill_core.retelling.deeds import Deed, read_deed
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.names import Names
from talemill_core.retelling.slots import Choices
from talemill_core.retelling.tales import ACCIDENT, Tale, read_tale
from talemill_core.retelling.voices import Bias, Mood

_GROWS = 0.75
_MOVES = {True: 0.8, False: 0.1}  # by whether the teller is in a muddle
_SWAPS = {"sour": 0.75, "holy": 0.7, "official": 0.4, "grand": 0.4}

_Bend = Callable[[Deed], Change | None]


class Bender(Struct, frozen=True):
    bias: Bias
    genre: str
    world: Choices
    names: Names
    dice: Random

    def bend(self, tale: Tale, is_solemn: bool) -> tuple[Tale, Change]:
        """At most one change for the teller's ends, and one because stories grow."""
        last = Change(tale.text)
        if not tale.deed:
            return tale, last
        for bends in ([] if is_solemn else self._slanted(tale), self._growing(is_solemn)):
            if (whole := read_deed(tale.text, self.names)) and last.topic != "moved":
                sound = (c for bend in bends if (c := bend(whole)) and self._is_sound(c, whole))
                if change := next(sound, None):
                    tale, last = read_tale(change.text, self.names), change
        return tale, last

    def _is_sound(self, change: Change, before: Deed) -> bool:
        """Whether the next teller will still understand it."""
        after = read_deed(change.text, self.names)
        return after is not None and bool(after.feat or not before.feat)

    def _slanted(self, tale: Tale) -> list[_Bend]:
        slants, mood, dice = self.bias.slants, self.bias.mood, self.dice
        if ACCIDENT.search(tale.text) or not tale.is_single:
            return []
        bends: list[_Bend] = []
        if dice.random() < _MOVES["muddle" in slants]:
            bends.append(partial(places.move, places=self.world["place"], dice=dice))
        barred = {Mood.UP: {"sour"}, Mood.DOWN: {"grand", "holy"}}.get(mood, set())
        for slant in dice.sample(slants, len(slants)):
            redeems = mood is Mood.UP and tale.tone is Tone.CRIME
            if slant in _SWAPS.keys() - barred and (redeems or dice.random() < _SWAPS[slant]):
                ways = [changes.swap_verb, changes.describe]
                if dice.random() < 0.25:
                    ways.reverse()
                bends += [partial(way, slant=slant, dice=dice) for way in ways]
        return bends

    def _growing(self, is_solemn: bool) -> list[_Bend]:
        dice = self.dice
        swell = partial(changes.swell, dice=dice)
        if is_solemn:
            return [swell]
        owners = [*self.world["npc"], *self.world["npc"], *self.world["ruler"]]
        ways: list[_Bend] = [
            swell,
            partial(changes.climb, genre=self.genre, dice=dice),
            partial(changes.describe, slant="grand", dice=dice),
            partial(changes.reassign, owners=owners, dice=dice),
        ]
        if "grand" in self.bias.slants:
            return dice.sample([swell, *ways], 5)
        return dice.sample(ways, 3) if dice.random() < _GROWS else []
