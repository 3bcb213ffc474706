"""Showing how a deed was read, and correcting the reading."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from talemill_core.kernel.claims import ACTION, HABIT, QUOTED, TITLE, Deed
from talemill_core.retelling.clauses import after_adverbs
from talemill_core.retelling.english import is_plural, joined, words
from talemill_core.retelling.growth import counted_object
from talemill_core.retelling.reading import read_deed, read_predicate
from talemill_core.retelling.sentence import split_words
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.verbs import is_past, past_of
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import MAX_NAME, listed, quote, shorten, tidy, within

PARTS = ("doer", "act", "object", "count", "place", "rest", "grave", "quoted", "all")
_NOTHING = ("none", "nothing", "-")
_ANSWERS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
_NO_SETTING = Setting()


def describe_deed(deed: Deed) -> str:
    """The reading in one short line, each part under the name that corrects it."""
    if deed.form == QUOTED:
        parts = ["quoted whole"]
    elif deed.form == TITLE:
        parts = [f"a title: {shorten(deed.object, 60)}"]
    else:
        named = {
            "doer": deed.doer,
            "act": deed.act,
            "object": deed.object,
            "place": deed.place,
            "rest": _remainder(deed),
        }
        parts = [f"{part}: {shorten(text, 40)}" for part, text in named.items() if text]
    return " · ".join(parts + ["grave"] * deed.grave)


def _remainder(deed: Deed) -> str:
    tail = re.sub(rf"\w+ {re.escape(deed.place)}", "", deed.tail) if deed.place else deed.tail
    return tidy(tail + deed.rest).lstrip(",.;: ")


def correct_deed(deed: Deed, part: str, text: str, setting: Setting = _NO_SETTING) -> Deed:
    """The deed with one of PARTS put right. Its truth never changes."""
    part, text = part.lower(), within(tidy(text), MAX_NAME, "A correction")
    if part not in PARTS:
        raise Refusal(f"A deed has no part {quote(part)}. Choose {listed(PARTS, 'or', most=9)}.")
    if part == "grave":
        return replace(deed, grave=_yes_or_no(text))
    if part == "quoted":
        again = read_deed(deed.truth, setting, boast=deed.boast)
        unread = Deed(deed.truth, grave=deed.grave, boast=deed.boast)
        return unread if _yes_or_no(text) else again
    if not text:
        raise Refusal(f"Give the words for {quote(part)}.")
    if part == "all":
        return replace(read_deed(text, setting, boast=deed.boast), truth=deed.truth)
    if deed.form in (QUOTED, TITLE):
        raise Refusal(
            "That deed has no verb that I can find, so it has no parts. Correct “all” of it "
            "with a plain sentence, such as “We stole the bell”."
        )
    return _CORRECTIONS[part](deed, "" if text.lower() in _NOTHING else text, setting)


def _yes_or_no(text: str) -> bool:
    if (answer := _ANSWERS.get(text.lower() or "yes")) is None:
        raise Refusal(f"Answer yes or no, not {quote(text)}.")
    return answer


def _read_again(deed: Deed, setting: Setting) -> Deed:
    """A new act or object may be a new kind of act. The parts stay as they were given."""
    predicate = split_words(deed.clause, setting.pcs + setting.npcs)
    verb = min(after_adverbs(predicate, 0), len(predicate) - 1)
    read = read_predicate(deed, predicate, verb, setting)
    return replace(deed, kind=read.kind, count=read.count)


def _with_doer(deed: Deed, text: str, setting: Setting) -> Deed:
    if not text:
        raise Refusal("A deed needs a doer, such as “the party” or a name.")
    read = read_deed(f"{text} went to the market", setting)
    doer = read.doer if read.act == "went" else text
    was = "were" if is_plural(doer) else "was"
    form = HABIT if deed.form == HABIT else read.form if read.act == "went" else ACTION
    return replace(deed, doer=doer, form=form, act=re.sub(r"\b(was|were)\b", was, deed.act))


def _with_act(deed: Deed, text: str, setting: Setting) -> Deed:
    parts = text.lower().split()
    if parts and deed.form != HABIT and not any(map(is_past, parts)):
        parts[0] = past_of(parts[0])
    if not parts or (deed.form != HABIT and not any(map(is_past, parts))):
        raise Refusal("An act is a verb in the past tense, such as “stole” or “burned down”.")
    return _read_again(replace(deed, act=" ".join(parts)), setting)


def _with_object(deed: Deed, text: str, setting: Setting) -> Deed:
    return _read_again(replace(deed, object=text), setting)


def _with_count(deed: Deed, text: str, setting: Setting) -> Deed:
    digits = text.replace(",", "")
    if not re.fullmatch("[0-9]{1,9}", digits) or int(digits) < 2:
        raise Refusal("A count is a whole number from 2 up. For just one, correct the object.")
    if not (counted := counted_object(deed.object, int(digits))):
        raise Refusal("That object can't be counted. Correct the object, as in “3 wolves”.")
    return replace(deed, object=counted, count=int(digits))


def _with_place(deed: Deed, text: str, setting: Setting) -> Deed:
    first, _, after = text.partition(" ")
    preposition, place = (first, after) if after and first in words("prepositions") else ("", text)
    old = re.search(rf"(\w+) {re.escape(deed.place)}", deed.tail) if deed.place else None
    phrase = place and f"{preposition or (old[1] if old else 'at')} {place}"
    tail = deed.tail.replace(old[0], phrase, 1) if old else joined(deed.tail, phrase)
    return replace(deed, place=place, tail=tidy(tail))


def _with_rest(deed: Deed, text: str, setting: Setting) -> Deed:
    """The rest is all that follows the object, but for the place."""
    old = re.search(rf"\w+ {re.escape(deed.place)}", deed.tail) if deed.place else None
    return replace(deed, tail=old[0] if old else "", rest=text and f" {text}")


_CORRECTIONS: dict[str, Callable[[Deed, str, Setting], Deed]] = {
    "doer": _with_doer,
    "act": _with_act,
    "object": _with_object,
    "count": _with_count,
    "place": _with_place,
    "rest": _with_rest,
}
