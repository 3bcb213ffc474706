"""Filling the slots of a line from the word lists. What fills a slot is never read for slots.

`{ruler}` is a slot, and `{has:ruler}` is a verb that agrees with it.
"""

import re
from collections.abc import Callable
from functools import cache

from talemill_core.retelling.english import article, capitalised, is_plural, plural_verb, possessive

_SLOT = re.compile(r"(?P<article>\b[Aa] )?\{(?:(?P<verb>\w+):)?(?P<slot>\w+)\}(?P<owns>'s)?")
_SENTENCE_START = re.compile(r"[.!?] $")


@cache
def slots_in(template: str) -> frozenset[str]:
    return frozenset(match["slot"] for match in _SLOT.finditer(template))


def fill(template: str, words_for: Callable[[str], str]) -> str:
    """The line in words. Its first letter is left for the caller to capitalise."""
    mentioned: set[str] = set()

    def words(match: re.Match[str]) -> str:
        text = words_for(match["slot"])
        if match["verb"]:
            verb = plural_verb(match["verb"]) if is_plural(text) else match["verb"]
            return (match["article"] or "") + verb
        if text in mentioned:
            text = re.sub("^(a certain|some(?= strangers))", "the", text)
        mentioned.add(text)
        if match["owns"]:
            text = possessive(text)
        if match["article"]:
            text = f"{article(text)} {text}"
        opens = _SENTENCE_START.search(template, max(0, match.start() - 2), match.start())
        return capitalised(text) if opens else text

    return _SLOT.sub(words, template)
