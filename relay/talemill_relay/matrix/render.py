"""Rows as plain text and as HTML, and how many of them one event can hold."""

import json
import re
from collections.abc import Iterator, Sequence
from html import escape

from talemill_core.text.reply import Line, Role, Span, plain
from talemill_core.text.strings import printable
from talemill_relay.splitting import split_text

# A cost is bytes of JSON, in both forms. An event holds 64 KiB, and encryption adds a third.
EVENT_COST = 40_000
_ROW_COST = 15_000
_PIECE_BYTES = 2_000  # escaping makes at most seven of each
_PAGE_ROWS = 30
_PAGE_CHARACTERS = 4_000

_SPACES = re.compile(r"^ +| {2,}")
_COLUMN_GAP = re.compile(r"\S {3,}[\d.]+%")


def _coloured(colour: str, inner: str = "{}") -> str:
    return f'<span data-mx-color="{colour}">{inner}</span>'


# Middle tones, which read on light and dark themes alike.
_MARKUP = {
    Role.ANSWER: "<strong>{}</strong>",
    Role.YES: _coloured("#2e9e4f", "<strong>{}</strong>"),
    Role.NO: _coloured("#d9534f", "<strong>{}</strong>"),
    Role.ALERT: _coloured("#c77c02", "<strong>{}</strong>"),
    Role.DIE: "<strong>{}</strong>",
    Role.SPARE_DIE: _coloured("#888888"),
    Role.TWIST_DIE: _coloured("#a463d6"),
    Role.NAME: "<strong>{}</strong>",
    Role.HEADING: "<strong>{}</strong>",
    Role.COMMAND: "<code>{}</code>",
    Role.FAINT: _coloured("#888888"),
    Role.STRUCK: "<del>{}</del>",
}


def body(rows: Sequence[Line], prefix: str) -> str:
    return "\n".join(plain(row, prefix) for row in rows)


def html(rows: Sequence[Line], prefix: str) -> str:
    return "<br>".join(_row_html(row, prefix) for row in rows)


def _row_html(row: Line, prefix: str) -> str:
    if any(_is_column(span) for span in row):  # only a fixed width keeps these in line
        return f"<code>{_escaped(plain(row, prefix))}</code>"
    return "".join(_span_html(span, prefix, is_first=not at) for at, span in enumerate(row))


def _is_column(span: Span) -> bool:
    """A bar, or the label of one that is too short to draw."""
    return span.role is Role.BAR or (
        span.role is Role.PLAIN and bool(_COLUMN_GAP.search(span.text))
    )


def _span_html(span: Span, prefix: str, *, is_first: bool) -> str:
    text = prefix + span.text if span.role is Role.COMMAND else span.text
    return _MARKUP.get(span.role, "{}").format(_escaped(text, keeps_indent=is_first))


def _escaped(text: str, *, keeps_indent: bool = True) -> str:
    def unbreakable(spaces: re.Match[str]) -> str:
        return "\xa0" * len(spaces[0]) if keeps_indent or len(spaces[0]) > 1 else " "

    return _SPACES.sub(unbreakable, escape(printable(text), quote=False))


def cost(row: Line, prefix: str) -> int:
    return len(json.dumps([plain(row, prefix), _row_html(row, prefix)]))


def rows(told: Line, prefix: str) -> list[Line]:
    """The line, broken only where it is very long."""
    found: list[list[Span]] = [[]]
    spent = 0
    for span in told:
        for at, text in enumerate(split_text(printable(span.text), _PIECE_BYTES)):
            piece = Span(text, span.role)
            price = cost((piece,), prefix)
            if at or (spent and spent + price > _ROW_COST):
                found.append([])
                spent = 0
            found[-1].append(piece)
            spent += price
    return [tuple(row) for row in found]


def page_length(rows: Sequence[Line], prefix: str) -> int:
    spent = characters = 0
    for count, row in enumerate(rows):
        spent += cost(row, prefix)
        characters += sum(len(span.text) for span in row)
        is_wall = (count >= _PAGE_ROWS or characters > _PAGE_CHARACTERS) and count + 1 < len(rows)
        if count and (is_wall or spent > EVENT_COST - _ROW_COST):
            return count
    return max(len(rows), 1)


def parts(rows: Sequence[Line], prefix: str) -> Iterator[Sequence[Line]]:
    """One for each event. A page is always one part."""
    start = spent = 0
    for at, row in enumerate(rows):
        spent += (price := cost(row, prefix))
        if spent > EVENT_COST:
            yield rows[start:at]
            start, spent = at, price
    if rows:
        yield rows[start:]
