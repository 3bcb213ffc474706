"""Which changes a gossiper makes to the deed itself."""

from random import Random

from talemill_core.retelling import changes
from talemill_core.retelling.deeds import Deed, read_deed
from talemill_core.retelling.english import entries
from talemill_core.retelling.names import Names
from talemill_core.retelling.voices import Mood


class Distortion:
    """A deed on its way through one gossiper."""

    def __init__(self, deed: Deed, names: Names, genre: str, dice: Random) -> None:
        self.deed = deed
        self.shown: set[str] = set()  # the slants that can now be seen in it
        self._names = names
        self._genre = genre
        self._dice = dice

    def apply(self, slants: list[str], mood: Mood, truth: str) -> None:
        self._take(changes.undescribe(self.deed, truth))
        if mood is Mood.UP or "credit" in slants:  # nobody takes the credit for a crime
            slants = [slant for slant in slants if slant != "sour"]
            self._redeem(truth)
        belittled = "sour" in slants and mood is Mood.DOWN and self._belittle()
        if not belittled:
            self._grow(eagerly="grand" in slants)
        for slant in self._dice.sample(slants, len(slants)):
            self._bend(slant, mood)

    def _redeem(self, truth: str) -> None:
        feat, verb = self.deed.feat, self.deed.verb
        if feat and verb in entries(feat.swaps.get("sour", "")) and verb not in truth.lower():
            self._take(changes.swap_verb(self.deed, "grand", self._dice))

    def _belittle(self) -> bool:
        return self._chance(0.25) and self._take(changes.sink(self.deed, self._genre, self._dice))

    def _grow(self, eagerly: bool) -> None:
        """Every story grows in the telling, whoever tells it."""
        odds = 0.85 if eagerly else 0.45
        swelled = self._chance(odds) and self._take(changes.swell(self.deed, self._dice))
        if self._chance(odds) or (eagerly and not swelled):
            self._take(changes.climb(self.deed, self._genre, self._dice))

    def _bend(self, slant: str, mood: Mood) -> None:
        if slant == "muddle":
            self._take(changes.move(self.deed, self._genre, self._dice), slant)
        elif slant != "holy" or mood is Mood.UP:
            verb_is_free = self.shown <= {"muddle"}
            if verb_is_free and self._chance(0.95 if slant == "sour" else 0.6):
                self._take(changes.swap_verb(self.deed, slant, self._dice), slant)
            if self._chance(0.4):
                self._take(changes.describe(self.deed, slant, self._dice))

    def _chance(self, probability: float) -> bool:
        return self._dice.random() < probability

    def _take(self, wording: str | None, slant: str = "") -> bool:
        changed = read_deed(wording, self._names, self.deed.feat_name) if wording else None
        if changed is None or (self.deed.feat and not changed.feat):
            return False
        self.deed = changed
        if slant:
            self.shown.add(slant)
        return True
