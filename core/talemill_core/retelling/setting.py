"""What a story needs to know about its campaign."""

from msgspec import Struct

from talemill_core.kernel.claims import Deed

GENRES = ("fantasy", "scifi", "modern", "horror", "western", "pirates", "any")
TONES = {"wry": "gossip has its jokes", "grim": "no jokes", "gentle": "no deaths"}


class Setting(Struct, frozen=True):
    """A campaign's genre and tone, its names, and the deeds that a muddle can borrow from."""

    genre: str = "any"
    tone: str = "wry"
    pcs: tuple[str, ...] = ()
    npcs: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    other_deeds: tuple[Deed, ...] = ()
    plots_in_use: frozenset[str] = frozenset()  # by its other stories, and so not to be repeated
