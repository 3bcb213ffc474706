"""Whether a deed is in English. One word proves nothing: “die”, “met” and “hat” are everywhere."""

import re
from collections.abc import Sequence
from functools import cache

from talemill_core.retelling.english import counts, grammar, words
from talemill_core.retelling.nouns import nouns
from talemill_core.retelling.sentence import Word, word_at
from talemill_core.retelling.verbs import is_past, verbs

_SURE, _KNOWN, _SHARED, _UNKNOWN, _ACCENTED, _FOREIGN = 6, 3, 1, -1, -3, -8
_NAME_PARTICLES = frozenset({"de", "del", "di", "da", "du", "la", "le", "von"})
_ENGLISH_SHAPE = re.compile(r"[a-z-]{3,}(ing|ly|ful|ness|ous|ieth|day)|\w+n't|\w+'s")


def looks_english(sentence: Sequence[Word]) -> bool:
    """Every word but the names has a vote."""
    votes = (
        _vote(word, first=index == 0)
        for index, word in enumerate(sentence)
        if word.key[:1].isalpha()
        if not (word.key in _NAME_PARTICLES and word_at(sentence, index + 1).is_proper)
    )
    return sum(votes) > _SHARED


def _vote(word: Word, first: bool) -> int:
    key = word.key
    if key in words("english"):
        return _SURE
    if word.is_proper and key.endswith("'s"):
        return _KNOWN
    if (word.is_proper and not first) or key in words("false_friends"):
        return 0
    if key in words("foreign"):
        return _FOREIGN
    if key in words("weak_english"):
        return _SHARED
    if key in _vocabulary() or is_past(key) or _ENGLISH_SHAPE.fullmatch(key):
        return _KNOWN
    if word.is_proper:
        return 0
    return _UNKNOWN if key.isascii() else _ACCENTED


@cache
def _vocabulary() -> frozenset[str]:
    known = (nouns(), counts(), grammar().headlines, verbs().by_present, verbs().by_participle)
    return words(*grammar().lists).union(*known)
