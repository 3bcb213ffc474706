"""A reply's line as terminal text.

Only the terminal's own palette and attributes are used, and never yellow, blue, white or black:
those vanish on one background or the other.
"""

from collections.abc import Iterator

from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, Role, Span
from talemill_core.text.strings import printable

_STYLES = {
    Role.ANSWER: "1",
    Role.YES: "1;32",
    Role.NO: "1;31",
    Role.ALERT: "1;35",
    Role.SPARE_DIE: "2",
    Role.TWIST_DIE: "35",
    Role.NAME: "1",
    Role.HEADING: "1",
    Role.COMMAND: "36",
    Role.FAINT: "2",
    Role.STRUCK: "2;9",
    Role.BAR: "36",
}
_INDENT = "  "
_WORDS = Regex(r" +|[^ ]+")


def styled(spans: Line) -> str:
    def show(span: Span) -> str:
        style = _STYLES.get(span.role)
        return f"\x1b[{style}m{printable(span.text)}\x1b[0m" if style else printable(span.text)

    return "".join(map(show, spans))


def wrapped(spans: Line, columns: int) -> Iterator[Line]:
    """Broken between words, with the later rows indented. The terminal breaks an endless word."""
    if sum(_width(span.text) for span in spans) <= columns:
        yield spans
        return
    row: list[Span] = []
    used = 0
    for gap, word in _words(spans):
        length = sum(_width(span.text) for span in word)
        if row and used + len(gap.text) + length > columns:
            yield tuple(row)
            row, used, gap = [], 0, Span(_INDENT)
        row += [gap, *word]
        used += len(gap.text) + length
    yield tuple(row)


def _words(spans: Line) -> Iterator[tuple[Span, list[Span]]]:
    """Each word, which may change role part-way, with the spaces before it."""
    gap = Span("")
    word: list[Span] = []
    for span in spans:
        for piece in _WORDS.findall(span.text):
            if not piece.startswith(" "):
                word.append(Span(piece, span.role))
                continue
            if word:
                yield gap, word
                gap, word = Span(""), []
            gap = Span(gap.text + piece, span.role)
    yield gap, word


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # a pipe or a one-shot in ASCII starts sooner without it

    return wcswidth(printable(text))
