"""Word classes, articles, plurals and agreement."""

import re
from functools import cache

from msgspec import Struct

from talemill_core.text.wordlists import load

_TAKES_AN = re.compile(r"(?!uni[cfoqtv]|use|eu|one\b|once)[aeiou]|hour|heir|hono|honest", re.I)
_AFTER_HEAD = re.compile(r" (?:of|from|in|at|with|the) ")
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}


class WordClasses(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of grammar.toml."""

    numbers: tuple[tuple[int, str], ...]
    shorthand: tuple[tuple[str, str], ...]
    patterns: dict[str, str]
    lists: dict[str, str]
    counts: dict[str, int]
    plurals: dict[str, str]
    headlines: dict[str, str]


@cache
def grammar() -> WordClasses:
    return load("retelling/grammar", WordClasses)


@cache
def entries(commas: str) -> tuple[str, ...]:
    """A list that the data files write as one string."""
    return tuple(" ".join(entry.split()) for entry in commas.split(",") if entry.strip())


@cache
def words(*classes: str) -> frozenset[str]:
    """The words of these lists in grammar.toml."""
    return frozenset(word for name in classes for word in entries(grammar().lists[name]))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(grammar().patterns[name], re.VERBOSE)


@cache
def counts() -> dict[str, int]:
    return {spelled: value for value, spelled in grammar().numbers} | grammar().counts


def article(phrase: str) -> str:
    return "an" if _TAKES_AN.match(phrase) else "a"


def plural(noun: str) -> str:
    head, of, complement = noun.partition(" of ")
    before, space, word = head.rpartition(" ")
    if word in grammar().plurals:
        word = grammar().plurals[word]
    elif word.endswith("man"):
        word = word[:-2] + "en"
    else:
        word = with_s(word)
    return before + space + word + of + complement


def with_s(word: str) -> str:
    """The regular plural of a noun, or the third person of a verb."""
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def is_plural(phrase: str) -> bool:
    """Whether a noun phrase takes a plural verb."""
    head = _AFTER_HEAD.split(phrase)[0].split() or [""]
    first, last = head[0].lower(), head[-1]
    if "and" in head or (first not in ("a", "an") and last.lower() in words("plural_nouns")):
        return True
    if first in ("a", "an", "one") or (last[:1].isupper() and first != "the"):
        return False
    if last in grammar().plurals.values():
        return last not in grammar().plurals or first != "the"
    return bool(re.search(r"[^sui'’]s$|[^aeio]men$|^men$|women$|folk$", last))


def plural_verb(singular: str) -> str:
    """The form that goes with "they", of a verb given as it goes with "she"."""
    if singular in _PLURAL_VERBS:
        return _PLURAL_VERBS[singular]
    if len(singular) > 4 and singular.endswith("ies"):
        return singular[:-3] + "y"
    return singular[:-2] if re.search("(ss|x|zz|ch|sh)es$", singular) else singular[:-1]


def possessive(phrase: str) -> str:
    return phrase + ("'" if phrase.endswith("s") and is_plural(phrase) else "'s")


def joined(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def word_count(text: str) -> int:
    return len(text.split())


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
