"""The slots that a deed fills with its own words. A slot that it can't fill safely is left out."""

import re
from itertools import pairwise

from talemill_core.kernel.claims import ACTION, HABIT, QUOTED, TITLE, Deed
from talemill_core.retelling.acts import CRIME, FEAT, MISHAP, acts
from talemill_core.retelling.clauses import end_of_clause, find_verb
from talemill_core.retelling.deed_acts import habit_slots, shares_subject, short_act
from talemill_core.retelling.deed_details import detail_slots
from talemill_core.retelling.deed_nouns import affair_slots, lost_slots, noun_slots
from talemill_core.retelling.english import is_plural, joined, pattern, word_count, words
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.nouns import BEINGS, NAME, kinds_of, nouns, split_count
from talemill_core.retelling.sentence import END, name_forms, split_words, text_of
from talemill_core.retelling.setting import Setting
from talemill_core.text.strings import tidy

GRAVE, BOAST, HAPPENING = "grave", "boast", "happening"
_LONGEST_DEED, _LONGEST_DOER, _LONGEST_JOTTING = 23, 5, 5  # in words


def first_clause(deed: Deed) -> str:
    """Without its doer, as the patterns of grammar.toml expect it."""
    return deed.clause.lower()


def mood_of(deed: Deed) -> str:
    """Which general lies suit the deed."""
    if deed.grave:
        return GRAVE
    if deed.form != ACTION:
        return BOAST if deed.form == HABIT and habit_slots(deed) else HAPPENING
    clause = first_clause(deed)
    if "on purpose" in clause:
        return FEAT
    if deed.rest.startswith((" so ", ", so ")) and deed.kind == "fail":
        return HAPPENING  # "ran out of shot so we fired cheeses" may have ended well
    if pattern("mishap").search(clause) or pattern("letdown").search(deed.rest.lower()):
        return MISHAP
    if pattern("happening").search(clause):
        return HAPPENING
    if pattern("crime").search(clause):
        return CRIME
    return acts()[deed.kind].mood if deed.kind in acts() else FEAT


def deed_slots(deed: Deed, setting: Setting) -> dict[str, str]:
    slots = {"deed": _sentence(deed)}
    lost = lost_slots(deed, slots["deed"], setting) if deed.grave and deed.form != QUOTED else {}
    # In a grave deed the doer may be the one who died.
    dies = deed.doer in lost.values() or pattern("own_death").match(first_clause(deed))
    lives = not (deed.grave and dies)
    slots |= lost | _doer_slots(deed, setting, lives, lost.get("lost", ""))
    if deed.form == ACTION and lives:
        slots["did"] = short_act(deed)
        slots["did_alone"] = slots["did"] if slots["one"] == deed.doer else ""
    if deed.form == HABIT:
        slots |= habit_slots(deed) | ({} if slots["who"] == deed.doer else {"skill": ""})
    if deed.form != QUOTED:
        slots |= noun_slots(deed, setting)
    if deed.form == ACTION:
        slots |= detail_slots(deed, setting)
    slots |= affair_slots(deed, setting, slots.get("lost", ""))
    return {slot: text for slot, text in slots.items() if text}


def _sentence(deed: Deed) -> str:
    """The whole deed, or as many of its clauses as leave room for a lie."""
    if deed.form == QUOTED:
        parts = tidy(deed.truth).rstrip(".").split()
        cut = "…" if len(parts) > _LONGEST_DEED else ""
        return f"the story goes: ‘{' '.join(parts[:_LONGEST_DEED])}{cut}’"
    if deed.form == TITLE:
        opening = "people still speak of" if deed.grave else "you know about"
        return f"{opening} {deed.object}{deed.rest}"
    first, rest = joined(deed.doer, deed.clause), _without_jotting(deed.rest)
    if word_count(whole := joined(deed.lead, first) + rest) <= _LONGEST_DEED:
        return whole
    sentence = split_words(first + rest)
    stop = min(word_count(first), _LONGEST_DEED)
    while stop < len(sentence) and (end := end_of_clause(sentence, stop + 2)) <= _LONGEST_DEED:
        stop = end
    return text_of(sentence[:stop]).rstrip(",.;:!")


def _without_jotting(rest: str) -> str:
    """The end of "botched the stakeout, wrong house" can't be spoken, and nor can brackets."""
    rest = re.sub(r" \([^()]*\)", "", rest)
    parts = re.fullmatch(r"(.*)(?:[,;]|(?<=[a-z]{4})\.) (.+)", rest)
    if not parts or not _is_jotting(parts[2].lower()):
        return rest
    is_toll = split_count(parts[2])[0] and parts[2].split()[-1] in words("tolls")
    return _without_jotting(parts[1]) + (f", with {parts[2].lower()}" if is_toll else "")


def _is_jotting(text: str) -> bool:
    """A few words with no verb, which are not the end of a list."""
    jotting = split_words(text)
    if not 0 < len(jotting) <= _LONGEST_JOTTING or " and " in text:
        return False
    first = jotting[0].key
    opens = first in words("determiners", "adjectives", "unique") or first in nouns()
    has_verb = find_verb(jotting) is not None
    return text.endswith(" everywhere") or (bool(opens or split_count(text)[0]) and not has_verb)


def _doer_slots(deed: Deed, setting: Setting, lives: bool, lost: str) -> dict[str, str]:
    """Lies are told of the doer only if it is alive and on the party's side."""
    boasted = deed.boast and kinds_of(deed.doer) & {"person", NAME}
    ours = (deed.form == ACTION or boasted) and lives
    named = 0 < word_count(deed.doer) <= _LONGEST_DOER and not deed.doer.startswith("one of ")
    party = party_of(setting.genre)
    alone = len(setting.pcs) == 1 and (lives or setting.pcs[0] not in deed.doer)
    alone = alone and lost not in name_forms(setting.pcs)
    who = deed.doer if ours and named else setting.pcs[0] if alone else party
    they, them, their = _pronouns(who, party, deed)
    return {
        "who": who,
        "they": they,
        "them": them,
        "their": their,
        "own": their,
        "you": who if boasted and re.search("['’]s ", who) else "you",
        "one": "" if they == "they" else who,
    }


def _pronouns(who: str, party: str, deed: Deed) -> tuple[str, str, str]:
    """Characters have no recorded gender, so without a clue the name is said again."""
    parts = who.lower().split()
    if who == party or is_plural(who):
        return "they", "them", "their"
    for he, him, his in (("she", "her", "her"), ("he", "him", "his")):
        if parts[0] in words(he) or parts[-1] in words(he):
            return he, him, his
        if who == deed.doer and _own_pronoun(deed) in (his, f"{him}self"):
            return he, him, his
    return who, who, "their"


def _own_pronoun(deed: Deed) -> str:
    """As in "Kestrel buried her brother", where nobody else has been mentioned yet."""
    sentence = split_words(deed.predicate)
    sentence = [word for word in sentence if word.key not in ("dead", "own", "old", "little")]
    for word, after in pairwise([*sentence, END]):
        owns = (
            word.key in ("his", "her") and not word.mark and after.key.removesuffix("'s") in nouns()
        )
        if owns or word.key in ("himself", "herself"):
            return word.key
        if word.is_proper or BEINGS & kinds_of(word.key.removesuffix("'s")):
            break
    return ""


def is_only_subject(deed: Deed, who: str) -> bool:
    """Whether a pronoun after the deed could mean only its doer."""
    others = split_words(joined(deed.object, deed.tail) + deed.rest)
    crowd = any(is_plural(word.key) and kinds_of(word.key) & BEINGS for word in others)
    return deed.doer == who and not crowd and shares_subject(deed.rest)
