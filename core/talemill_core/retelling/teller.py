"""One gossiper's retelling of a story."""

from collections.abc import Collection
from itertools import chain
from random import Random

from talemill_core.kernel.gossip import Gossiper
from talemill_core.retelling import slots, twists
from talemill_core.retelling.bending import Bender
from talemill_core.retelling.changes import Change
from talemill_core.retelling.echoes import echo
from talemill_core.retelling.genres import HORROR, fillers, genre_of
from talemill_core.retelling.gist import gist
from talemill_core.retelling.gossipers import roll_gossiper
from talemill_core.retelling.names import Names
from talemill_core.retelling.tales import Tale, read_tale
from talemill_core.retelling.voices import Spin, bias_of
from talemill_core.retelling.wording import abridged, as_gossip, mid_sentence
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import tidy

LIMIT = 300  # every retelling is shorter
_ROOMY = 200  # a story this long leaves room for a twist
_PATIENCE = 20  # draws before we settle for less
# The more particular a topic is to this story or this teller, the more often its twists are drawn.
_WEIGHTS = {"moved": 8, "grown": 4, "disputed": 3, "any": 2}
_FEAT_WEIGHT, _PAIR_WEIGHT, _OTHER_WEIGHT = 9, 2.5, 2.5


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
    # One teller has few lines for some stories. Once those are used up, they borrow another's.
    voices = chain([gossiper], (roll_gossiper(dice) for _ in range(_PATIENCE)))
    for voice in voices:
        teller = _Teller(tidy(truth), tidy(told), voice, names, dice)
        for room, stale in ((LIMIT, used), (_ROOMY, used), (_ROOMY, {truth})):
            for _ in range(_PATIENCE):
                wording = teller.tell(room, "\n".join(stale))
                if wording and len(wording) < LIMIT and wording not in used:
                    return wording
    raise Refusal("The gossips have nothing new to say of that. Reword it: `rumor retell`")


class _Teller:
    def __init__(
        self, truth: str, told: str, gossiper: Gossiper, names: Names, dice: Random
    ) -> None:
        self._names = names
        self._dice = dice
        self._bias = bias_of(gossiper)
        self._heard = heard = twists.take_apart(told, truth, names)
        self._genre = genre_of(truth)
        party = "the party" if "crew" in truth.lower() else fillers(self._genre, "party")[0]
        self.story = as_gossip(heard.story, names, party)
        self._tale = read_tale(self.story, names)
        own_name = gossiper.name or ""
        shadows = {"grief": self._tale.is_sad, "dread": self._genre == HORROR}
        self._solemn = [topic for topic, applies in shadows.items() if applies]
        self._world = slots.world_choices(self._genre, names, f"{truth} {self.story} {own_name}")
        self._world["teller"] = [own_name] if own_name not in self.story else []
        # For a story whose subject is someone else. Otherwise the subject is the hero.
        told_of = mid_sentence(self.story, names)
        self._world["hero"] = [name for name in (party, *names.pcs) if name in told_of][:1]
        self._world["claimant"] = [heard.values["rival"]] if heard.spin is Spin.USURPED else []
        self._bender = Bender(self._bias, self._genre, self._world, names, dice)

    def tell(self, room: int, stale: str) -> str | None:
        """One draw: keep what is worth repeating, bend it, and add one twist."""
        kept = abridged(gist(self._tale, self._bias.mood, self._dice), room)
        tale, change = self._bender.bend(read_tale(kept, self._names), bool(self._solemn))
        own = slots.tale_choices(tale, self._genre) | {
            "story": [tale.text],
            "clause": [mid_sentence(tale.text, self._names)],
            "before": [change.before] if change.before else [],
        }
        choices, topics = self._world | own, self._topics(tale, change)
        last = self._heard.twist
        twist = twists.choose(tale, last, topics, self._bias, choices, stale, self._dice)
        if twist is None:
            return None
        values = slots.draw(choices, self._dice, twist.template)
        if twist.humbler:  # the same people, in a grander opening
            values |= {slot: was for slot, was in self._heard.values.items() if slot not in own}
        added = [values[slot] for slot in slots.slots_of(twist.template) - {*own, "hero"}]
        return None if echo(tale.text, twist.template, *added) else twist.told(values)

    def _topics(self, tale: Tale, change: Change) -> dict[str, float]:
        if tale.is_quoted:
            return {"quoted": 1}
        if self._solemn:
            return dict.fromkeys(["solemn", *self._solemn], 1)
        others = (*tale.general_topics, change.topic, *["disputed"] * bool(self._world["claimant"]))
        weights = {topic: _WEIGHTS.get(topic, _OTHER_WEIGHT) for topic in others}
        weights |= {topic: _FEAT_WEIGHT / rank for rank, topic in enumerate(tale.feat_topics, 1)}
        return weights | {self._bias.pair: _PAIR_WEIGHT}
