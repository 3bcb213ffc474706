"""The one idea that a gossiper adds: choosing it, and recognising it in a story once told."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from random import Random

from msgspec import Struct

from talemill_core.retelling import slots
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.legends import Flourish, Legend, peel
from talemill_core.retelling.names import Names
from talemill_core.retelling.tales import Tale
from talemill_core.retelling.voices import Bias, Mood, Spin, clash
from talemill_core.wordlists import load

_STOPPED = re.compile(r"[.!?…。！？؟।]’?$")
_GETS_PERSONAL = 0.65
_VOICED = ("any", "quoted", "solemn", "grief", "dread")
_LOOKS_BACK = re.compile(r"\b(had|was|were|took)\b|\{was\}")


class Twist(Struct, frozen=True):
    template: str
    topic: str
    slant: str
    spin: Spin
    landmark: str  # its longest fixed wording: quick to look for

    @property
    def is_sentence(self) -> bool:
        return self.template.startswith("{story}. ")

    def told(self, values: Mapping[str, str]) -> str:
        stopped = _STOPPED.search(values.get("story", ""))
        return slots.fill(self.template.replace("}.", "}", 1) if stopped else self.template, values)


class Heard(Struct, frozen=True):
    """A telling, taken apart."""

    story: str
    legend: Legend
    twist: Twist | None = None
    values: dict[str, str] = {}

    @property
    def spin(self) -> Spin:
        said = self.twist or self.legend.opening
        return said.spin if said else Spin.NEUTRAL


@cache
def twists() -> list[Twist]:
    return [
        _twist(line, f"{topic}/{slant}" if file == "pairs" else topic, slant)
        for file in ("feats", "general", "pairs")
        for topic, slants in load(
            f"retelling/twists/{file}", dict[str, dict[str, list[str]]]
        ).items()
        for slant, lines in slants.items()
        for line in lines
    ]


def _twist(line: str, topic: str, slant: str) -> Twist:
    template = line[2:].replace("~", "{story}") + ("" if _STOPPED.search(line) else ".")
    return Twist(template, topic, slant, Spin(line[0]), slots.landmark(template))


def take_apart(told: str, truth: str, names: Names) -> Heard:
    """Recognise our own twist. Words that are in the truth belong to the deed."""
    legend, told = peel(told, truth, names)
    present = [t for t in twists() if t.landmark in told and t.landmark not in truth]
    for twist in sorted(present, key=lambda twist: -len(twist.landmark)):
        pattern = slots.pattern(twist.template, names.pattern(told))
        if twist.is_sentence:
            pattern = pattern.replace(r")\.", r")(?:\.|(?<=[!?…’]))", 1)
        if match := re.fullmatch(pattern, told):
            found = match.groupdict()
            story = found.get("story") or f"{found['who']} {found['did']}"
            return Heard(story, legend, twist, found)
    return Heard(told, legend)


def choose(
    tale: Tale,
    opening: Flourish | None,
    topics: Mapping[str, float],
    bias: Bias,
    choices: slots.Choices,
    stale: str,
    dice: Random,
) -> Twist | None:
    """Draw a topic by its weight, and then one of its twists that suits the teller and the tale."""
    suited = defaultdict(list)
    for twist in twists():
        # A twist that owes nothing to the deed must plainly be this teller's or this motive's.
        slants = bias.leading if twist.topic in _VOICED else bias.slants
        voiced = twist.slant in slants and twist.spin in bias.spins
        if (
            twist.topic in topics
            and (voiced or twist.topic == bias.pair)
            and twist.landmark not in stale
            and not _judges_blindly(twist, tale, bias)
            and slots.can_fill(twist.template, choices)
            and _has_room(tale, twist)
            and (not opening or _can_follow(opening, twist, tale))
        ):
            suited[twist.topic].append(twist)
    if not suited:
        return None
    personal = [twist for each in suited.values() for twist in each if _is_personal(twist, bias)]
    if personal and dice.random() < _GETS_PERSONAL:
        return dice.choice(personal)
    [topic] = dice.choices(list(suited), [topics[topic] for topic in suited])
    return dice.choice(suited[topic])


def _is_personal(twist: Twist, bias: Bias) -> bool:
    """A rival likes to take the credit, and a named teller to get into the story."""
    usurps = twist.spin is Spin.USURPED and bias.mood is Mood.DOWN
    return usurps or "teller" in slots.slots_of(twist.template)


def _judges_blindly(twist: Twist, tale: Tale, bias: Bias) -> bool:
    """No stock praise for a disgrace, and no stock blame for what others did to the heroes."""
    if twist.spin is Spin.PRAISE:
        generic = twist.topic in ("any", "doings", bias.pair)
        return generic and tale.tone in (Tone.CRIME, Tone.BLUNDER)
    return twist.topic == bias.pair and twist.spin is not Spin.NEUTRAL and tale.deed is None


def _can_follow(opening: Flourish, twist: Twist, tale: Tale) -> bool:
    """An opening that says how or why leaves no room for another account of that."""
    accounts = twist.topic in (*tale.feat_topics, tale.tone) and _LOOKS_BACK.search(twist.template)
    if twist.spin is Spin.USURPED or (accounts and opening.topic != "any"):
        return False
    return twist.is_sentence and not clash(twist.template, opening.template)


def _has_room(tale: Tale, twist: Twist) -> bool:
    """Whether the twist can neither attach to the wrong words nor argue with them."""
    deed = tale.deed
    if twist.topic != "quoted" and clash(twist.template, tale.text):
        return False
    if not twist.is_sentence:
        if "event" in tale.feat_topics and twist.topic not in tale.feat_topics:
            return False
        inside = "{did}" in twist.template and twist.template.endswith("{did}.")
        return bool(tale.is_single and deed and (deed.is_plain or (inside and deed.aside is None)))
    # The story may already say how it happened.
    explained = deed is not None and deed.aside is not None and twist.topic in tale.feat_topics
    return not (explained and _LOOKS_BACK.search(twist.template))
