"""A text or Markdown file: the lists and pipe tables under its headings."""

import re
from collections.abc import Iterator

from msgspec import Struct

from talemill_core.tables.readers.draft import Draft
from talemill_core.tables.readers.grid import read_grid
from talemill_core.tables.readers.lists import Item, read_list
from talemill_core.tables.readers.markup import from_markdown
from talemill_core.tables.readers.sheet import GridRow

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,200}?---[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).){0,2000}?-->", re.DOTALL)
_HEADING = re.compile(r"#{1,6}\s+(.*)|\*\*([^*]+)\*\*:?")
_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}+")
_FURNITURE = re.compile(r"(?:```|~~~)[\w-]*|\^[\w-]+|\[![\w-]+\].*")  # fences, Obsidian's marks
_UNDER_HEADER = re.compile(r"(?=.*\|)(?=.*-)[-|:+\s]+")
_PIPE = re.compile(r"(?<!\\)\|(?![^\[\]|]*\]\])")  # not escaped, nor that of [[Page|alias]]


class _Section(Struct):
    heading: str
    lines: list[tuple[int, str]] = []


class _Found(Struct):
    draft: Draft
    marked: bool = True


def read_document(name: str, text: str, markdown: bool) -> list[Draft]:
    found = [each for part in _sections(text, markdown) for each in _read(part, name, markdown)]
    found = [each for each in found if each.draft.entries]
    if len(found) > 1:
        # Beside tables, a lone line is a remark. Beside marked ones, so are sentences.
        marked = any(each.marked for each in found)
        found = [each for each in found if each.marked or not _is_prose(each.draft, marked)]
    return [each.draft for each in found]


def _is_prose(draft: Draft, beside_marked: bool) -> bool:
    sentences = draft.entries[-1].text.endswith((".", "!", "?", ":"))
    return len(draft.entries) == 1 or (beside_marked and sentences)


def _sections(text: str, markdown: bool) -> Iterator[_Section]:
    if markdown:
        for hidden in (_FRONT_MATTER, _COMMENT):
            text = hidden.sub(lambda found: "\n" * found[0].count("\n"), text)
    section = _Section("")
    for number, written in enumerate(text.split("\n"), 1):
        line = re.sub(r"^(?:> ?)+(?!=)", "", written) if markdown else written
        bare = line.strip()
        if not bare or _FURNITURE.fullmatch(bare):
            continue
        if _RULE.fullmatch(bare):
            if title := _underlined(section, number):
                yield section
                section = _Section(title)
        elif (heading := _HEADING.fullmatch(bare)) and not _heads_a_column(bare):
            yield section
            section = _Section(from_markdown(heading[1] or heading[2]).rstrip("# "))
        else:
            section.lines.append((number, line))
    yield section


def _heads_a_column(line: str) -> bool:
    return line.startswith("# |")


def _underlined(section: _Section, number: int) -> str:
    """Take back the line over a rule, if it stands alone and so is a heading."""
    recent = [each for each, _ in section.lines[-2:]]
    if number - 1 not in recent or number - 2 in recent:
        return ""
    item = Item.of(*section.lines[-1])
    return "" if item.bulleted or item.numbered else section.lines.pop()[1].strip()


def _read(section: _Section, name: str, markdown: bool) -> Iterator[_Found]:
    heading = section.heading
    runs = list(_runs(section.lines))
    beside_grid = any(piped for piped, _ in runs)
    caption = ""
    for index, (piped, lines) in enumerate(runs):
        if piped:
            for draft in _pipe_table(lines, heading or caption, name):
                yield _Found(draft)
                heading = ""
            continue
        items = [Item.of(number, _plain(line) if markdown else line) for number, line in lines]
        caption = items[-1].text if len(items[-1].text) < 60 and index + 1 < len(runs) else ""
        for part in _lists(items):
            draft, marked = read_list(part, heading, name)
            if not beside_grid or any(entry.span for entry in draft.entries):
                yield _Found(draft, marked)
                heading = "" if marked else heading


def _plain(line: str) -> str:
    return from_markdown(line) if re.search(r"[*_`\[<&\\]", line) else line


def _runs(lines: list[tuple[int, str]]) -> Iterator[tuple[bool, list[tuple[int, str]]]]:
    """The lines in runs, each a pipe table or not."""
    run: list[tuple[int, str]] = []
    piped = False
    for index, (number, line) in enumerate(lines):
        header = index + 1 < len(lines) and _UNDER_HEADER.fullmatch(lines[index + 1][1])
        opens = "|" in line and bool(header) and not _UNDER_HEADER.fullmatch(line)
        now_piped = opens or line.lstrip().startswith("|") or (piped and bool(_PIPE.search(line)))
        if run and (now_piped != piped or (opens and number > run[-1][0] + 1)):
            yield piped, run
            run = []
        run.append((number, line))
        piped = now_piped
    if run:
        yield piped, run


def _pipe_table(lines: list[tuple[int, str]], heading: str, name: str) -> list[Draft]:
    rows = [
        GridRow(
            number, [_plain(cell).strip() for cell in _PIPE.split(line.strip().removeprefix("|"))]
        )
        for number, line in lines
        if not _UNDER_HEADER.fullmatch(line)
    ]
    headed = len(lines) > 1 and bool(_UNDER_HEADER.fullmatch(lines[1][1]))
    return read_grid(rows, heading, name, headed and bool(rows and rows[0].filled))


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
