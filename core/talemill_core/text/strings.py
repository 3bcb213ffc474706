"""A player's text: its limits, and how it is made harmless, compared and quoted."""

import re
import unicodedata
from collections.abc import Iterable

from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex

MAX_LINE = 10_000
MAX_NAME = 300

_ESCAPE_SEQUENCE = Regex(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_BREAK = Regex(r"[\t-\r\x85\u2028\u2029]")
# Controls, the marks that reorder what follows them, and surrogates, which UTF-8 can't hold.
_UNPRINTABLE = Regex(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_ASCII_PUNCTUATION = dict(zip("‐‑‒–—―−‘’‚“”„：？＋", "-------'''\"\"\":?+", strict=True))
# Letters that Unicode does not split into a base and an accent.
_BARE_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_ACCENT = Regex(r"[\u0300-\u036f]")
# Most lines of a journal are ASCII but for these marks and pictures of ours, and fold in one step.
_FOREIGN = Regex(r"[^\x00-\x7f→·…\U0001f300-\U0001faff]")


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal or a protocol would obey."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub("", _BREAK.sub(" ", _ESCAPE_SEQUENCE.sub("", text)))


def tidy(text: str) -> str:
    """Printable, with single spaces."""
    return " ".join(printable(text).split())


def tidy_lines(text: str) -> str:
    """Tidy, but with its line breaks."""
    return "\n".join(map(tidy, re.split(r"\r?\n", text))).strip()


def ascii_punctuation(text: str) -> str:
    """Plain dashes and quotes for typographic ones. Every character keeps its position."""
    return text if text.isascii() else _replaced(text, _ASCII_PUNCTUATION)


def fold(text: str) -> str:
    """The form in which texts are compared: no case, accents or typography."""
    if text.isascii():
        return text.lower()
    if not _FOREIGN.search(text):
        return text.replace("…", "...").lower()
    decomposed = unicodedata.normalize("NFKD", ascii_punctuation(text)).casefold()
    return _replaced(_ACCENT.sub("", decomposed), _BARE_LETTERS)


def _replaced(text: str, replacements: dict[str, str]) -> str:
    """Several times quicker than `str.translate`, which would be a fifth of a search."""
    for old, new in replacements.items():
        if old in text:
            text = text.replace(old, new)
    return text


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def brief(text: str) -> str:
    """On one line, and short enough for a recap."""
    return shorten(tidy(text), 140)


def quote(text: str) -> str:
    """A player's words, fit to stand in a refusal."""
    return "“" + shorten(tidy(text), 60).replace("`", "'") + "”"


def to_type(text: str) -> str:
    """A player's words, fit to stand between the backticks of a line that we suggest."""
    return "…" if len(text) > 120 or "`" in text or "\n" in text else text


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known spelling that a mistyped word most likely stands for."""
    import difflib  # only a mistake pays for it

    spellings = {fold(spelling): spelling for spelling in known}
    close = difflib.get_close_matches(fold(word[:MAX_NAME]), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def within(text: str, limit: int, what: str) -> str:
    if len(text) > limit:
        raise Refusal(f"{what} can be at most {limit:,} characters; that one has {len(text):,}.")
    return text


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(items: Iterable[str], conjunction: str = "and", most: int = 8) -> str:
    """`a, b and c`, or `a, b and 40 more`."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"
