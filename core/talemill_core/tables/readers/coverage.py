"""Laying a draft's ranges over the totals of its dice, and what to do about gaps and overlaps."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from talemill_core.kernel.table import Row
from talemill_core.tables.links import with_links_as_words
from talemill_core.tables.readers.draft import Draft, DraftRow, Overlap
from talemill_core.tables.readers.odds import dice_for, even_dice, fits, understood
from talemill_core.tables.readers.ranges import RollRange, with_hundreds
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import listed, quote

_MOST_OVERLAPPING = 500


class _Run(NamedTuple):
    """An entry, and the slice of the dice's totals that it has."""

    start: int
    stop: int
    entry: DraftRow


def cite(draft: Draft, entry: DraftRow) -> str:
    return f"{draft.unit} {entry.place} ({quote(with_links_as_words(entry.text))})"


def placed_rows(draft: Draft) -> tuple[str, list[tuple[int, int, DraftRow]]]:
    """The dice, and each entry with its lowest and highest total."""
    ranged = [(span, one) for one in draft.entries if one.span for span in one.span.pieces()]
    spans = with_hundreds([span for span, _ in ranged])
    if not draft.dice and draft.likely_dice and fits(draft.likely_dice, spans):
        draft.dice = draft.likely_dice
    dice, totals = understood(dice_for(spans, draft.dice))
    layout = _Layout(draft, dice, totals)
    runs = [layout.run(span, entry) for span, (_, entry) in zip(spans, ranged, strict=True)]
    runs = layout.without_overlaps(runs)
    dice = layout.dice_despite_gaps(runs)
    if not draft.dice and not re.fullmatch(r"d[0-9]+", dice):
        draft.notes.append(f"Took the dice to be {dice}, from the rows' numbers (or --dice).")
    return dice, [(totals[start], totals[stop - 1], entry) for start, stop, entry in runs]


class _Layout:
    def __init__(self, draft: Draft, dice: str, totals: Sequence[int]) -> None:
        self.draft = draft
        self.dice = dice
        self.totals = totals

    def run(self, span: RollRange, entry: DraftRow) -> _Run:
        if span.low > span.high:
            cited = cite(self.draft, entry)
            raise Refusal(f"the range {span.low}–{span.high} of {cited} runs backwards.")
        start = 0 if span.open_below else bisect_left(self.totals, span.low)
        stop = len(self.totals) if span.open_above else bisect_right(self.totals, span.high)
        if start >= stop:
            raise Refusal(
                f"{self.dice} never shows the {span.low} of {cite(self.draft, entry)}. "
                "To roll other dice, add --dice."
            )
        return _Run(start, stop, entry)

    def without_overlaps(self, runs: list[_Run]) -> list[_Run]:
        ordered = sorted(runs, key=lambda run: run.start)
        clash = next(((a, b) for a, b in pairwise(ordered) if b.start < a.stop), None)
        if not clash:
            return ordered
        told = f"{self._cite(clash[0])} and {self._cite(clash[1])} overlap"
        if self.draft.overlap is Overlap.REFUSED or len(runs) > _MOST_OVERLAPPING:
            raise Refusal(f"{told}.{self.draft.advice}")
        every = self.draft.overlap is Overlap.EVERY_ROW
        self.draft.notes.append(f"{told}, so such a roll gives {'both' if every else 'the first'}.")
        return _divided(runs, every=every)

    def dice_despite_gaps(self, runs: list[_Run]) -> str:
        edges = [0, *(edge for run in runs for edge in run[:2]), len(self.totals)]
        gaps = {
            index: self._rolls(start, stop)
            for index, (start, stop) in enumerate(zip(edges[::2], edges[1::2], strict=True))
            if start < stop
        }
        if not gaps:
            return self.dice
        if not self.draft.rerolls_gaps:
            index = min(gaps)
            side, run = ("before", runs[index]) if index < len(runs) else ("after", runs[-1])
            guess = "" if self.draft.dice else f" If the dice aren't {self.dice}, add --dice."
            raise Refusal(
                f"a gap {side} {self._cite(run)}: no row has {gaps[index]} on {self.dice}."
                f"{guess}{self.draft.advice}"
            )
        # A smaller die has the same odds as rolling again past the last row.
        is_one_die = self.dice == even_dice(len(self.totals))
        dice = even_dice(runs[-1].stop) if is_one_die else self.dice
        cure = (
            f"it rolls {dice}" if is_one_die and [*gaps] == [len(runs)] else "that is rolled again"
        )
        self.draft.notes.append(f"No row has {listed(gaps.values())} on {self.dice}, so {cure}.")
        return dice

    def _rolls(self, start: int, stop: int) -> str:
        return Row(self.totals[start], self.totals[stop - 1], "").rolls

    def _cite(self, run: _Run) -> str:
        return f"{self._rolls(run.start, run.stop)} of {cite(self.draft, run.entry)}"


def _divided(runs: list[_Run], *, every: bool) -> list[_Run]:
    """Cut the runs at each other's ends, and give each piece to its first entry or to them all."""
    pieces: list[_Run] = []
    for start, stop in pairwise(sorted({edge for run in runs for edge in run[:2]})):
        entries = [run.entry for run in runs if run.start <= start < run.stop]
        if every and len(entries) > 1:
            entries = [replace(entries[0], text="; ".join(one.text for one in entries), again=0)]
        if entries and pieces and pieces[-1].entry is entries[0]:
            start = pieces.pop().start
        pieces += [_Run(start, stop, entry) for entry in entries[:1]]
    return pieces
