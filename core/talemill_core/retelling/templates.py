"""Filling the slots of a line from the word lists. What fills a slot is never read for slots.

`{ruler}` is a slot, and `{has:ruler}` is a verb that agrees with it.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache

from talemill_core.kernel.claims import PERSONS
from talemill_core.retelling.english import (
    article,
    capitalised,
    is_plural,
    plural_verb,
    possessive,
    words,
)
from talemill_core.retelling.nouns import SITES, kinds_of, nouns

_SLOT = re.compile(r"(?P<article>\b[Aa] )?\{(?:(?P<verb>\w+):)?(?P<slot>\w+)\}(?P<owns>'s)?")
_SHORTEST_TELLTALE = 12  # in characters
_SENTENCE_START = re.compile(r"[.!?] $")

# "My poor {one}" and "that wretch {one}" need a name.
_FOND = re.compile(r"(?i)\b(?:my )?(dear|poor|brave|kind)(?: friend)? \{one\}")
_HOSTILE = re.compile(r"(?i)\b(that (?:wretch|snake|rat|liar|snob)) \{one\}")
# The slots of deed_details.py.
DETAILS = PERSONS | {"animal", "creature", "item", "vessel", "site", "crowd", "herd", "goods"}
_MOURNED = ("lost", "lost_animal")
_DOERS = {"who", "they", "them", "one"}
_SHORTENED = {"npc", "rival", "villain", "asker", "thing", "it", "object", *_MOURNED, *DETAILS}
_OWNED = re.compile(r".+['’]s (?:[a-z-]+ )*([a-z]+)")
_DESCRIBED = re.compile(r"the (?:[a-z-]+ )+([a-z]+)")
_LONG_NAME = re.compile(r"(?:[A-Z][\w.-]+ )+?((?:Van |De |Le )?[A-Z][\w-]+)|([A-Z]\w+) the [\w-]+")


@cache
def slots_in(template: str) -> frozenset[str]:
    return frozenset(match["slot"] for match in _SLOT.finditer(template))


def was_used(template: str, texts: Iterable[str]) -> bool:
    """Whether a text has the longest stretch of a line that is the same however it is filled."""
    run = max(re.split(r"\{[\w:]+\}", template), key=len).lower()
    return len(run) >= _SHORTEST_TELLTALE and any(run in text.lower() for text in texts)


def second_mention(name: str) -> str:
    if long := _OWNED.fullmatch(name) or _DESCRIBED.fullmatch(name):
        compound = " ".join(name.split()[-2:])
        is_cut_safely = "'s " in name or (long[1] in nouns() and " of " not in name)
        return f"the {compound if compound in nouns() else long[1]}" if is_cut_safely else name
    if " of " in name and name.startswith("the ") and name.split()[1] in words("containers"):
        return " ".join(name.split()[:2])  # "the truckload", of whatever it was
    if not SITES.isdisjoint(kinds_of(name.lower())):
        return name  # "Tansy Market" is not "Market"
    match = _LONG_NAME.fullmatch(name)
    return match[1] or match[2] if match else name


def without_title(name: str) -> str:
    """A player's name loses only "Old" or "Sister", since "Ruth Ann" is not "Ann"."""
    first = name.partition(" ")[0].lower().rstrip(".")
    has_title = first in words("titles", "adjectives") or " the " in name or "'s " in name
    return second_mention(name) if has_title else name


def fill(template: str, words_for: Callable[[str], str], after: str = "") -> str:
    """The line in words, to follow the text `after`. The caller capitalises its first letter."""
    mentioned: set[str] = set()

    def filled(match: re.Match[str]) -> str:
        text = words_for(match["slot"])
        if match["verb"]:
            verb = plural_verb(match["verb"]) if is_plural(text) else match["verb"]
            return (match["article"] or "") + verb
        again = text in after or any(text in earlier for earlier in mentioned)
        mentioned.add(text)
        if again and match["slot"] in _SHORTENED:
            is_homely = text.partition(" ")[0].lower().rstrip(".") in words("homely_titles")
            text = text if is_homely and "'s " not in text else second_mention(text)
        elif again and match["slot"] in _DOERS:
            text = without_title(text)
        # "Their sister", of one person, would be heard as somebody else's.
        elif match["slot"] in (*_MOURNED, "affair", "business") and words_for("they") != (
            who := words_for("who")
        ):
            named = who in mentioned or who in after
            text = text.replace(possessive(who), words_for("own")) if named else text
        if match["owns"]:
            text = possessive(text)
        if match["article"]:
            text = f"{article(text)} {text}"
        opens = _SENTENCE_START.search(template, max(0, match.start() - 2), match.start())
        return capitalised(text) if opens else text

    if "{one}" in template and words_for("one")[:1].islower():
        template = _HOSTILE.sub(r"\1", _FOND.sub(_as_friend, template))
    return _SLOT.sub(filled, template)


def _as_friend(fond: re.Match[str]) -> str:
    return f"{'My' if fond[0][0].isupper() else 'my'} {fond[1].lower()} friend"
