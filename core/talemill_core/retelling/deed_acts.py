"""A deed's act in the forms that a later mouth can repeat."""

import re

from talemill_core.kernel.claims import Deed
from talemill_core.retelling.clauses import end_of_clause, starts_predicate
from talemill_core.retelling.english import joined, pattern, word_count, words
from talemill_core.retelling.nouns import split_count
from talemill_core.retelling.sentence import split_words
from talemill_core.retelling.verbs import verbs

_LONGEST_ACT, _LONGEST_BOAST = 10, 12  # in words
_ACCIDENT = re.compile(r"accidentally | by (accident|mistake)")  # a lie may say that it was none


def short_act(deed: Deed) -> str:
    """All that the doer did, if it is brief. It is never cut, as that may lose its point.

    A deed that gives its reason has none, since a lie may be about to give another. Nor has one
    that starts with "couldn't", which nobody does for a reason.
    """
    if deed.act in words("past_auxiliaries"):
        return ""
    act = _ACCIDENT.sub("", deed.predicate)
    # A number counts as one word, so that the act stays brief as the number grows.
    number = word_count(deed.object) - word_count(split_count(deed.object)[1])
    # A second clause takes more following, as the lie adds a third.
    brief = word_count(act) - max(number - 1, 0) <= _LONGEST_ACT - 2 * bool(deed.rest)
    return act if brief and shares_subject(deed.rest) and not pattern("reason").search(act) else ""


def habit_slots(deed: Deed) -> dict[str, str]:
    """For a boast in the present tense. Empty if it is too long to say twice."""
    if word_count(brag := joined(deed.doer, deed.clause)) > _LONGEST_BOAST:
        return {}
    verb, _, after = deed.clause.removeprefix("can ").partition(" ")
    base = verbs().by_present.get(verb, "")
    skill = joined(base, after) if base and base not in words("states_of_being") else ""
    return {"brag": brag, "skill": skill}


def shares_subject(rest: str) -> bool:
    """Whether a deed's later clauses are only more things that the doer did."""
    sentence = split_words(rest.lstrip(", "))
    index = 0
    while index < len(sentence):
        index += sentence[index].key in ("and", "then")
        if not starts_predicate(sentence, index):
            return False
        index = end_of_clause(sentence, index + 1)
    return "." not in rest
