"""The chart of chaos over the scenes.

Across, places are percentages, so that the chart fits any page while its labels keep their size.
"""

from collections.abc import Iterable
from itertools import groupby
from math import ceil
from typing import NamedTuple

from talemill_core.kernel.game import MAX_CHAOS
from talemill_saves.exports.journal_index import Heading

MOST_POINTS = 48
_MOST_LABELS = 8
_LEFT, _RIGHT = 8, 96  # per cent
_TOP, _LEVEL_HEIGHT = 10, 24  # pixels


class Point(NamedTuple):
    """A scene, or in a long campaign the mean of a run of them."""

    x: float
    y: float
    top: float
    bottom: float
    first: Heading
    label: str
    tip: str


class Chart(NamedTuple):
    points: list[Point]
    run: int  # scenes to a point
    now: tuple[float, float]
    levels: dict[int, float]


def chart(headings: Iterable[Heading], scene_count: int, chaos_now: int) -> Chart:
    run = _round_step(scene_count / MOST_POINTS)
    count = ceil(scene_count / run)
    label_step = _round_step(count / _MOST_LABELS)
    points = []
    for index, numbered in groupby(enumerate(headings), key=lambda pair: pair[0] // run):
        scenes = (heading for _, heading in numbered)
        first = last = next(scenes)
        tally = [int(level == first.chaos) for level in range(MAX_CHAOS + 1)]
        for last in scenes:
            tally[last.chaos] += 1
        met = [level for level, times in enumerate(tally) if times]
        mean = sum(level * times for level, times in enumerate(tally)) / sum(tally)
        span = f"Scene {first.number}" if last is first else f"Scenes {first.number}–{last.number}"
        labelled = index % label_step == 0 and (index == 0 or count - index >= label_step)
        points.append(
            Point(
                x=round(_LEFT + (_RIGHT - _LEFT) * index / count, 2),
                y=_height(mean),
                top=_height(met[-1]),
                bottom=_height(met[0]),
                first=first,
                label=str(first.number) if labelled else "",
                tip=f"{span}: chaos {round(mean, 1):g}",
            )
        )
    levels = {level: _height(level) for level in range(MAX_CHAOS + 1)}
    return Chart(points, run, (_RIGHT, _height(chaos_now)), levels)


def _height(chaos: float) -> float:
    return round(_TOP + (MAX_CHAOS - chaos) * _LEVEL_HEIGHT, 1)


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on that is enough."""
    steps = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    return int(next(step for step in steps if step >= least))
