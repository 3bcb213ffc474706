"""The people and things in a deed that a lie can be about."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from talemill_core.kernel.claims import ACTION, EVENT, TITLE, Deed
from talemill_core.retelling.clauses import end_of_clause, end_of_phrase
from talemill_core.retelling.english import (
    is_plural,
    pattern,
    possessive,
    word_count,
    words,
)
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.nouns import BEINGS, NAME, definite, kinds_of, nouns, split_count
from talemill_core.retelling.sentence import name_forms, split_words, text_of, word_at
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.verbs import is_past

_LONGEST_PHRASE, _LONGEST_TOPIC = 6, 4  # in words
_OWNER = re.compile(r"((?:[A-Z][\w-]+\.? )*[A-Z][\w-]+|the (?:\w+ )?\w+)['’]s ")
_WHOSE = re.compile("^(his|her|their) (own )?")
_ARTICLES = frozenset({"the", "a", "an", "his", "her", "their", "our", "my"})


class Mention(NamedTuple):
    """A noun phrase of a deed."""

    before: str  # the word that comes before it
    phrase: str
    again: str  # as a later sentence would mention it


def mentions(text: str, setting: Setting) -> Iterator[Mention]:
    sentence = split_words(text, (*setting.pcs, *setting.npcs, *setting.places))[:24]
    start = 0
    while start < len(sentence):
        word, end = sentence[start], start + 1
        if word.key in _ARTICLES or word.is_proper or split_count(f"{word.key} x")[0]:
            end = max(end, end_of_phrase(sentence, start, end_of_clause(sentence, end)))
            phrase = text_of(sentence[start:end]).rstrip(",.;:!")
            parts = definite(phrase).split()
            again = " ".join(part for part in parts if part not in words("passing_words"))
            yield Mention(word_at(sentence, start - 1).key, phrase, again)
        start = end


def owner_of(phrase: str) -> str:
    """Granny Oake, of "Granny Oake's bees"."""
    owner = _OWNER.match(phrase)
    return owner[1] if owner else ""


def noun_slots(deed: Deed, setting: Setting) -> dict[str, str]:
    """The object and its place."""
    # In "sold the baron a mule", the first object is not what was sold.
    has_two = deed.tail.partition(" ")[0] in words("determiners")
    it = definite(deed.object) if word_count(deed.object) <= _LONGEST_PHRASE and not has_two else ""
    ours, npcs = (*name_forms(setting.pcs), party_of(setting.genre)), name_forms(setting.npcs)
    kinds = frozenset({"person"}) if it in npcs else kinds_of(it)
    concrete = (deed.kind or kinds - {NAME}) and it.rpartition(" ")[2] not in words("abstractions")
    slots = {"place": definite(deed.place)}
    vague = it.removeprefix("the ") in words("vague_nouns") or deed.object.startswith("every ")
    if (
        it
        and concrete
        and not (vague or deed.is_disguise)
        and it not in ours
        and deed.form != TITLE
    ):
        slots |= {"it": it, "object": deed.object if deed.count else it}
    return slots


def lost_slots(deed: Deed, sentence: str, setting: Setting) -> dict[str, str]:
    """The person or the animal who died or was left behind, if the deed says so plainly."""
    for match in pattern("lost").finditer(sentence):
        lost = match["before"] or match["after"] or match["mourned"] or match["missed"]
        lost = lost or (
            f"{match['whose']} {match['kin']}" if match["kin"] else f"the {match['dying']}"
        )
        single = not is_plural(lost) and lost.split()[-1] not in words("groups")
        single = single and lost not in name_forms(setting.places)
        if single and (kinds := kinds_of(lost)) & (BEINGS | {NAME}):
            between = sentence[: match.start()].partition(deed.doer)[2]
            ours = deed.form == ACTION and word_count(deed.doer) <= 2 and between == between.lower()
            if _WHOSE.match(lost) and not ours:
                continue  # in "told Maud her son died", there is no way to name him
            lost = _WHOSE.sub(lambda _: f"{possessive(deed.doer)} ", lost)
            return {"lost_animal" if kinds & {"pet", "beast"} else "lost": definite(lost)}
    return {}


def affair_of(deed: Deed, setting: Setting, slots: Mapping[str, str]) -> str:
    """A noun phrase for the whole matter, which every deed has."""
    place = slots.get("place")
    if "lost" in slots:
        return f"the loss of {slots['lost']}"
    if deed.grave:
        was_there = place and not place.islower() and re.search(r"\b(at|in) [A-Z]", deed.tail)
        return f"the tragedy at {place}" if was_there else "that tragedy"
    if deed.form == TITLE and word_count(deed.object) <= _LONGEST_PHRASE + 2:
        return deed.object
    texts = (deed.doer * (deed.form == EVENT), deed.clause)
    if topic := next((one for text in texts for one in _topics(text, deed, setting)), ""):
        topic = re.sub(
            r"^(his|her|their|the) (brother|sister|mother|father|mum|dad)'s ", "the ", topic
        )  # "her brother's diaries"
        kin = "person" in kinds_of(topic) and not deed.doer.startswith("one of ")
        owner = possessive(deed.doer) if kin else "the"
        return f"that business with {_WHOSE.sub(lambda _: f'{owner} ', topic)}"
    *before, head = definite(deed.object).split() or [""]
    if before[:1] == ["the"] and len(before) == 2 and _is_topic(f"{before[1]} {head}"):
        return f"that business with {definite(deed.object)}"  # a compound that is not listed
    place = place or next((name for name in setting.places if name in texts[1]), "")
    if not place:
        return "that whole business"
    where = re.search(rf"\b(in|at|on|outside|under) {re.escape(place)}", texts[1])
    return f"that business {where[1] if where else 'at' if place.istitle() else 'with'} {place}"


def _topics(text: str, deed: Deed, setting: Setting) -> Iterator[str]:
    """The people and things that a part of a deed mentions, but for the party and the places."""
    others = (*name_forms((*setting.pcs, *setting.places)), party_of(setting.genre), deed.place)
    for before, phrase, again in mentions(text, setting):
        whose = _WHOSE.match(phrase) and "person" in kinds_of(phrase)
        topic = phrase if whose else again if _is_topic(again) else owner_of(again)
        if _is_topic(topic) and topic not in others and before != "as":
            yield topic


def _is_topic(phrase: str) -> bool:
    """A last word that is not a known noun may be a sign that the phrase was misread."""
    *before, head = phrase.split() or [""]
    if len(before) >= _LONGEST_TOPIC or "and" in before:
        return False
    if head in words("abstractions", "measures", "determiners", "vague_nouns"):
        return False
    if head.endswith("ing") and before and is_plural(before[-1]):  # "broke three ribs wrestling"
        return False
    could_be_noun = head.isalpha() and not is_past(head) and head not in words("adjectives")
    return head in nouns() or head[:1].isupper() or (len(before) == 1 and could_be_noun)
