"""Telling the tables on a page from its rules, its remarks and its price lists."""

import re
from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.tables.readers.draft import Draft, DraftRow

_NOT_A_TABLE = re.compile(
    r"(?i)\b(?:rules?|how to|principles|procedure|credits|licen[cs]e|contents|see also|to ?do)\b"
)
_A_TABLE = re.compile(r"(?i)\b(?:random|table|rumou?rs|encounters|events|hooks|omens)\b")
_LABELLED = re.compile(r"[^:{\[]{1,30}: ")
_FIGURE = re.compile(r"(?:, |— [^:—]*: )[$£€]?[0-9]")
_RULE_BOOK = 4  # paragraphs
_LONGEST_PHRASE = 80
_SMALL_DICE = (4, 6, 8)
_TOO_MANY_FOR_STEPS = 10
_DOUBT = "it reads as prose or reference, not as a table to roll on. To take it, add --all-lists."


class Shape(Enum):
    TABLE = auto()  # it has rolls, or says that it is a table
    PHRASES = auto()  # a table, except in a rule book whose own tables have rolls
    DOUBTFUL = auto()  # sentences or figures: a table only on a page that has nothing else
    UNMARKED_SENTENCES = auto()  # the same, and only where no list has bullets or numbers
    RULES = auto()  # a list, but not one to roll on
    PARAGRAPH = auto()


class Candidate(Struct):
    draft: Draft
    shape: Shape


def is_sentence(text: str) -> bool:
    return text.rstrip("\"”')").endswith((".", "!", "?")) or len(text) > _LONGEST_PHRASE


def shape_of_list(draft: Draft, *, marked: bool, markdown: bool) -> Shape:
    """`marked` if it has bullets or numbers."""
    entries = draft.entries
    if not marked and _is_paragraph(entries, markdown=markdown):
        return Shape.PARAGRAPH
    spans = [entry.span for entry in entries if entry.span]
    has_odds = entries[0].weight is not None or any(span.low != span.high for span in spans)
    if draft.dice or has_odds or (spans and not markdown):
        return Shape.TABLE
    says_table = _A_TABLE.search(draft.title)
    if _NOT_A_TABLE.search(draft.title) and not says_table:
        return Shape.RULES
    if (marked and says_table) or (spans and len(entries) >= _TOO_MANY_FOR_STEPS):
        return Shape.TABLE
    sentences = sum(
        is_sentence(entry.text) or bool(markdown and _LABELLED.match(entry.text))
        for entry in entries
    )
    if 2 * sentences < len(entries) or (spans and len(entries) in _SMALL_DICE):
        return Shape.PHRASES
    return Shape.DOUBTFUL if marked else Shape.UNMARKED_SENTENCES


def shape_of_grid(draft: Draft) -> Shape:
    entries = draft.entries
    if draft.dice or not entries or entries[0].span or entries[0].weight is not None:
        return Shape.TABLE
    if _A_TABLE.search(draft.title):
        return Shape.TABLE
    return Shape.DOUBTFUL if all(_FIGURE.search(one.text) for one in entries) else Shape.PHRASES


def _is_paragraph(lines: list[DraftRow], *, markdown: bool) -> bool:
    spaced = any(later.place > earlier.place + 1 for earlier, later in pairwise(lines))
    wordy = 8 * sum(is_sentence(line.text) for line in lines) >= len(lines)
    return len(lines) == 1 or _is_wrapped(lines) or (markdown and spaced and wordy)


def _is_wrapped(entries: list[DraftRow]) -> bool:
    """Whether long lines run on into the next, as a paragraph's do."""
    runs_on = sum(
        len(line.text) > 50 and line.text[-1] not in ".!?" and following.text[:1].islower()
        for line, following in pairwise(entries)
    )
    return 3 * runs_on >= len(entries) and entries[0].text[:1].isupper()


def tables_among(found: list[Candidate], *, markdown: bool, all_lists: bool) -> list[Draft]:
    """Paragraphs are passed over. Any other candidate that is not taken says why."""
    shapes = [Shape.TABLE if each.draft.keys else each.shape for each in found]
    paragraphs = shapes.count(Shape.PARAGRAPH)
    taken = {Shape.TABLE}
    if all_lists:
        taken = set(Shape)
    elif Shape.TABLE not in shapes or paragraphs < _RULE_BOOK:
        taken.add(Shape.PHRASES)
    if taken.isdisjoint(shapes) and paragraphs <= 1:
        taken.add(Shape.DOUBTFUL if Shape.DOUBTFUL in shapes else Shape.UNMARKED_SENTENCES)
    if shapes == [Shape.PARAGRAPH]:
        first, *others = found[0].draft.entries
        is_one_row = not others and not (markdown and is_sentence(first.text))
        shapes = [Shape.TABLE if is_one_row else Shape.RULES]
    return [
        each.draft if shape in taken else replace(each.draft, fault=_DOUBT)
        for each, shape in zip(found, shapes, strict=True)
        if shape is not Shape.PARAGRAPH
    ]
