"""What follows a command's words. Parsing, usage, completion and the toolbar all read this."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.kernel.context import CompletionContext, Context
from talemill_core.kernel.event import Entry
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, needed, take_real_dice, unquoted, whole_number
from talemill_core.text.strings import MAX_NAME, fold, within

THE_LATEST = ("last", "latest", "that", "this", "it", "mine", "my last", "last move", "last roll")


class ArgumentKind(Enum):
    WORD = auto()  # a keyword or a number
    NAME = auto()  # of something that exists
    NEW_NAME = auto()
    PROSE = auto()
    LINES = auto()  # prose that keeps its line breaks
    DICE = auto()  # notation, and then perhaps a label
    PEOPLE = auto()
    PATH = auto()


class Choice(Struct, frozen=True):
    """Something that Tab offers."""

    text: str
    description: str = ""


Choices = Callable[[CompletionContext], Iterable[Choice]]
Split = Callable[[Game, str], tuple[str, str]]


def _all_of_it(game: Game, rest: str) -> tuple[str, str]:
    return after_colon(rest), ""


class Argument(Struct, frozen=True):
    """One part of a command's line.

    `split` divides what is left of the line into this argument's text and the rest. `read` turns
    that text into the value that the command's function gets; without it, the value is the text.
    An optional argument that has a `read` is None when it is left out.
    """

    label: str  # as the usage shows it; empty to leave it out of that
    kind: ArgumentKind
    split: Split = _all_of_it
    read: Callable[[Context, str], object] | None = None
    choices: Choices | None = None
    forecast: Callable[[Game, str], str] | None = None  # for the toolbar, as the line is typed
    optional: bool = False
    after_colon: bool = False
    split_first: bool = False  # it is taken out of the line before the others

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def usage(self) -> str:
        if self.after_colon:
            return f"[: {self.label}]" if self.optional else f": {self.label}"
        if not self.label:
            return ""
        return f" [{self.label}]" if self.optional else f" {self.label}"

    @property
    def is_prose(self) -> bool:
        return self.kind in (ArgumentKind.PROSE, ArgumentKind.LINES, ArgumentKind.DICE)

    def require(self, text: str, example: str) -> None:
        """A missing keyword or name gets a better refusal later, from what knows the choices."""
        if not self.optional and self.kind not in (ArgumentKind.WORD, ArgumentKind.NAME):
            needed(text, example)

    def value(self, context: Context, text: str, example: str) -> object:
        self.require(text, example)
        if not text and self.optional:
            return None if self.read else text
        return self.read(context, text) if self.read else text


def choices(**described: str) -> Choices:
    """Completion from a fixed list."""
    return lambda _: map(Choice, described, described.values())


def short_text(label: str, what: str, kind: ArgumentKind = ArgumentKind.NEW_NAME) -> Argument:
    """A name, or a line that serves as one. `what` is how a refusal calls it."""
    return Argument(label, kind, read=lambda _, text: within(unquoted(text), MAX_NAME, what))


def switch(example: str) -> Argument:
    def read(context: Context, text: str) -> bool:
        if fold(text) not in ("on", "yes", "off", "no"):
            raise Refusal(f"Say on or off, as in `{example}`.")
        return fold(text) in ("on", "yes")

    return Argument("on|off", ArgumentKind.WORD, read=read, choices=choices(on="", off=""))


def entry_id(example: str) -> Argument:
    """Its value is the Entry, as it was first written."""

    def read(context: Context, text: str) -> Entry:
        wanted, last_id = whole_number(text), context.ledger.last_id
        if wanted is None:
            mine = context.latest_own() if fold(text) in THE_LATEST else None
            latest = f" Your latest is #{mine.id}." if mine else ""
            raise Refusal(f"Name the entry by its number in the `log`, as in `{example}`.{latest}")
        if not 1 <= wanted <= last_id:
            raise Refusal(f"There is no entry #{wanted}: the `log` ends at #{last_id}.")
        return next(context.archive.forward(wanted))

    return Argument("ID", ArgumentKind.NAME, read=read)


def _split_real_dice(game: Game, rest: str) -> tuple[str, str]:
    rest, faces = take_real_dice(rest)
    return "" if faces is None else f":{faces}", rest  # the colon tells no faces from no `dice:`


PROSE = Argument("TEXT", ArgumentKind.PROSE)
LINES = Argument("TEXT", ArgumentKind.LINES)
REAL_DICE = Argument(
    "",
    ArgumentKind.WORD,
    _split_real_dice,
    lambda _, text: text[1:],
    optional=True,
    split_first=True,
)
