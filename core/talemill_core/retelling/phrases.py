"""The stock of embellishments."""

import re
from enum import Enum, auto
from functools import cache, lru_cache

from msgspec import Struct

from talemill_core.retelling.slots import SLOT
from talemill_core.retelling.voices import Mood, voices
from talemill_core.wordlists import load

DEED = "~"


class Form(Enum):
    FRAME = auto()  # "Today's sermon: ~"
    PRELUDE = auto()  # "lost a bet and ~"
    TAIL = auto()  # "~, blindfolded"
    SEQUEL = auto()  # "~. Pilgrims have started to arrive."


class Phrase(Struct, frozen=True):
    template: str  # without the deed
    form: Form
    topic: str
    slant: str
    mood: Mood
    landmark: str  # its longest fixed wording, in lower case: quick to look for


@cache
def phrases() -> list[Phrase]:
    stock = [
        _phrase(written, topic, slant, mood)
        for file in ("voices", "feats")
        for topic, slants in load(
            f"retelling/phrases/{file}", dict[str, dict[str, dict[Mood, list[str]]]]
        ).items()
        for slant, moods in slants.items()
        for mood, wordings in moods.items()
        for written in wordings
    ]
    return stock + [frame(written) for voice in voices().who.values() for written in voice.frames]


def frame(written: str) -> Phrase:
    return _phrase(written, "any", "", Mood.EITHER)


def _phrase(written: str, topic: str, slant: str, mood: Mood) -> Phrase:
    if written.startswith(f"{DEED}. "):
        form, template = Form.SEQUEL, written.removeprefix(f"{DEED}. ")
    elif written.startswith(DEED):
        form, template = Form.TAIL, written.removeprefix(DEED)
    else:
        form, template = Form.PRELUDE if slant else Form.FRAME, written.removesuffix(DEED)
    landmark = max(SLOT.split(template)[::2], key=len).lower()
    return Phrase(template, form, topic, slant, mood, landmark)


@cache
def _themes() -> list[re.Pattern[str]]:
    return [re.compile(theme, re.IGNORECASE) for theme in voices().themes]


@lru_cache(maxsize=2048)
def themes_of(text: str) -> frozenset[str]:
    """Two texts that share a theme might contradict each other; a long word would only echo."""
    long_words = re.findall(r"[a-z]{6,}", SLOT.sub("", text).lower())
    return frozenset([theme.pattern for theme in _themes() if theme.search(text)] + long_words)
