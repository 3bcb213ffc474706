"""Whether a deed is in English. One word proves nothing: “die”, “met” and “hat” are everywhere."""

import re
from functools import cache

from talemill_core.retelling.english import counts, grammar, words
from talemill_core.retelling.feats import is_past
from talemill_core.retelling.nouns import nouns
from talemill_core.retelling.tokens import Token, Tokens

_SURE, _KNOWN, _SHARED, _UNKNOWN, _ACCENTED, _FOREIGN = 6, 3, 1, -1, -3, -8
_NAME_PARTICLE = re.compile(r"(?<= )(?:de|del|di|da|du|la|le|von)(?= [A-Z])")
_ENGLISH_SHAPE = re.compile(r"[a-z-]{3,}(ing|ly)|\w+n['’]t")


def looks_english(tokens: Tokens) -> bool:
    """Every word but the names has a vote."""
    within_names = {match.start() for match in _NAME_PARTICLE.finditer(tokens.text)}
    every = tokens.between(0, len(tokens))
    voters = [t for t in every if t.word[:1].isalpha() and t.start not in within_names]
    return sum(map(_vote, voters)) > 0


def _vote(token: Token) -> int:
    word, may_be_name = token.word, token.text[0].isupper()
    if word in words("english"):
        return _SURE
    if (may_be_name and token.start) or word in words("false_friends"):
        return 0
    if word in words("foreign"):
        return _FOREIGN
    if word in words("weak_english"):
        return _SHARED
    if word in _vocabulary() or is_past(token) or _ENGLISH_SHAPE.fullmatch(word):
        return _KNOWN
    if may_be_name:
        return 0
    return _UNKNOWN if word.replace("’", "").isascii() else _ACCENTED


@cache
def _vocabulary() -> frozenset[str]:
    return words(*grammar().lists).union(nouns(), counts(), grammar().headlines)
