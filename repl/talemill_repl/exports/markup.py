"""Lines as Markdown, in which a player's text is never syntax."""

import re

from talemill_core.reply import Line, Role, Span
from talemill_core.text import printable
from talemill_repl.exports.book import DICE

# Beside CommonMark's own: GitHub's tables, strikes, maths and bare links; Obsidian's highlights
# and comments; Pandoc's superscripts and attributes.
_INLINE = re.compile(r"[\\`*_\[\]<>&~|#$^{@]|=(?==)|%(?=%)|:(?=//)|(?<=www)\.", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(?=[-+=:])|^[0-9]+(?=[.)])")
_BOLD = {Role.ANSWER, Role.YES, Role.NO, Role.ALERT, Role.NAME, Role.HEADING}
_MARKS = dict.fromkeys(_BOLD, "**") | {Role.FAINT: "*", Role.STRUCK: "~~"}


def escape(text: str) -> str:
    """For the middle of a line. What starts a line must pass through `guarded` too."""
    return _INLINE.sub(r"\\\g<0>", printable(text))


def guarded(markdown: str) -> str:
    """A line that can't begin a list, a code block or a heading's underline."""
    return _BLOCK_START.sub(r"\g<0>\\", markdown.strip(), count=1)


def wrapped(mark: str, markdown: str) -> str:
    """For a whole line, or a part with spaces on both sides."""
    return f"{mark}{markdown.strip()}{mark}" if markdown.strip() else ""


def inline(spans: Line) -> str:
    spans = _with_dice_joined(spans)
    texts = [" ", *(printable(span.text) for span in spans), " "]
    return "".join(
        _marked(text, span.role, before, after)
        for span, before, text, after in zip(spans, texts, texts[1:], texts[2:], strict=False)
    )


def _with_dice_joined(spans: Line) -> Line:
    """One span from the first die to the last, with the brackets round them."""
    dice = [at for at, span in enumerate(spans) if span.role in DICE]
    if not dice:
        return spans
    start, stop = dice[0], dice[-1] + 1
    if spans[start - 1 : start] == (Span("["),) and spans[stop : stop + 1] == (Span("]"),):
        start, stop = start - 1, stop + 1
    run = "".join(span.text for span in spans[start:stop])
    return (*spans[:start], Role.DIE(run), *spans[stop:])


def _marked(text: str, role: Role, before: str, after: str) -> str:
    if role is Role.DIE and text.strip() and "`" not in text:
        return f"`{text}`"
    words = text.strip()
    if role not in _MARKS or not words:
        return escape(text)
    lead, _, tail = text.partition(words)
    # Inside a word, Markdown would show the marks and not obey them.
    if (before + lead).endswith(" ") and (tail + after).startswith((" ", ".", ",", ":", ";")):
        return f"{lead}{wrapped(_MARKS[role], escape(words))}{tail}"
    return escape(text)
