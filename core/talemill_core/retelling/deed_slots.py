"""The slots that a deed fills with its own words. A slot that it can't fill safely is left out."""

import re

from talemill_core.kernel.claims import ACTION, HABIT, QUOTED, TITLE, Deed
from talemill_core.retelling.acts import FEAT, MISHAP, acts
from talemill_core.retelling.clauses import end_of_clause
from talemill_core.retelling.deed_acts import act_slots, habit_slots, shares_subject
from talemill_core.retelling.deed_nouns import affair_of, lost_slots, noun_slots
from talemill_core.retelling.english import is_plural, joined, pattern, word_count, words
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.nouns import BEINGS, NAME, kinds_of
from talemill_core.retelling.sentence import split_words, text_of
from talemill_core.retelling.setting import Setting
from talemill_core.text.strings import tidy

GRAVE, BOAST, HAPPENING = "grave", "boast", "happening"
_LONGEST_DEED, _LONGEST_DOER = 26, 5  # in words


def mood_of(deed: Deed) -> str:
    """Which general lies suit the deed."""
    if deed.grave:
        return GRAVE
    if deed.form != ACTION:
        return BOAST if deed.form == HABIT and habit_slots(deed) else HAPPENING
    clause = joined(deed.act, deed.object, deed.tail).lower()
    if pattern("mishap").search(clause) or pattern("letdown").search(deed.rest.lower()):
        return MISHAP
    if pattern("happening").search(clause):
        return HAPPENING
    return acts()[deed.kind].mood if deed.kind in acts() else FEAT


def deed_slots(deed: Deed, setting: Setting) -> dict[str, str]:
    slots = {"deed": _sentence(deed)}
    lost = lost_slots(deed, slots["deed"]) if deed.grave and deed.form != QUOTED else {}
    # In a grave deed the doer may be the one who died, unless it names another.
    lives = not deed.grave or any(name not in deed.doer for name in lost.values())
    lives = lives or bool(pattern("mourning").match(joined(deed.act, deed.object, deed.tail)))
    slots |= lost | _doer_slots(deed, party_of(setting.genre), lives)
    if deed.form == ACTION and not deed.grave:
        slots |= act_slots(deed)
    if deed.form == HABIT:
        slots |= habit_slots(deed)
    if deed.form != QUOTED:
        slots |= noun_slots(deed, setting)
    slots |= _affair_slots(affair_of(deed, slots), slots.get("doing", ""), mood_of(deed))
    return {slot: text for slot, text in slots.items() if text}


def _affair_slots(affair: str, doing: str, mood: str) -> dict[str, str]:
    """Ways to mention any deed: in its own words where they will inflect, or else by a label."""
    by = "after" if mood == HAPPENING else "by"  # what merely happened was not a means
    return {
        "affair": affair,
        "exploit": doing or affair,
        "during": f"while {doing}" if doing else f"during {affair}",
        "through": f"{by} {doing}" if doing else f"through {affair}",
    }


def _sentence(deed: Deed) -> str:
    """The whole deed, or as many of its clauses as leave room for a lie."""
    if deed.form == QUOTED:
        parts = tidy(deed.truth).rstrip(".").split()
        cut = "…" if len(parts) > _LONGEST_DEED else ""
        return f"the story goes: ‘{' '.join(parts[:_LONGEST_DEED])}{cut}’"
    if deed.form == TITLE:
        return f"{'people still speak of' if deed.grave else 'you know about'} {deed.object}"
    first = joined(deed.doer, deed.act, deed.object, deed.tail)
    if word_count(whole := joined(deed.lead, first) + deed.rest) <= _LONGEST_DEED:
        return whole
    sentence = split_words(first + deed.rest)
    stop = min(word_count(first), _LONGEST_DEED)
    while stop < len(sentence) and (end := end_of_clause(sentence, stop + 2)) <= _LONGEST_DEED:
        stop = end
    return text_of(sentence[:stop]).rstrip(",.;:!")


def _doer_slots(deed: Deed, party: str, lives: bool) -> dict[str, str]:
    """Lies are told of the doer only if it is alive and on the party's side."""
    boasted = deed.boast and kinds_of(deed.doer) & {"person", NAME}
    ours = (deed.form == ACTION or boasted) and lives
    named = 0 < word_count(deed.doer) <= _LONGEST_DOER and not deed.doer.startswith("one of ")
    who = deed.doer if ours and named else party
    they, them, their = _pronouns(who, party, deed.truth)
    return {
        "who": who,
        "they": they,
        "them": them,
        "their": their,
        "same": they if _is_only_subject(deed, who) else who,
        "you": who if boasted and re.search("['’]s ", who) else "you",
        "one": "" if they == "they" else who,
    }


def _pronouns(who: str, party: str, truth: str) -> tuple[str, str, str]:
    """Characters have no recorded gender, so without a clue the name is said again."""
    parts = who.lower().split()
    if who == party or is_plural(who):
        return "they", "them", "their"
    for he, him, his in (("she", "her", "her"), ("he", "him", "his")):
        if parts[0] in words(he) or parts[-1] in words(he) or f" {him}self" in truth:
            return he, him, his
    return who, who, "their"


def _is_only_subject(deed: Deed, who: str) -> bool:
    """Whether a pronoun after the deed could mean only its doer."""
    others = split_words(joined(deed.object, deed.tail) + deed.rest)
    crowd = any(is_plural(word.key) and kinds_of(word.key) & BEINGS for word in others)
    return deed.doer == who and not crowd and shares_subject(deed.rest)
