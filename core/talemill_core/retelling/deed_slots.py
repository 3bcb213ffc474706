"""The slots that a deed fills with its own words. A slot that it can't fill safely is left out."""

import re
from itertools import pairwise

from talemill_core.retelling.acts import FEAT, MISHAP, acts
from talemill_core.retelling.claims import ACTION, EVENT, HABIT, QUOTED, TITLE, Deed
from talemill_core.retelling.clauses import (
    end_of_clause,
    end_of_phrase,
    expects_noun,
    starts_predicate,
)
from talemill_core.retelling.english import is_plural, joined, pattern, word_count, words
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.nouns import BEINGS, NAME, SITES, definite, kinds_of, nouns
from talemill_core.retelling.sentence import name_forms, split_words, text_of
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.verbs import base_of, gerund_of, is_past, verbs
from talemill_core.text import tidy

GRAVE, BOAST, HAPPENING = "grave", "boast", "happening"
_LONGEST_DEED, _LONGEST_PREDICATE, _SHORT_CLAUSE, _LONGEST_CLAUSE = 26, 12, 5, 9  # in words
_PRIZES = frozenset({"treasure", "thing", "paper"})
_TRAILING = re.compile(r"(?:^| )(?:with|without|using|during|by|disguised|dressed|in|at|on|for|near|off|over|outside) ")
_OWNER = re.compile(r"((?:[A-Z]\w+ )*[A-Z]\w+|the \w+)['’]s ")


def mood_of(deed: Deed) -> str:
    """Which general lies suit the deed."""
    if deed.grave:
        return GRAVE
    if deed.form != ACTION:
        return BOAST if deed.form == HABIT else HAPPENING
    if pattern("mishap").search(joined(deed.act, deed.object, deed.tail).lower()):
        return MISHAP
    if pattern("letdown").search(deed.rest.lower()):
        return MISHAP
    return acts()[deed.kind].mood if deed.kind in acts() else FEAT


def deed_slots(deed: Deed, setting: Setting) -> dict[str, str]:
    party = party_of(setting.genre)
    slots = {"deed": _sentence(deed, party), "party": party, **_doer_slots(deed, party)}
    if deed.form == ACTION and not deed.grave:
        slots |= _act_slots(deed)
    if deed.form == HABIT:
        slots |= _habit_slots(deed)
    if deed.form != QUOTED:
        slots |= _noun_slots(deed, setting)
    if deed.grave:
        slots["lost"] = _lost(slots["deed"]) if deed.form != QUOTED else ""
    slots["affair"] = _affair(deed, slots)
    slots["same"] = slots["they"] if _is_only_subject(deed, slots["who"]) else slots["who"]
    return {slot: text for slot, text in slots.items() if text}


def _is_only_subject(deed: Deed, who: str) -> bool:
    """Whether a pronoun after the deed could mean only its doer."""
    others = split_words(joined(deed.object, deed.tail) + deed.rest)
    crowd = any(is_plural(word.key) and kinds_of(word.key) & BEINGS for word in others)
    return deed.doer == who and not crowd and _shares_subject(deed.rest)


def _sentence(deed: Deed, party: str) -> str:
    """The whole deed, or as many of its clauses as leave room for a lie."""
    if deed.form == QUOTED:
        return f"the story goes: ‘{_cut(tidy(deed.truth).rstrip('.'), _LONGEST_DEED)}’"
    if deed.form == TITLE:
        return f"{'people still speak of' if deed.grave else 'you will have heard about'} {deed.object}"
    first = joined(deed.doer, deed.act, deed.object, deed.tail)
    if word_count(whole := joined(deed.lead, first) + deed.rest) <= _LONGEST_DEED:
        return whole
    sentence = split_words(first + deed.rest)
    stop = min(word_count(first), _LONGEST_DEED)
    while stop < len(sentence) and (end := end_of_clause(sentence, stop + 2)) <= _LONGEST_DEED:
        stop = end
    return text_of(sentence[:stop]).rstrip(",.;:!")


def _cut(text: str, most: int) -> str:
    parts = text.split()
    return text if len(parts) <= most else " ".join(parts[:most]) + "…"


def _doer_slots(deed: Deed, party: str) -> dict[str, str]:
    """Lies are told of the doer only if it is alive and on the party's side."""
    boasted = deed.boast and kinds_of(deed.doer) & {"person", NAME}
    ours = (deed.form == ACTION or boasted) and not deed.grave and word_count(deed.doer) < 6
    who = deed.doer if ours and not deed.doer.startswith("one of ") else party
    they, them, their = who, who, "their"
    parts = who.lower().split()
    if who == party or is_plural(who):
        they, them = "they", "them"
    elif parts[0] in words("she") or parts[-1] in words("she") or "herself" in deed.truth:
        they, them, their = "she", "her", "her"
    elif parts[0] in words("he") or parts[-1] in words("he") or "himself" in deed.truth:
        they, them, their = "he", "him", "his"
    slots = {"who": who, "they": they, "them": them, "their": their}
    slots["you"] = who if boasted and re.search("['’]s ", who) else "you"
    return slots | {"one": "" if they == "they" else who}


def _act_slots(deed: Deed) -> dict[str, str]:
    clause = joined(deed.act, deed.object, deed.tail)
    whole = clause + deed.rest if _shares_subject(deed.rest) else ""
    brief = joined(deed.act, deed.object, _needed_tail(deed))
    if deed.rest.split()[:1] in (["that"], ["what"], ["how"], ["where"], ["who"]):
        brief = ""
    if word_count(brief) > _LONGEST_CLAUSE or (brief == deed.act and not deed.kind):
        brief = ""
    return {
        "did_all": whole if word_count(whole) <= _LONGEST_PREDICATE else "",
        "did": brief,
        "doing": _inflected(brief, gerund=True),
        "do": _inflected(brief, gerund=False),
    }


def _shares_subject(rest: str) -> bool:
    """Whether the later clauses are only more things that the doer did."""
    sentence = split_words(rest.lstrip(", "))
    index = 0
    while index < len(sentence):
        index += sentence[index].key in ("and", "then")
        if not starts_predicate(sentence, index):
            return False
        index = end_of_clause(sentence, index + 1)
    return "." not in rest


def _needed_tail(deed: Deed) -> str:
    """True details fall away first, where the clause can stand without them."""
    tail = deed.tail
    optional = deed.object and words("needs_tail").isdisjoint(deed.act.split())
    while optional and word_count(joined(deed.act, deed.object, tail)) > _SHORT_CLAUSE:
        cuts = [match.start() for match in _TRAILING.finditer(tail)]
        if not cuts or tail[cuts[-1] :].strip() in ("on fire", "for dead"):
            break
        if re.search(r"\b(to|into|of) \w+$", tail[: cuts[-1]]) and not tail[cuts[-1] - 1].isupper():
            break  # "into moving | to the valley" can't be cut there
        tail = re.sub(r"\b(disguised|dressed|armed|out|up)$", "", tail[: cuts[-1]]).strip()
    return tail


def _inflected(clause: str, gerund: bool) -> str:
    parts = clause.split()
    for index, part in enumerate(parts):
        if is_past(part):
            form = gerund_of(part) if gerund else base_of(part)
            before = [word for word in parts[:index] if word not in words("adverbs")]
            return form and " ".join([*before, form, *parts[index + 1 :]])
    return ""


def _habit_slots(deed: Deed) -> dict[str, str]:
    clause = joined(deed.doer, deed.act, deed.object, deed.tail)
    verb, _, after = joined(deed.act, deed.object, deed.tail).removeprefix("can ").partition(" ")
    base = verbs().by_present.get(verb, "")
    skill = joined(base, after) if base and base not in words("states_of_being") else ""
    if word_count(clause) > _LONGEST_PREDICATE:
        return {}
    return {"brag": clause, "skill": skill}


def _noun_slots(deed: Deed, setting: Setting) -> dict[str, str]:
    """The object under each name that is true of it, and the best of the other nouns."""
    it = definite(deed.object) if deed.form != TITLE and word_count(deed.object) < 7 else ""
    pcs, npcs = name_forms(setting.pcs), name_forms(setting.npcs)
    kinds = frozenset({"person"}) if it in npcs else kinds_of(it)
    slots = {"place": deed.place if definite(deed.place) == deed.place else definite(deed.place)}
    abstract = it.rpartition(" ")[2] in words("abstractions")
    if it and it not in (*pcs, party_of(setting.genre)) and not abstract and (deed.kind or kinds - {NAME}):
        slots |= {"it": it, "object": deed.object if deed.count else it}
        slots["being"] = it if kinds and kinds <= BEINGS else ""
        slots["site"] = it if kinds and kinds <= SITES else ""
    text = joined(deed.object or "it", deed.tail) + deed.rest
    for phrase in _phrases_in(text):
        kinds = kinds_of(phrase)
        slot = "pet" if kinds == {"pet"} else "prize" if kinds and kinds <= _PRIZES else ""
        if slot and not is_plural(phrase) and not pattern("idioms").search(text.lower()):
            slots[slot] = definite(phrase)
    owner = _OWNER.search(f"{deed.object} {deed.tail} ")
    if owner and (owner[1] in npcs or "person" in kinds_of(owner[1])) and owner[1] not in pcs:
        slots["owner"] = owner[1] if owner[1] != party_of(setting.genre) else ""
    return slots


def _phrases_in(text: str) -> list[str]:
    """The objects of the verbs."""
    sentence = split_words(text)[:_LONGEST_PREDICATE]
    return [
        text_of(sentence[start : end_of_phrase(sentence, start, stop)]).rstrip(",.;:!")
        for start, word in enumerate(sentence)
        if word.key in ("the", "a", "an", "his", "her", "their") and expects_noun(word)
        if start == 0 or is_past(sentence[start - 1].key)
        if (stop := end_of_clause(sentence, start + 1)) - start > 1
    ]


def _lost(sentence: str) -> str:
    """The one who died or was left behind, if the deed says so plainly."""
    for match in pattern("lost").finditer(sentence):
        lost = match["before"] or match["after"]
        single = not is_plural(lost) and lost.split()[-1] not in words("groups")
        if kinds_of(lost) & (BEINGS | {NAME}) and single:
            return definite(lost)
    return ""


def _affair(deed: Deed, slots: dict[str, str]) -> str:
    """A noun phrase for the whole matter, which every deed has."""
    if deed.form == TITLE and word_count(deed.object) <= _LONGEST_CLAUSE - 2 and not is_plural(deed.object):
        return definite(deed.object) or deed.object
    if deed.grave:
        lost = slots.get("lost")
        return f"what happened to {lost}" if lost else "what happened that day"
    for phrase in (slots.get("it"), slots.get("place"), *_nouns_in(slots["deed"], deed)):
        name = re.split(r"['’]s? ", (phrase or "").partition(" of ")[0])[-1].removeprefix("the ")
        parts = [part for part in name.split() if part not in words("determiners", "adjectives")]
        if parts and all(part.replace("-", "").isalpha() for part in parts):
            noun = nouns().get(parts[-1])
            if noun or not is_plural(parts[-1]):
                return " ".join(["the", *parts[-2:-1], noun.singular if noun else parts[-1], "incident"])
    return "the incident"


def _nouns_in(sentence: str, deed: Deed) -> list[str]:
    if deed.form == QUOTED:
        return []
    found = split_words(sentence.removeprefix(deed.doer) if deed.form == ACTION else sentence)
    return [
        word.key
        for before, word in pairwise(found)
        if expects_noun(before) and word.key in nouns() and word.key not in words("groups")
    ]
