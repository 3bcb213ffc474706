"""Several columns of results: one result in parts, or tables that are each rolled alone."""

import re
from collections.abc import Callable, Sequence

from talemill_core.tables.readers.captions import heads_details, title_of
from talemill_core.tables.readers.draft import Draft, DraftRow, ReadingContext
from talemill_core.tables.readers.odds import dice_in
from talemill_core.tables.readers.sheet import BLANKS, Sheet
from talemill_core.text.strings import listed, quote

_SAYS_APART = re.compile(
    r"(?i)\b(?:(?:each|every|per|both|all) (?:of the )?(?:\w+ )?columns?"
    r"|separately|independently)\b"
)
_PART_OF_A_NAME = re.compile(r"(?i)\b(?:first|second|last|prefix|suffix|adjective|noun|word|part)")
_LONGEST_PHRASE = 40


def from_columns(
    sheet: Sheet,
    results: Sequence[int],
    entries: Callable[[Sequence[int]], list[DraftRow]],
    context: ReadingContext,
    *,
    rolled: bool,
) -> Draft:
    """An untitled draft. `entries` gives the rows that some of the columns make."""
    if len(results) < 2:
        return Draft("", entries(results))
    headers = [sheet.header[column] for column in results]
    named = listed(map(quote, headers)) if all(headers) else f"{len(headers)} columns"
    if not _are_apart(sheet, results, context, rolled=rolled):
        note = f"Kept {named} together in each row (or --columns apart)."
        return Draft("", entries(results), notes=[note])
    columns = [
        Draft(
            title_of(header) or f"column {number}",
            [entry for entry in entries([column]) if entry.text not in BLANKS],
            dice_in(header),
            rerolls_gaps=len(sheet.sample(column)) < len(sheet.sample(results[0])),
        )
        for number, (column, header) in enumerate(zip(results, headers, strict=True), 1)
    ]
    return Draft("", columns=columns, notes=[f"Rolls {named} apart (or --columns together)."])


def whole_row(columns: Sequence[Draft], names: Sequence[str]) -> str:
    """The one row of the table that rolls each column: a name in parts, or labelled results."""
    calls = [f"{{{name}}}" for name in names]
    one_word = all(" " not in entry.text for column in columns for entry in column.entries)
    if one_word or any(_PART_OF_A_NAME.search(column.title) for column in columns):
        return " ".join(calls)
    titles = (re.sub(r"[{}\[\]]", "", column.title) for column in columns)
    return " — ".join(f"{title}: {call}" for title, call in zip(titles, calls, strict=True))


def _are_apart(
    sheet: Sheet, results: Sequence[int], context: ReadingContext, *, rolled: bool
) -> bool:
    """Unless somebody says, only columns of short phrases, none of which describes another."""
    if context.options.columns:
        return context.options.columns == "apart"
    if _SAYS_APART.search(f"{context.heading} {context.prose}"):
        return True
    samples = [sheet.sample(column) for column in results]
    phrases = all(
        len(cell) <= _LONGEST_PHRASE and not re.search(r"[0-9]|\.$", cell)
        for cells in samples
        for cell in cells
    )
    varied = all(cells and 4 * len(set(cells)) > 3 * len(cells) for cells in samples)
    peers = all(sheet.header[each] and not heads_details(sheet.header[each]) for each in results)
    lengths = set(map(len, samples))
    # With no rolls, rows are records, unless the columns are lists that end at different rows.
    shaped = len(lengths) == 1 if rolled else len(lengths) > 1 and all(map(sheet.is_run, results))
    return phrases and varied and peers and shaped
