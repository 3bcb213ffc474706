"""A text or Markdown file: the lists and pipe tables under its headings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from talemill_core.tables.readers.captions import is_generic
from talemill_core.tables.readers.draft import Draft, ReadingContext
from talemill_core.tables.readers.grid import Header, read_grid
from talemill_core.tables.readers.lists import Item, read_list
from talemill_core.tables.readers.markup import from_markdown
from talemill_core.tables.readers.obsidian import BLOCK_ID, give_block_id, with_our_rolls
from talemill_core.tables.readers.prose import (
    Candidate,
    Shape,
    is_sentence,
    shape_of_grid,
    shape_of_list,
    tables_among,
)
from talemill_core.tables.readers.sections import Section, sections
from talemill_core.tables.readers.sheet import GridRow, cells_between_pipes
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import listed, quote

_UNDER_HEADER = re.compile(r"(?=.*\|)(?=.*-)[-|:+\s]+")
_BOLD = re.compile(r"\*\*[^*]+\*\*|__[^_]+__")
_DICE_HEADER = re.compile(r"`dice: ?[^\[]")
_LONGEST_CAPTION = 60
_MOST_PROSE = 2_000

Lines = list[tuple[int, str]]


def has_pipe_table(text: str) -> bool:
    return any(_UNDER_HEADER.fullmatch(line) and "--" in line for line in text.split("\n", 50)[:50])


def read_document(text: str, context: ReadingContext, *, markdown: bool) -> list[Draft]:
    found = [
        candidate
        for section in sections(text, markdown)
        for candidate in _SectionReader(section, context, markdown=markdown).candidates()
    ]
    drafts = tables_among(found, markdown=markdown, all_lists=context.options.all_lists)
    remarks = [] if markdown else [each.draft for each in found if each.shape is Shape.PARAGRAPH]
    if remarks and drafts and len(found) > 1:
        passed = listed((quote(remark.entries[0].text) for remark in remarks), most=3)
        drafts[0].notes.append(f"Passed over {passed} as prose.")
    return drafts


class _SectionReader:
    """The first table under a heading takes its name, unless it is one of several grids."""

    def __init__(self, section: Section, context: ReadingContext, *, markdown: bool) -> None:
        self.markdown = markdown
        self.heading = section.heading
        self.runs = list(_runs(section.lines))
        self.grids = sum(piped for piped, _, _ in self.runs)
        prose = " ".join(line for piped, lines, _ in self.runs if not piped for _, line in lines)
        prose = f"{section.heading} {prose[:_MOST_PROSE]}" if self.grids else ""
        heading = section.heading if self.grids < 2 else ""
        self.context = replace(context, heading=heading, prose=prose)

    def candidates(self) -> Iterator[Candidate]:
        caption = ""
        for piped, lines, block in self.runs:
            found = list(self._grid(lines, caption, block) if piped else self._lists(lines))
            if block and found:
                give_block_id(found[-1].draft, self.context.stem, block)
            last = "" if piped else self._plain(lines[-1][1]).strip()
            is_caption = len(last) < _LONGEST_CAPTION and not is_sentence(last) and "{" not in last
            caption = last if is_caption and not Item.of(0, last).bulleted else ""
            yield from found

    def _grid(self, lines: Lines, caption: str, block: str) -> Iterator[Candidate]:
        written = [
            GridRow(number, cells_between_pipes(line.strip().removeprefix("|")))
            for number, line in lines
            if not _UNDER_HEADER.fullmatch(line)
        ]
        ruled = len(lines) > 1 and _UNDER_HEADER.fullmatch(lines[1][1]) and written[:1]
        first = next((row.filled for row in written if row.filled), [])
        if ruled and ruled[0].filled and _DICE_HEADER.match(ruled[0].cells[0]):
            ruled[0].cells[0] = ruled[0].cells[0].strip("`")  # it names the dice, and rolls none
        headed = bool(ruled and ruled[0].filled) or all(map(_BOLD.fullmatch, first))
        rows = [
            GridRow(row.line, [*map(self._cell, row.cells)])
            for row in self.context.reporting(written)
        ]
        context = replace(self.context, heading=self.context.heading or caption)
        try:
            drafts = read_grid(rows, context, Header.MARKED if headed else Header.UNMARKED)
        except Refusal as refusal:
            drafts = [Draft(context.heading or self.heading, fault=str(refusal))]
        for draft in drafts:
            if not context.heading and is_generic(draft.title):
                draft.title = block or self.heading or draft.title
            yield Candidate(draft, shape_of_grid(draft))

    def _lists(self, lines: Lines) -> Iterator[Candidate]:
        items = [
            Item.of(number, self._plain(line)) for number, line in self.context.reporting(lines)
        ]
        for title, part in _titled(items):
            context = replace(self.context, heading=title or self.context.heading)
            try:
                draft, marked = read_list(part, context)
            except Refusal as refusal:
                yield Candidate(Draft(context.heading, fault=str(refusal)), Shape.TABLE)
                continue
            if not draft.entries:
                continue
            shape = shape_of_list(draft, marked=marked or bool(title), markdown=self.markdown)
            if self.grids and shape is not Shape.PARAGRAPH and not draft.entries[0].span:
                shape = Shape.RULES if marked else Shape.PARAGRAPH  # the grid's own remarks
            if self.markdown and any(map(is_sentence, draft.captions)):
                yield Candidate(Draft(""), Shape.PARAGRAPH)  # the introduction to the list
            yield Candidate(draft, shape)
            if marked and not self.grids:
                self.context = replace(self.context, heading="")
            draft.title = draft.title or self.heading

    def _cell(self, cell: str) -> str:
        return self._plain(cell, markdown=True).strip()

    def _plain(self, text: str, *, markdown: bool = False) -> str:
        if not (markdown or self.markdown) or not re.search(r"[*_`\[<&\\]", text):
            return text
        return from_markdown(with_our_rolls(text, self.context.stem))


def _runs(lines: Lines) -> Iterator[tuple[bool, Lines, str]]:
    """The lines in runs: whether each is a pipe table, and the block id that follows it."""
    run: Lines = []
    piped = False
    for index, (number, line) in enumerate(lines):
        if block := BLOCK_ID.fullmatch(line.strip()):
            if run:
                yield piped, run, block[1]
            run, piped = [], False
            continue
        header = index + 1 < len(lines) and _UNDER_HEADER.fullmatch(lines[index + 1][1])
        opens = "|" in line and bool(header) and not _UNDER_HEADER.fullmatch(line)
        goes_on = piped and len(cells_between_pipes(line)) > 1
        now_piped = opens or goes_on or line.lstrip().startswith("|")
        if run and (now_piped != piped or (opens and number > run[-1][0] + 1)):
            yield piped, run, ""
            run = []
        run.append((number, line))
        piped = now_piped
    if run:
        yield piped, run, ""


def _titled(items: list[Item]) -> Iterator[tuple[str, list[Item]]]:
    """The lists in a run of lines, each with its title if several are set out under titles."""
    margin = items[0].indent
    outer = [index for index, item in enumerate(items) if item.indent <= margin]
    with_colon = [index for index, item in enumerate(items) if item.text.endswith(":")]
    for starts, fewest in ((outer, 1), (with_colon, 2)):
        blocks = [items[start:end] for start, end in pairwise([*starts, len(items)])]
        titled = starts[:1] == [0] and all(map(_is_titled, blocks))
        if titled and fewest <= len(blocks) < len(items) / 2:
            yield from ((title.text, rows) for title, *rows in blocks)
            return
    yield from (("", part) for part in _lists(items))


def _is_titled(block: list[Item]) -> bool:
    title = block[0]
    plain = not (title.bulleted or title.numbered or is_sentence(title.text))
    return plain and len(block) > 1 and len(title.text) < _LONGEST_CAPTION


def _lists(items: list[Item]) -> Iterator[list[Item]]:
    """A marked list ends at a blank line, if a title or a remark comes next and no more rows."""
    start = 0
    for index in range(2, len(items)):
        item, last = items[index], items[index - 1]
        unmarked = not (item.bulleted or item.numbered or item.indent > last.indent)
        if unmarked and item.line > last.line + 1 and _ends_list(items, index):
            yield items[start:index]
            start = index
    yield items[start:]


def _ends_list(items: list[Item], index: int) -> bool:
    earlier, last = items[index - 2 : index]
    if earlier.numbered and last.numbered and last.numbered.span.follows(earlier.numbered.span):
        later = items[index + 1].numbered if index + 1 < len(items) else None
        goes_on = later and later.span.low > last.numbered.span.high
        return not goes_on and (last.numbered.marked or last.line == earlier.line + 1)
    return earlier.bulleted and last.bulleted
