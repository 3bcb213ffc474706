"""Articles, plurals, numbers and the closed word classes."""

import re
from functools import cache

from msgspec import Struct

from talemill_core.text.wordlists import load

_TAKES_AN = re.compile(r"(?!uni[cfoqtv]|use|eu|one\b|once)[aeiou]|hour|heir|hono|honest", re.I)


class WordClasses(Struct, frozen=True, forbid_unknown_fields=True):
    numbers: tuple[tuple[int, str], ...]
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
    return tuple(entry.strip() for entry in commas.split(",") if entry.strip())


@cache
def words(*classes: str) -> frozenset[str]:
    """The words of these lists in grammar.toml."""
    return frozenset(word for name in classes for word in entries(grammar().lists[name]))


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
    elif re.search("[^aeiou]y$", word):
        word = word[:-1] + "ies"
    else:
        word += "es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s"
    return before + space + word + of + complement


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]
