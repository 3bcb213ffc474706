"""The word lists from which names, people and places are invented, by genre."""

from functools import cache

from talemill_core.features.genre import genre_of
from talemill_core.kernel.event import RollContext
from talemill_core.text import wordlists

_OWN_ONLY = ("given", "family", "place_start", "place_end")


@cache
def lists() -> dict[str, dict[str, str]]:
    return wordlists.load("inventing", dict[str, dict[str, str]])


@cache
def options(genre: str, name: str, tone: str = "wry") -> tuple[str, ...]:
    """The genre's own, with those that suit any genre. Names are the genre's alone."""
    sources = {genre} if name in _OWN_ONLY and name in lists()[genre] else {genre, "any"}
    text = ";".join(lists()[source].get(name, "") for source in sorted(sources))
    items = (" ".join(item.split()) for item in text.split(";"))
    unwanted = {"grim": "~", "gentle": "!"}.get(tone, "\0")
    return tuple(item.lstrip("~!") for item in items if item and not item.startswith(unwanted))


def draw_words(context: RollContext, genre: str, name: str) -> str:
    return context.dice.choice(options(genre, name, context.game.rules.tone))


def invent_name(context: RollContext) -> str:
    """One that shares no word with anyone in the cast, while there is such a name."""
    genre = genre_of(context)
    used = {word for one in context.game.cast.values() for word in one.name.split()}
    parts = []
    for part in ("given", "family"):
        names = options(genre, part)
        parts.append(context.dice.choice([name for name in names if name not in used] or names))
    return " ".join(parts)
