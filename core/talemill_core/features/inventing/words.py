"""The word lists from which names, people and places are invented, by genre."""

from collections.abc import Container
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


def draw_words(context: RollContext, genre: str, name: str, used: Container[str] = ()) -> str:
    """One that is not used, while there is any."""
    items = options(genre, name, context.game.rules.tone)
    return context.dice.choice([item for item in items if item not in used] or items)


def invent_place_name(context: RollContext) -> str:
    genre = genre_of(context)
    names = [place.name for place in context.game.places.values()]
    used = {
        start for start in options(genre, "place_start") for name in names if name.startswith(start)
    }
    start = draw_words(context, genre, "place_start", used)
    return start + draw_words(context, genre, "place_end", {start.lower(), f"_{start}"}).replace(
        "_", " "
    )


def invent_name(context: RollContext) -> str:
    """One that shares no word with anyone in the cast, while there is such a name."""
    genre = genre_of(context)
    used = {word for one in context.game.cast.values() for word in one.name.split()}
    return " ".join(draw_words(context, genre, part, used) for part in ("given", "family"))
