from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

PEERS = Path(__file__).parents[2] / ".venv-peers" / "bin"


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    at_most: float | None = None

    @property
    def holds(self):
        return self.at_most is None or self.value <= self.at_most

    def __str__(self):
        verdict = (
            ""
            if self.at_most is None
            else f"{'ok' if self.holds else 'MISSED'}: at most {self.at_most}"
        )
        return f"{self.what:<58}{self.value:>9.2f} {self.unit:<6}{verdict}"


def milliseconds(work, *arguments):
    start = perf_counter()
    work(*arguments)
    return (perf_counter() - start) * 1_000


def alternating(works, rounds):
    """The median time of each. They take turns, so that a slow spell falls on all alike."""
    times = [[milliseconds(work) for work in works] for _ in range(rounds)]
    return [median(taken) for taken in zip(*times, strict=True)]
