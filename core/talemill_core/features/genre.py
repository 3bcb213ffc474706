"""The campaign's genre: the one that it has set, or else the one that its words point to."""

from itertools import chain, islice

from talemill_core.kernel.event import RollContext
from talemill_core.kernel.game import Character, Place

_LATEST = 50  # of each list, so that a long campaign costs no more than a short one


def genre_of(context: RollContext, *new_words: str) -> str:
    game = context.game
    if game.rules.genre:
        return game.rules.genre
    from talemill_core.retelling.genres import infer_genre  # not needed to start

    latest: list[Character | Place] = [
        *islice(reversed(game.cast.values()), _LATEST),
        *islice(reversed(game.places.values()), _LATEST),
    ]
    described = (text for one in latest for text in (*one.qualities, *one.notes.values()))
    threads = (thread.name for thread in islice(reversed(game.threads.values()), _LATEST))
    deeds = (exploit.truth for exploit in islice(reversed(game.exploits.values()), _LATEST))
    return infer_genre(chain(new_words, context.recent_words(), described, threads, deeds))
