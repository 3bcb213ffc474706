"""Finding the way along roads. A retired place is on none."""

from collections import deque
from collections.abc import Iterator

from talemill_core.kernel.game import Game, Place


def neighbours(game: Game, place: Place) -> list[Place]:
    return [game.places[key] for key in place.roads if game.places[key].active]


def outward_from(game: Game, start: Place) -> Iterator[tuple[Place, Place | None]]:
    """Every place that can be reached, the nearest first, each with the one before it."""
    seen = {start.key}
    queue: deque[tuple[Place, Place | None]] = deque([(start, None)])
    while queue:
        yield (step := queue.popleft())
        for place in neighbours(game, step[0]):
            if place.key not in seen:
                seen.add(place.key)
                queue.append((place, step[0]))


def way_between(game: Game, start: Place, end: Place) -> list[Place] | None:
    """The places passed on the shortest way, or None if there is no way."""
    before = {place.key: previous for place, previous in outward_from(game, end)}
    if start.key not in before:
        return None
    way = [start]
    while (following := before[way[-1].key]) and following.key != end.key:
        way.append(following)
    return way[1:]
