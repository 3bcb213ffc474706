"""Where each place stands on the picture of the map, and the curves between them.

Places are first spread so that distances match the numbers of roads between them, and then each
takes the nearest free cell of a grid, so that no two names can overlap.
"""

from cmath import phase, rect
from collections.abc import Iterable
from functools import partial
from math import ceil, cos, dist, pi, sin, sqrt
from typing import NamedTuple

from talemill_core.kernel.appendix import Atlas

CELL_WIDTH, CELL_HEIGHT = 124, 80
_PHONE_COLUMNS = 4  # more are used only for a map that would otherwise be very tall
_CELLS_PER_PLACE = 1.6
_ROUNDS = 60
_WORK = 400_000  # pairs of places weighed in all, which bounds the rounds for a large map
_GOLDEN_ANGLE = 2.39996
_BEND = 0.09  # of a curve's length, so that it misses the places in line with its ends

Spot = tuple[float, float]


class Layout(NamedTuple):
    spots: dict[int, Spot]

    def curve(self, start: int, end: int) -> str:
        """An SVG path. It has a joint half way, where an arrowhead is clear of both names."""
        (x1, y1), (x2, y2) = self.spots[start], self.spots[end]
        x, y = (x1 + x2) / 2 + (y2 - y1) * _BEND, (y1 + y2) / 2 - (x2 - x1) * _BEND
        pull = f"{x - (x2 - x1) / 4:.0f} {y - (y2 - y1) / 4:.0f}"
        return f"M{x1:.0f} {y1:.0f}Q{pull} {x:.0f} {y:.0f}T{x2:.0f} {y2:.0f}"

    def frame(self, keys: Iterable[int]) -> tuple[int, int, int, int]:
        """The left, top, width and height of the part that holds these places."""
        across, down = zip(*(self.spots[key] for key in keys), strict=True)
        left, top = min(across) - CELL_WIDTH / 2, min(down) - CELL_HEIGHT / 2
        width, height = max(across) + CELL_WIDTH / 2 - left, max(down) + CELL_HEIGHT * 0.7 - top
        return round(left), round(top), round(width), round(height)


def lay_out(atlas: Atlas) -> Layout:
    keys = [place.key for place in atlas.places]
    free = _upright(_spread(keys, _distances(keys, atlas.roads)))
    columns = max(min(len(keys), _PHONE_COLUMNS), round(sqrt(len(keys)) * 0.7))
    rows = ceil(len(keys) * _CELLS_PER_PLACE / columns)
    cells = {(column, row) for column in range(columns) for row in range(rows)}
    across, down = (
        _scaled([spot[axis] for spot in free], size - 1) for axis, size in ((0, columns), (1, rows))
    )
    spots = {}
    for key, wish in zip(keys, zip(across, down, strict=True), strict=True):
        column, row = cell = min(sorted(cells), key=partial(dist, wish))
        cells.remove(cell)
        spots[key] = ((column + 0.5 + 0.12 * (row % 2)) * CELL_WIDTH, (row + 0.5) * CELL_HEIGHT)
    return Layout(spots)


def _distances(keys: list[int], roads: Iterable[tuple[int, int]]) -> list[list[float]]:
    """In roads. Places with no way between them count as moderately far apart."""
    ends: dict[int, list[int]] = {key: [] for key in keys}
    for start, end in roads:
        ends[start].append(end)
        ends[end].append(start)
    table = []
    for key in keys:
        steps, queue = {key: 0.0}, [key]
        for reached in queue:
            for end in ends[reached]:
                if end not in steps:
                    steps[end] = steps[reached] + 1
                    queue.append(end)
        table.append([steps.get(other, sqrt(len(keys))) for other in keys])
    return table


def _spread(keys: list[int], distances: list[list[float]]) -> list[Spot]:
    """Stress majorisation, from a spiral."""
    spots = [
        (sqrt(at) * cos(at * _GOLDEN_ANGLE), sqrt(at) * sin(at * _GOLDEN_ANGLE))
        for at in range(len(keys))
    ]
    for _ in range(max(3, min(_ROUNDS, _WORK // len(keys) ** 2))):
        for at, (x, y) in enumerate(spots):
            sum_x = sum_y = weights = 0.0
            for (other_x, other_y), wanted in zip(spots, distances[at], strict=True):
                if wanted:
                    weight, stretch = wanted**-2, wanted / (dist((x, y), (other_x, other_y)) or 1)
                    sum_x += weight * (other_x + stretch * (x - other_x))
                    sum_y += weight * (other_y + stretch * (y - other_y))
                    weights += weight
            spots[at] = (sum_x / weights, sum_y / weights)
    return spots


def _upright(spots: list[Spot]) -> list[Spot]:
    """Turned so that its length runs down the page."""
    points = [complex(*spot) for spot in spots]
    middle = sum(points) / len(points)
    doubled = sum((point - middle) ** 2 for point in points)  # its angle is twice the long axis's
    turn = rect(1, (pi - phase(doubled)) / 2)
    return [((point * turn).real, (point * turn).imag) for point in points]


def _scaled(values: list[float], size: int) -> list[float]:
    low, span = min(values), (max(values) - min(values)) or 1
    return [(value - low) / span * size for value in values]
