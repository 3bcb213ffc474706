"""A story is a deed and its embellishments: putting them together, and taking them apart again."""

import re

from msgspec import Struct

from talemill_core.retelling import slots
from talemill_core.retelling.english import capitalised, uncapitalised
from talemill_core.retelling.names import Names
from talemill_core.retelling.phrases import Form, Phrase, phrases

_ENDING = r"[^\w\"”')%]*$"  # stops, spaces and emoji
_STOPPED = re.compile(r"[.!?…。！？؟।]\W*$")
_PLACES = {
    Form.SEQUEL: r"(?<=[^\w\s,]) {}$",
    Form.FRAME: "^{}",
    Form.TAIL: "{}(?=" + _ENDING + ")",
    Form.PRELUDE: r"(?<!\w){}(?=[a-z])",
}


class Embellishment(Struct, frozen=True):
    phrase: Phrase
    values: dict[str, str]

    @property
    def text(self) -> str:
        return slots.fill(self.phrase.template, self.values)


class Story(Struct, frozen=True):
    core: str
    embellishments: tuple[Embellishment, ...] = ()


def assemble(story: Story, verb_start: int) -> str:
    added = {part.phrase.form: part.text for part in story.embellishments}
    text = story.core
    if prelude := added.get(Form.PRELUDE):
        opening, predicate = text[:verb_start], uncapitalised(text[verb_start:])
        text = (opening + prelude if opening else capitalised(prelude)) + predicate
    if tail := added.get(Form.TAIL):
        body = without_ending(text)
        text = body + tail + text[len(body) :]
    if sequel := added.get(Form.SEQUEL):
        text = f"{text if _STOPPED.search(text) else text.rstrip(',;: ') + '.'} {sequel}"
    return added.get(Form.FRAME, "") + text


def without_ending(text: str) -> str:
    return re.sub(_ENDING, "", text, count=1)


def take_apart(told: str, truth: str, names: Names) -> Story:
    """Recognise our own embellishments. Words that are in the truth belong to the deed."""
    core, found = told, []
    for form in _PLACES:
        matches = [
            (match, phrase)
            for phrase in phrases()
            if phrase.form is form and phrase.landmark in core.lower()
            if (match := _find(phrase, core, names))
            if match[0].lower() not in truth.lower()
        ]
        if not matches:
            continue
        match, phrase = max(matches, key=lambda pair: len(pair[1].landmark))
        found.append(Embellishment(phrase, match.groupdict()))
        core = core[: match.start()] + core[match.end() :]
        if form is Form.PRELUDE and match.start() == 0:
            core = capitalised(core)
        if form is Form.SEQUEL and not truth.endswith("."):
            core = core.removesuffix(".")
    return Story(core, tuple(found))


def _find(phrase: Phrase, text: str, names: Names) -> re.Match[str] | None:
    pattern = slots.pattern(phrase.template, names.pattern(text))
    if phrase.form is Form.PRELUDE:  # it may open the sentence
        pattern = f"(?i:{pattern[0]}){pattern[1:]}"
    return re.search(_PLACES[phrase.form].format(pattern), text)
