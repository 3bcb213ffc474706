"""Sets of entries' ids, kept as runs. `(3, 7)` is the ids after 3, up to and with 7."""

from collections.abc import Iterable

Spans = list[tuple[int, int]]

_MOST_SPANS = 100


def united(spans: Iterable[tuple[int, int]]) -> Spans:
    """In order. Of too many the shortest are dropped, which makes a catch-up say more."""
    runs: Spans = []
    for start, end in sorted(spans):
        if runs and start <= runs[-1][1]:
            runs[-1] = (runs[-1][0], max(end, runs[-1][1]))
        else:
            runs.append((start, end))
    if len(runs) <= _MOST_SPANS:
        return runs
    return sorted(sorted(runs, key=lambda run: run[1] - run[0])[-_MOST_SPANS:])


def between(spans: Spans, after: int, last: int) -> Spans:
    clipped = ((max(start, after), min(end, last)) for start, end in spans)
    return [(start, end) for start, end in clipped if start < end]
