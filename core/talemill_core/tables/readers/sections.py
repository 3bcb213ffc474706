"""A text or Markdown file, divided at its headings."""

import re
from collections.abc import Iterator

from msgspec import Struct

from talemill_core.tables.readers.lists import Item
from talemill_core.tables.readers.markup import from_markdown

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,200}?---[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).){0,2000}?-->|%%[^%]{0,2000}%%", re.DOTALL)
_CODE = re.compile(r"^```(?!te?xt|md|markdown)\w.*\n(?:(?!```).*\n)*+```", re.MULTILINE)
_HEADING = re.compile(r"#{1,6}\s+(.*)|\*\*([^*]+)\*\*:?")
_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}+")
# Fences, Obsidian's callouts, Jekyll's attributes, and HTML that only lays the page out.
_FURNITURE = re.compile(
    r"(?:```|~~~)[\w-]*|\[![\w-]+\].*|\{:[^{}]*\}|(?:</?(?:details|summary|p|div|br|hr)\b[^<>]*>)+"
)


class Section(Struct):
    heading: str
    lines: list[tuple[int, str]] = []


def sections(text: str, markdown: bool) -> Iterator[Section]:
    if markdown:
        for hidden in (_FRONT_MATTER, _COMMENT, _CODE):
            text = hidden.sub(lambda found: "\n" * found[0].count("\n"), text)
    section = Section("")
    for number, written in enumerate(text.split("\n"), 1):
        line = re.sub(r"^(?:> ?)+(?!=)", "", written) if markdown else written
        bare = line.strip()
        if not bare or _FURNITURE.fullmatch(bare):
            continue
        if _RULE.fullmatch(bare):
            if title := _underlined(section, number):
                yield section
                section = Section(title)
        elif (heading := _HEADING.fullmatch(bare)) and not _heads_a_column(bare):
            yield section
            section = Section(from_markdown(heading[1] or heading[2]).rstrip("# "))
        else:
            section.lines.append((number, line))
    yield section


def _heads_a_column(line: str) -> bool:
    return line.startswith("# |")


def _underlined(section: Section, number: int) -> str:
    """Take back the line over a rule, if it stands alone and so is a heading."""
    recent = [each for each, _ in section.lines[-2:]]
    if number - 1 not in recent or number - 2 in recent:
        return ""
    item = Item.of(*section.lines[-1])
    return "" if item.bulleted or item.numbered else section.lines.pop()[1].strip()
