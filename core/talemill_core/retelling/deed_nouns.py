"""The people and things in a deed that a lie can be about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from talemill_core.kernel.claims import ACTION, EVENT, TITLE, Deed
from talemill_core.retelling.acts import acts
from talemill_core.retelling.clauses import end_of_clause, end_of_phrase
from talemill_core.retelling.english import (
    counts,
    is_plural,
    pattern,
    possessive,
    word_count,
    words,
)
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.nouns import BEINGS, NAME, definite, kinds_of, split_count
from talemill_core.retelling.sentence import (
    NOUN_OPENERS,
    Word,
    name_forms,
    split_words,
    text_of,
    word_at,
)
from talemill_core.retelling.setting import Setting

_LONGEST_PHRASE, _LONGEST_TOPIC = 6, 5  # in words
_OWNER = re.compile(r"((?:[A-Z][\w-]+\.? )*[A-Z][\w-]+|the (?:\w+ )?\w+)['’]s ")
_WHOSE = re.compile("^(his|her|their) (own )?")
_LEAD_TO_TOPICS = frozenset({"to", "with", "from", "for", "up", "down", "off", "out"})


class Mention(NamedTuple):
    """A noun phrase of a deed."""

    before: str  # the word that comes before it
    phrase: str
    again: str  # as a later sentence would mention it
    is_sure: bool  # its last word is known, and what follows shows that the phrase has ended


def mentions(text: str, setting: Setting) -> Iterator[Mention]:
    sentence = split_words(text, (*setting.pcs, *setting.npcs, *setting.places))[:24]
    start = 0
    while start < len(sentence):
        word, end = sentence[start], start + 1
        if word.key in NOUN_OPENERS or word.is_proper or split_count(f"{word.key} x")[0]:
            end = max(end, end_of_phrase(sentence, start, end_of_clause(sentence, end)))
            phrase = text_of(sentence[start:end]).rstrip(",.;:!")
            parts = definite(phrase).split()
            again = " ".join(part for part in parts if part not in words("passing_words"))
            before = word_at(sentence, start - 1).key
            is_sure = _is_sure(sentence[end - 1], word_at(sentence, end), phrase)
            yield Mention(before, phrase, again, is_sure and not _is_two_objects(before, phrase))
        start = end


def _is_sure(last: Word, after: Word, phrase: str) -> bool:
    """ "The crow's nest" is not about a crow, nor "food poisoning" about food."""
    kinds = kinds_of(phrase)
    runs_on = not last.mark and after.key.endswith("ing") and kinds.isdisjoint(BEINGS)
    return (last.is_name or bool(kinds - {NAME})) and not runs_on


def _is_two_objects(verb: str, phrase: str) -> bool:
    """As in "served the diplomat soup"."""
    receiver = phrase.rpartition(" ")[0]
    is_given = verb in words("givings") and kinds_of(phrase).isdisjoint(BEINGS)
    return is_given and not kinds_of(receiver).isdisjoint(BEINGS)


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
    # A verb such as "stole" shows that an unlisted object is a real thing, and "traded" does not.
    is_shown = deed.kind in acts() and acts()[deed.kind].objects != "anything"
    concrete = (is_shown or kinds - {NAME}) and it.rpartition(" ")[2] not in words("abstractions")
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
        if ". " in lost and lost.partition(". ")[0].lower() not in words("titles"):
            continue  # "at Harrowmere. Sixty drowned"
        single = not is_plural(lost) and lost.split()[-1] not in words("groups")
        single = single and lost not in name_forms(setting.places) and lost.lower() not in counts()
        if single and (kinds := kinds_of(lost)) & (BEINGS | {NAME}):
            if _WHOSE.match(lost) and not _has_only_the_doer(deed, sentence[: match.start()]):
                continue  # in "told Maud her son died", there is no way to name him
            lost = _WHOSE.sub(lambda _: f"{possessive(deed.doer)} ", lost)
            return {"lost_animal" if kinds & {"pet", "beast"} else "lost": definite(lost)}
    return {}


def _has_only_the_doer(deed: Deed, opening: str) -> bool:
    """Whether a "her" after this must be the doer's. A title has no doer."""
    if deed.form != ACTION or word_count(deed.doer) > 2:
        return False
    between = opening.partition(deed.doer)[2]
    return between == between.lower() and not any(map(_is_being, between.split()))


def _is_being(word: str) -> bool:
    return not BEINGS.isdisjoint(kinds_of(word.removesuffix("'s")))


def affair_slots(deed: Deed, setting: Setting, lost: str) -> dict[str, str]:
    """Every deed has an `affair`, however vague. It is also `business` if it names something."""
    place = next((name for name in setting.places if name in deed.predicate), "")
    at_place = place and re.search(
        rf"\b(in|at|on|outside|under) {re.escape(place)}", deed.predicate
    )
    if deed.grave:
        tragedy = f"the tragedy {at_place[0]}" if at_place else "that tragedy"
        return {"affair": f"the loss of {lost}" if lost else tragedy}
    if deed.form == TITLE and word_count(deed.object) <= _LONGEST_PHRASE + 2:
        business = deed.object
    elif topic := _topic_of(deed, setting):
        business = f"that business with {topic}"
    else:
        business = f"that business {at_place[0]}" if at_place else ""
    return {"affair": business or "that whole business", "business": business}


def _topic_of(deed: Deed, setting: Setting) -> str:
    """The first person or thing that the deed mentions. A later one may be beside the point."""
    text = deed.doer if deed.form == EVENT else deed.clause
    ours = (*name_forms((*setting.pcs, *setting.places)), party_of(setting.genre))
    first = next(mentions(text, setting), None)
    if not first or deed.is_disguise or deed.kind == "impersonate":
        return ""
    if first.before in {"of", *words("prepositions")} - _LEAD_TO_TOPICS:
        return ""
    topic = first.again if first.is_sure else owner_of(first.again)
    if not first.is_sure and topic not in name_forms(setting.npcs):
        return ""
    if _WHOSE.match(topic) or topic in ours or word_count(topic) > _LONGEST_TOPIC:
        return ""
    if not words("vague_nouns").isdisjoint(topic.split()):
        return ""
    return "" if topic.rpartition(" ")[2] in words("abstractions", "measures", "kin") else topic
