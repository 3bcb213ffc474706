"""The people and things in a deed that a lie can be about."""

import re
from collections.abc import Iterator, Mapping

from talemill_core.kernel.claims import ACTION, EVENT, QUOTED, TITLE, Deed
from talemill_core.retelling.clauses import end_of_clause, end_of_phrase
from talemill_core.retelling.english import (
    is_plural,
    joined,
    pattern,
    possessive,
    word_count,
    words,
)
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.nouns import BEINGS, NAME, definite, kinds_of, nouns
from talemill_core.retelling.sentence import name_forms, split_words, text_of, word_at
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.verbs import is_past

NO_LABEL = "the whole business"
_LONGEST_PHRASE = 6  # in words
_PRIZES = frozenset({"treasure", "thing", "paper"})
_OWNER = re.compile(r"((?:[A-Z]\w+\.? )*[A-Z]\w+|the \w+)['’]s ")
_WHOSE = re.compile("^(his|her|their) (own )?")
_ARTICLES = frozenset({"the", "a", "an", "his", "her", "their", "our", "my"})


def noun_slots(deed: Deed, setting: Setting) -> dict[str, str]:
    """The object, its owner and its place, and any animal or keepsake that the deed involves."""
    it = definite(deed.object) if word_count(deed.object) <= _LONGEST_PHRASE else ""
    ours, npcs = (*name_forms(setting.pcs), party_of(setting.genre)), name_forms(setting.npcs)
    kinds = frozenset({"person"}) if it in npcs else kinds_of(it)
    concrete = (deed.kind or kinds - {NAME}) and it.rpartition(" ")[2] not in words("abstractions")
    slots = {"place": definite(deed.place)}
    if it and concrete and it not in ours and deed.form != TITLE:
        slots |= {"it": it, "object": deed.object if deed.count else it}
        slots["single"] = "" if is_plural(it) else it
        slots["being"] = it if kinds and kinds <= BEINGS else ""
    predicate = joined(deed.act, deed.object, deed.tail) + deed.rest
    if not pattern("idioms").search(predicate.lower()):
        slots |= _details(predicate)
    owner = _OWNER.search(f"{deed.object} {deed.tail} ")
    if owner and owner[1] not in ours and (owner[1] in npcs or "person" in kinds_of(owner[1])):
        slots["owner"] = owner[1]
    return slots


def _details(predicate: str) -> dict[str, str]:
    """In "marooned Vane and kept his parrot", the parrot is the story."""
    details = {}
    for phrase in _phrases_in(predicate, objects_only=True):
        kinds = kinds_of(phrase)
        slot = "pet" if kinds == {"pet"} else "prize" if kinds and kinds <= _PRIZES else ""
        if slot and not is_plural(phrase):
            details[slot] = phrase
    return details


def _phrases_in(text: str, objects_only: bool = False) -> Iterator[str]:
    """Each noun phrase that starts with an article, as it would be mentioned again."""
    sentence = split_words(text)[:24]
    for start, word in enumerate(sentence):
        if word.key in _ARTICLES and (
            is_past(word_at(sentence, start - 1).key) or not objects_only
        ):
            end = end_of_phrase(sentence, start, end_of_clause(sentence, start + 1))
            yield definite(joined(word.key, text_of(sentence[start + 1 : end])).rstrip(",.;:!"))


def lost_slots(deed: Deed, sentence: str) -> dict[str, str]:
    """The person or the animal who died or was left behind, if the deed says so plainly."""
    for match in pattern("lost").finditer(sentence):
        lost = match["before"] or match["after"]
        single = not is_plural(lost) and lost.split()[-1] not in words("groups")
        if single and (kinds := kinds_of(lost)) & (BEINGS | {NAME}):
            if deed.form == ACTION and word_count(deed.doer) <= 2:
                lost = _WHOSE.sub(lambda _: f"{possessive(deed.doer)} ", lost)
            return {"lost_animal" if "pet" in kinds else "lost": definite(lost)}
    return {}


def affair_of(deed: Deed, slots: Mapping[str, str]) -> str:
    """A noun phrase for the whole matter, which every deed has."""
    if deed.form == TITLE:
        title = split_words(deed.object)
        end = len(title) if len(title) <= _LONGEST_PHRASE else end_of_phrase(title, 0, len(title))
        head = text_of(title[:end])
        if 0 < word_count(head) <= _LONGEST_PHRASE and not is_plural(head):
            return re.sub("^an? ", "the ", head)
    if deed.grave:
        lost = slots.get("lost") or slots.get("lost_animal")
        return f"the loss of {lost}" if lost else "the tragedy"
    if deed.form == QUOTED:
        return NO_LABEL
    told = slots["deed"].removeprefix(deed.doer) if deed.form == ACTION else deed.truth
    doer = deed.doer if deed.form == EVENT else ""
    names = re.findall(r"(?<=[a-z] )(?:[A-Z][a-z]+ ?)+", told)
    others = _phrases_in(told)
    for phrase in (slots.get("it", ""), slots.get("place", ""), *others, deed.object, doer, *names):
        if label := _label(phrase):
            return f"the {label} incident"
    return NO_LABEL


def _label(phrase: str) -> str:
    """A word or two that can stand before "incident"."""
    closed = words("determiners", "adjectives", "titles", "prepositions")
    *before, head = re.split(r"['’]s? ", phrase.partition(" of ")[0])[-1].split() or [""]
    unfit = words("groups", "pronouns", "reflexives", "abstractions", "determiners")
    if not head.replace("-", "").isalpha() or head in unfit:
        return ""
    noun = nouns().get(head)
    if not noun and head.endswith("s") and head.islower():
        return ""
    first = [word for word in before[-1:] if word.isalpha() and word.lower() not in closed]
    first = [word for word in first if word in nouns() or word.istitle()]
    if len(before) > 1 and before[-2].istitle() and before[-2].lower() not in closed:
        first = []  # half of a name is worse than none
    return joined(*first, noun.singular if noun and head not in words("plural_nouns") else head)
