"""One gossiper's retelling of a story."""

import re
from collections.abc import Collection
from itertools import count
from random import Random

from talemill_core.retelling import slots
from talemill_core.retelling.deeds import in_past_tense, read_deed
from talemill_core.retelling.distortion import Distortion
from talemill_core.retelling.embellisher import Embellisher
from talemill_core.retelling.english import capitalised
from talemill_core.retelling.genres import genre_of
from talemill_core.retelling.names import Names
from talemill_core.retelling.phrases import frame
from talemill_core.retelling.stories import Embellishment, Story, assemble, take_apart
from talemill_core.retelling.voices import Mood, Voice, draw_mood, voices_of
from talemill_core.rumors.gossip import Gossiper
from talemill_core.text import tidy

LIMIT = 300  # every retelling is shorter
_ROOMY = 190  # a deed this long leaves room for most embellishments
_PATIENCE = 20  # draws before we settle for less
# The chances of a second embellishment: for a voice not yet heard, for one that has been, and for
# one left by an earlier teller.
_SECOND_VOICE = 0.7
_AFTERTHOUGHT = 0.15
_LONG_MEMORY = 0.3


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
    truth = tidy(truth)
    story = take_apart(tidy(told), truth, names)
    teller = _Teller(truth, story, gossiper, names, dice)
    whole = in_past_tense(story.core, names)
    for core, stale in ((whole, used), (abridged(whole), used), (abridged(whole), ())):
        heard = "\n".join(stale).lower()
        for _ in range(_PATIENCE):
            wording = teller.tell(core, heard)
            if len(wording) < LIMIT and wording not in used:
                return wording
    numbered = (f"Version {number} of the story: {abridged(whole)}" for number in count(len(used)))
    return next(wording for wording in numbered if wording not in used)


def abridged(text: str, limit: int = _ROOMY) -> str:
    """A long text up to the end of a sentence, or failing that a clause, or failing that a word."""
    if len(text) <= limit:
        return text
    for boundary, mark in ((r"(?<=\w{3}[.!?]) |(?<=[。！？])", ""), ("[,;] ", "."), (" ", "…")):
        ends = [match.start() for match in re.finditer(boundary, text[:limit])]
        if ends and ends[-1] > limit // 4:
            return text[: ends[-1]] + mark
    return text[: limit - 1] + "…"


class _Teller:
    def __init__(
        self, truth: str, heard: Story, gossiper: Gossiper, names: Names, dice: Random
    ) -> None:
        self._truth = truth
        self._earlier = heard.embellishments
        self._voices = voices_of(gossiper)
        self._names = names
        self._dice = dice
        self._genre = genre_of(truth, heard.core)
        self._own_name = gossiper.name or ""
        original = read_deed(in_past_tense(truth, names), names)
        self._feat = original.feat_name if original else ""

    def tell(self, core: str, stale: str) -> str:
        """One draw. The teller and the motive set its mood, bend the deed and embellish it."""
        mood = draw_mood(*self._voices, self._dice)
        deed = read_deed(core, self._names, self._feat)
        if deed is None:
            return self._frame(core, mood, stale)
        distortion = Distortion(deed, self._names, self._genre, self._dice)
        distortion.apply([voice.slant for voice in self._voices], mood, self._truth)
        deed = distortion.deed
        embellisher = Embellisher(deed.text, deed, mood, self._world(deed.text), self._dice)
        first, second = self._by_need(distortion.shown)
        embellisher.add(first, stale)
        covered = second.slant in {first.slant, *distortion.shown}
        unchanged = deed.text == core
        if unchanged or self._dice.random() < (_AFTERTHOUGHT if covered else _SECOND_VOICE):
            embellisher.add(second, stale)
        if not embellisher.chosen:
            return self._truth  # a wasted draw
        for earlier in self._earlier:
            if self._dice.random() < _LONG_MEMORY:
                embellisher.keep(earlier)
        opens_with_name = deed.subject and re.match(self._names.pattern(deed.text), deed.text)
        text = deed.text if opens_with_name else capitalised(deed.text)
        return assemble(Story(text, tuple(embellisher.chosen)), deed.verb_start)

    def _by_need(self, shown: set[str]) -> list[Voice]:
        """Both voices, starting with a claimant of credit, or one that the deed does not show."""
        both = self._dice.sample(self._voices, 2)
        return sorted(both, key=lambda voice: (voice.slant != "credit", voice.slant in shown))

    def _frame(self, core: str, mood: Mood, stale: str) -> str:
        """Words that we can't parse stay as they are, between the teller's and the motive's."""
        teller, motive = self._voices
        embellisher = Embellisher(core, None, mood, self._world(core), self._dice)
        embellisher.add(motive, stale)
        opening = Embellishment(frame(self._dice.choice(teller.frames)), {})
        return assemble(Story(core, (opening, *embellisher.chosen)), 0)

    def _world(self, core: str) -> slots.Choices:
        choices = slots.world_choices(self._genre, self._names, f"{core}\n{self._own_name}")
        return choices | {"teller": [self._own_name] if self._own_name else []}
