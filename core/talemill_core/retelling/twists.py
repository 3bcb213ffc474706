"""The one idea that a gossiper adds: choosing it, and recognising it in a story once told."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from random import Random

from msgspec import Struct

from talemill_core.retelling import slots
from talemill_core.retelling.echoes import clash
from talemill_core.retelling.english import capitalised
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.names import Names
from talemill_core.retelling.tales import Tale
from talemill_core.retelling.voices import Bias, Mood, Spin
from talemill_core.text.wordlists import load

_STOPPED = re.compile(r"[.!?…。！？؟।]’?$")
_GETS_PERSONAL = 0.65
_GROWS_THE_OPENING = 0.4
_VOICED = ("any", "doings", "quoted", "solemn", "grief", "dread")
_LOOKS_BACK = re.compile(r"\b(had|was|were|took)\b|\{was\}")


class Flourish(Struct, frozen=True):
    template: str
    topic: str
    slant: str
    spin: Spin
    landmark: str  # its longest fixed wording: quick to look for
    humbler: str = ""  # the template of the opening that it grows from

    @property
    def is_opening(self) -> bool:
        return self.template.endswith("{clause}.")

    @property
    def is_sentence(self) -> bool:
        return self.template.startswith("{story}. ")

    def told(self, values: Mapping[str, str]) -> str:
        stopped = _STOPPED.search(values.get("story", ""))
        return slots.fill(self.template.replace("}.", "}", 1) if stopped else self.template, values)


class Heard(Struct, frozen=True):
    """A telling, taken apart."""

    story: str
    twist: Flourish | None = None
    values: dict[str, str] = {}

    @property
    def spin(self) -> Spin:
        return self.twist.spin if self.twist else Spin.NEUTRAL


@cache
def twists() -> list[Flourish]:
    return [
        twist
        for file in ("feats", "general", "pairs", "openings")
        for topic, slants in load(
            f"retelling/twists/{file}", dict[str, dict[str, list[str]]]
        ).items()
        for slant, lines in slants.items()
        for line in lines
        for twist in _ladder(line, f"{topic}/{slant}" if file == "pairs" else topic, slant)
    ]


def _ladder(line: str, topic: str, slant: str) -> Iterator[Flourish]:
    humbler = ""
    for rung in line[2:].split(" > "):
        is_opening = "~" not in rung and "{did}" not in rung
        template = f"{rung}, {{clause}}" if is_opening else rung.replace("~", "{story}")
        template += "" if _STOPPED.search(rung) else "."
        yield Flourish(template, topic, slant, Spin(line[0]), slots.landmark(template), humbler)
        humbler = template


def take_apart(told: str, truth: str, names: Names) -> Heard:
    """Recognise our own twist. Words that are in the truth belong to the deed."""
    present = [t for t in twists() if t.landmark in told and t.landmark not in truth]
    for twist in sorted(present, key=lambda twist: -len(twist.landmark)):
        pattern = slots.pattern(twist.template, names.pattern(told))
        if twist.is_sentence:
            pattern = pattern.replace(r")\.", r")(?:\.|(?<=[!?…’]))", 1)
        if match := re.fullmatch(pattern, told):
            found = match.groupdict()
            story = found.get("story") or capitalised(found.get("clause", ""))
            return Heard(story or f"{found['who']} {found['did']}", twist, found)
    return Heard(told)


def choose(
    tale: Tale,
    last: Flourish | None,
    topics: Mapping[str, float],
    bias: Bias,
    choices: slots.Choices,
    stale: str,
    dice: Random,
) -> Flourish | None:
    """Draw a topic by its weight, and then one of its twists that suits the teller and the tale."""
    suited = defaultdict(list)
    for twist in twists():
        # A twist that owes nothing to the deed must plainly be this teller's or this motive's.
        slants = bias.leading if twist.topic in _VOICED or twist.is_opening else bias.slants
        voiced = twist.slant in slants and twist.spin in bias.spins
        grows = last and twist.humbler == last.template and twist.spin in bias.spins
        is_fresh = not twist.humbler and twist.landmark not in stale
        if (
            twist.topic in topics
            and (grows or (is_fresh and (voiced or twist.topic == bias.pair)))
            and not _judges_blindly(twist, tale, bias)
            and slots.can_fill(twist.template, choices)
            and _has_room(tale, twist)
        ):
            suited[twist.topic].append(twist)
    if not suited:
        return None
    every = [twist for each in suited.values() for twist in each]
    for favoured, chance in (
        ([twist for twist in every if twist.humbler], _GROWS_THE_OPENING),
        ([twist for twist in every if _is_personal(twist, bias)], _GETS_PERSONAL),
    ):
        if favoured and dice.random() < chance:
            return dice.choice(favoured)
    [topic] = dice.choices(list(suited), [topics[topic] for topic in suited])
    return dice.choice(suited[topic])


def _is_personal(twist: Flourish, bias: Bias) -> bool:
    """A rival likes to take the credit, and a named teller to get into the story."""
    usurps = twist.spin is Spin.USURPED and bias.mood is Mood.DOWN
    return usurps or "teller" in slots.slots_of(twist.template)


def _judges_blindly(twist: Flourish, tale: Tale, bias: Bias) -> bool:
    """No stock praise for a disgrace, and no stock blame for what others did to the heroes."""
    if twist.spin is Spin.PRAISE:
        generic = twist.topic in ("any", "doings", bias.pair)
        return generic and tale.tone in (Tone.CRIME, Tone.BLUNDER)
    return twist.topic == bias.pair and twist.spin is not Spin.NEUTRAL and tale.deed is None


def _has_room(tale: Tale, twist: Flourish) -> bool:
    """Whether the twist can neither attach to the wrong words nor argue with them."""
    deed = tale.deed
    if twist.topic != "quoted" and clash(twist.template, tale.text):
        return False
    if twist.is_opening:
        return tale.takes_an_opening and not any(each and each.aside for each in tale.clauses)
    if not twist.is_sentence:
        if "event" in tale.feat_topics and twist.topic not in tale.feat_topics:
            return False
        inside = "{did}" in twist.template and twist.template.endswith("{did}.")
        return bool(tale.is_single and deed and (deed.is_plain or (inside and deed.aside is None)))
    # The story may already say how it happened.
    explained = deed is not None and deed.aside is not None and twist.topic in tale.feat_topics
    return not (explained and _LOOKS_BACK.search(twist.template))
