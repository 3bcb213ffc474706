"""What a command is, and what it may look at while it decides."""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from random import Random
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from msgspec import Struct, structs

from talemill_core.kernel.event import Actor, Event
from talemill_core.kernel.game import Author, Game, Person
from talemill_core.kernel.ledger import Ledger
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Reply

if TYPE_CHECKING:
    from talemill_core.dice.rolling import Roller
    from talemill_core.kernel.grammar import Grammar
    from talemill_core.kernel.pages import Archive
    from talemill_core.kernel.table import Library


class Access(Enum):
    LOOK = auto()  # anyone; never recorded
    OWN = auto()  # anyone, as it acts only on their own entries
    PLAY = auto()  # the players
    ORGANISE = auto()  # a room's organisers


class Venue(Enum):
    TERMINAL = auto()
    CHAT = auto()


class PeopleNearby(Struct, frozen=True):
    """The people whom a chat command may name."""

    groups: Sequence[Sequence[Person]]  # this room's members, then those of linked rooms
    absent: Callable[[str], Person | None]  # whom a name would mean, if nobody here bears it


class Caller(Struct, frozen=True):
    """Who is typing. The default is the terminal's owner, who may do anything."""

    actor: Actor = Actor()
    venue: Venue = Venue.TERMINAL
    organiser: bool = True
    # Set for a bare IRC nick: a random token that lasts only while the same person holds it.
    nick_token: str | None = None
    caught_up: int = 0
    nearby: PeopleNearby | None = None
    # An organiser only by being a channel's operator, as anyone may be after a server's restart.
    provisional: bool = False

    @property
    def author(self) -> Author:
        return Author(self.actor.id, crc32(self.nick_token.encode()) | 1 if self.nick_token else 0)

    def is_author(self, author: Author) -> bool:
        return author.visit == self.author.visit if self.nick_token else author == self.author

    def may_play(self, game: Game) -> bool:
        players = game.group.players  # with none named, anyone plays
        return self.organiser or not players or any(one.id == self.actor.id for one in players)

    def require_organiser(self, deed: str) -> None:
        if not self.organiser:
            raise Refusal(f"Only an organiser can {deed}.")

    def require_author(self, author: Author, deed: str) -> None:
        """An organiser will do too."""
        if author.id == self.actor.id and not self.is_author(author):
            deed += ". It is from an earlier visit, and anyone can take a nick that has no account"
        if not self.is_author(author):
            self.require_organiser(deed)

    def require_trusted(self, deed: str) -> None:
        """For what can't be taken back."""
        self.require_organiser(deed)
        if self.provisional:
            raise Refusal(
                f"Being a channel operator is not enough to {deed}. That takes an organiser whom "
                "the relay's config names, or its terminal."
            )


class Context(Struct, frozen=True):
    ledger: Ledger
    archive: "Archive"
    library: "Library"
    grammar: "Grammar"
    caller: Caller
    dice: Random
    roller: "Roller"
    now: int

    @property
    def game(self) -> Game:
        return self.ledger.game


class Choice(NamedTuple):
    """Something that Tab offers."""

    text: str
    description: str = ""


class CompletionContext(Struct, frozen=True):
    """What completion draws on."""

    game: Game
    grammar: "Grammar"
    library: "Library"
    campaigns: Callable[[], Sequence[str]]


Outcome = Reply | Event | Sequence[Event]
Handler = Callable[[Context, str], Outcome]
Choices = Callable[[CompletionContext], Iterable[Choice]]


class Command(Struct, frozen=True, eq=False):
    """A row of the table that drives parsing, permissions, completion, help and the manual.

    Two rows may share their words if one takes no arguments, as `chaos` and `chaos LEVEL` do.
    """

    words: str
    arguments: str
    summary: str
    examples: tuple[str, ...] = ()
    detail: str = ""
    aliases: tuple[str, ...] = ()
    access: Access = Access.PLAY
    only_in: Venue | None = None
    completes: tuple[Choices, ...] = ()  # before the first colon, then after it
    multiline: bool = False  # its text keeps its line breaks
    names_people: bool = False  # it needs its seat's `company`
    run: Handler | None = None  # None: the front end's own errand, such as opening a file

    def __call__(self, run: Handler) -> "Command":
        """Decorate the function that decides this command."""
        return structs.replace(self, run=run)

    @property
    def usage(self) -> str:
        gap = "" if self.arguments.startswith((":", "[:")) else " "
        return f"{self.words}{gap}{self.arguments}".strip()

    @property
    def takes_prose(self) -> bool:
        return re.search("TEXT|QUESTION|SETUP|SUMMARY|LABEL|ROLL", self.arguments) is not None

    @property
    def takes_free_text(self) -> bool:
        return self.takes_prose or re.search("QUALITIES|LIST|PLACE", self.arguments) is not None


def choices(**described: str) -> Choices:
    """Completion from a fixed list."""
    return lambda _: map(Choice, described, described.values())
