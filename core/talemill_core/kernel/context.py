"""Who gives a command, and what the command may look at while it decides."""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import Enum, auto
from random import Random
from zlib import crc32

from msgspec import Struct

from talemill_core.kernel.event import Actor, Entry
from talemill_core.kernel.game import Author, Game, Person
from talemill_core.kernel.ledger import Ledger
from talemill_core.kernel.pages import Archive
from talemill_core.kernel.table import Library
from talemill_core.text.errors import Refusal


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
    shown: Sequence[tuple[int, int]] | None = None  # the spans of ids that they saw in their room
    nearby: PeopleNearby | None = None
    # An organiser only by being a channel's operator, as anyone may be after a server's restart.
    provisional: bool = False
    has_story_page: bool = False  # `story` would give them a link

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
    """All that a command may use. It changes none of it, but for rolling the dice."""

    ledger: Ledger
    archive: Archive
    library: Library
    caller: Caller
    dice: Random
    now: int
    command_words: Collection[str] = ()  # every word that starts a command
    pending: Game | None = None  # with the events so far of the entry that is being made

    @property
    def game(self) -> Game:
        return self.pending or self.ledger.game

    def latest_own(self) -> Entry | None:
        """The caller's latest entry that stands, if it is recent."""
        standing = (step.entry for step in reversed(self.ledger.steps) if step.stands)
        return next((entry for entry in standing if self.caller.is_author(entry.author)), None)

    def recent_words(self) -> Iterator[str]:
        events = (step.entry.event for step in self.ledger.steps if step.stands)
        return (event.wording[:500] for event in events if event.wording_field)


class CompletionContext(Struct, frozen=True):
    """What completion draws on."""

    game: Game
    library: Library
    campaigns: Callable[[], Sequence[str]]
