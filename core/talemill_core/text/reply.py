"""A reply: lines of spans, each with a role. Every medium renders and escapes them its own way.

The text of a line reads right with no styling at all: a role adds emphasis, never meaning.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum, auto

from msgspec import Struct

from talemill_core.text.strings import printable


class Role(StrEnum):
    PLAIN = auto()
    ANSWER = auto()  # the result, where it is neither good news nor bad
    YES = auto()
    NO = auto()
    ALERT = auto()
    DIE = auto()  # a die that counts
    SPARE_DIE = auto()  # a die that was rolled and does not count
    TWIST_DIE = auto()
    NAME = auto()
    TEXT = auto()  # a player's own words
    HEADING = auto()
    COMMAND = auto()  # something to type; chat puts its prefix before it
    FAINT = auto()
    STRUCK = auto()
    BAR = auto()

    def __call__(self, text: str) -> "Span":
        return Span(text, self)


class Span(Struct, frozen=True, gc=False):
    text: str
    role: Role = Role.PLAIN


Line = tuple[Span, ...]

DICE_ROLES = frozenset({Role.DIE, Role.SPARE_DIE, Role.TWIST_DIE})
BY_HAND = Role.ALERT(" (entered by hand)")
_COMMAND = Role.COMMAND  # an enum is slow to look in, and a search asks of every span
_ROSTER_LENGTH = 12
_BAR_WIDTH = 36


class Reply(Struct, frozen=True):
    """`lines` may be lazy, to be read once. `data` holds the fields for `--json`."""

    lines: Iterable[Line]
    data: Mapping[str, object] = {}
    highlights: Sequence[Line] = ()  # of its lines, for a room that can't have all; the best first


def line(*parts: str | Span) -> Line:
    spans = []
    for part in parts:
        if isinstance(part, str):
            if part:
                spans.append(Span(part))
        elif part.text:
            spans.append(part)
    return tuple(spans)


def prose(text: str, role: Role = Role.PLAIN) -> Line:
    """A sentence of ours, in which `backticks` mark something to type."""
    pieces = enumerate(text.split("`"))
    return line(*(Span(piece, Role.COMMAND if index % 2 else role) for index, piece in pieces))


def joined(spans: Iterable[Span], separator: str = ", ") -> Line:
    gap = Span(separator)
    parts: list[Span] = []
    for span in spans:
        parts += gap, span
    return tuple(parts[1:])


def roster(title: str, names: Sequence[str]) -> Line:
    """`NPCs: Hagar; Idraf`. A long one shows its newest."""
    shown = joined(map(Role.NAME, names[-_ROSTER_LENGTH:]), "; ") or line("none")
    hidden = len(names) - _ROSTER_LENGTH
    return line(f"{title}: ", *shown, f"; and {hidden:,} older" if hidden > 0 else "")


def bar(label: str, chance: float) -> Line:
    whole, eighths = divmod(round(chance * _BAR_WIDTH * 8), 8)
    return line(
        f"{label:<10}{chance:>7.1%} ", Role.BAR(("█" * whole + " ▏▎▍▌▋▊▉"[eighths]).strip())
    )


def clipped(spans: Line, limit: int) -> Line:
    """Cut short at so many characters."""
    kept: list[Span] = []
    if sum(len(span.text) for span in spans) <= limit:
        return spans
    for span in spans:
        if len(span.text) >= limit:
            return line(*kept, Span(span.text[: limit - 1].rstrip() + "…", span.role))
        kept.append(span)
        limit -= len(span.text)
    return spans


def paragraphs(lead: Line, text: str) -> list[Line]:
    """A player's text of several lines, the first after `lead`."""
    lines = [line(Role.TEXT(one)) for one in text.split("\n")]
    lines[0] = lead + lines[0]
    return lines


def backticked(spans: Line, prefix: str = "") -> Line:
    """For a medium with no other way to set a command apart."""
    return tuple(
        Span(f"`{prefix}{span.text}`") if span.role is _COMMAND else span for span in spans
    )


def plain(spans: Line, prefix: str = "") -> str:
    """The line as printable text."""
    texts = [f"`{prefix}{span.text}`" if span.role is _COMMAND else span.text for span in spans]
    return printable("".join(texts))
