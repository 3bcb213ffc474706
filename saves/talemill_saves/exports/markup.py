"""Lines as Markdown, in which a player's text is never syntax."""

import re
from collections.abc import Callable

from talemill_core.text.reply import Line, Role, Span, line, plain
from talemill_core.text.strings import printable
from talemill_saves.exports.book import around_dice

# Beside CommonMark's own: GitHub's tables, strikes, maths and bare links; Obsidian's highlights
# and comments; Dataview's fields; Pandoc's superscripts and attributes.
_INLINE = re.compile(r"[\\`*_\[\]<>&~|#$^{@]|=(?==)|%(?=%)|:(?=//|:)|(?<=www)\.", re.IGNORECASE)
_ALIVE = re.compile(
    r"((?<!!)\[\[[^\[\]<>`\\\n]{1,200}\]\](?!\()|(?<!\S)#[^\W\d][\w/-]*"
    r"|\*+(?! )|(?<=\S)\*+|_+|==|(?<!~)~~(?!~))"
)
_ESCAPED_OR_TAG = re.compile(r"\\.|<")
_AS_ENTITY = {"<": "&#60;", "\\<": "&#60;", "\\`": "&#96;"}
_BLOCK_START = re.compile(r"^(?=[-+=:])|^[0-9]+(?=[.)])")
_WORD_END = re.compile(r"[\s.,:;]")
_BOLD = {Role.ANSWER, Role.YES, Role.NO, Role.ALERT, Role.NAME, Role.HEADING}
_MARKS = dict.fromkeys(_BOLD, "**") | {Role.FAINT: "*", Role.STRUCK: "~~"}

Rewrite = Callable[[Span], str | None]  # the Markdown for a span, where it is not to be plain text


def escape(text: str) -> str:
    """For the middle of a line. What starts a line must pass through `guarded` too."""
    return _INLINE.sub(r"\\\g<0>", printable(text))


def guarded(markdown: str) -> str:
    """A line that can't begin a list, a code block or a heading's underline."""
    return _BLOCK_START.sub(r"\g<0>\\", markdown.strip(), count=1)


def wrapped(mark: str, markdown: str) -> str:
    """For a whole line, or a part with spaces on both sides."""
    return f"{mark}{markdown.strip()}{mark}" if markdown.strip() else ""


def inline(spans: Line, rewrite: Rewrite | None = None) -> str:
    lead, dice, tail = around_dice(spans)
    spans = line(*lead, Role.DIE(plain(dice)), *tail)
    texts = [" ", *(printable(span.text) for span in spans), " "]
    return "".join(
        (rewrite and rewrite(span)) or _marked(text, span.role, before, after)
        for span, before, text, after in zip(spans, texts, texts[1:], texts[2:], strict=False)
    )


def alive(text: str) -> str:
    """For the terminal's own words in Obsidian: emphasis, links and tags stay what they are."""
    pieces = _ALIVE.split(printable(text))
    return "".join(piece if at % 2 else escape(piece) for at, piece in enumerate(pieces))


def inert(markdown: str) -> str:
    """Plugins such as Templater and Dataview read the raw file, and heed no backslash."""
    return _ESCAPED_OR_TAG.sub(lambda odd: _AS_ENTITY.get(odd[0], odd[0]), markdown)


def _marked(text: str, role: Role, before: str, after: str) -> str:
    if role is Role.DIE and text.strip() and "`" not in text:
        return f"`{text}`"
    words = text.strip()
    if role not in _MARKS or not words:
        return escape(text)
    lead, _, tail = text.partition(words)
    # Inside a word, Markdown would show the marks and not obey them.
    if (before + lead)[-1:].isspace() and _WORD_END.match(tail + after):
        return f"{lead}{wrapped(_MARKS[role], escape(words))}{tail}"
    return escape(text)
