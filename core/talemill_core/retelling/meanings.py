"""The oracle's pictures, verbs and nouns that suit a genre and a tone. It loads no other list."""

from collections.abc import Mapping
from functools import cache

from msgspec import Struct

from talemill_core.text.wordlists import load


class MeaningLists(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of meanings.toml."""

    verbs: list[str]
    nouns: list[str]
    pictures: dict[str, str]
    groups: dict[str, list[str]]
    left_out: dict[str, list[str]]


@cache
def meaning_lists() -> MeaningLists:
    return load("meanings", MeaningLists)


def _left_out(genre: str, tone: str) -> frozenset[str]:
    lists = meaning_lists()
    groups = lists.left_out.get(genre, []) + lists.left_out.get(tone, [])
    return frozenset(word for group in groups for word in lists.groups[group])


@cache
def pictures(genre: str = "any", tone: str = "wry") -> Mapping[str, str]:
    """Each picture by its name, in the order of the list."""
    unwanted = _left_out(genre, tone)
    return {name: sign for name, sign in meaning_lists().pictures.items() if name not in unwanted}


@cache
def verbs(genre: str = "any", tone: str = "wry") -> tuple[str, ...]:
    unwanted = _left_out(genre, tone)
    return tuple(verb for verb in meaning_lists().verbs if verb not in unwanted)


@cache
def nouns(genre: str = "any", tone: str = "wry") -> tuple[str, ...]:
    unwanted = _left_out(genre, tone)
    return tuple(noun for noun in meaning_lists().nouns if noun not in unwanted)
