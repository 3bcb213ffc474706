"""Entries and their events.

An event is a fact. It holds the dice, every drawn result and the names of the day, so applying or
telling it never rolls, and never reads a table or the clock.
"""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple, Self

from msgspec import structs

from talemill_core.kernel.game import Author, Game
from talemill_core.kernel.record import Record
from talemill_core.text.reply import Line, plain
from talemill_core.text.strings import shorten


class Actor(Record, frozen=True):
    """Who made an entry, and where. In the terminal, every field is empty."""

    id: str = ""
    name: str = ""
    place: str = ""
    character: str = ""

    @property
    def label(self) -> str:
        return f"{self.character} ({self.name})" if self.character else self.name or "terminal"


class Ref(NamedTuple):
    """Something that events have in common, such as `Ref("thread", 3)`."""

    kind: str
    key: object


class Event(Record, frozen=True, tag_field="event"):
    """A subclass gives its `tag`, which must never change or be used for anything else."""

    wording_field: ClassVar[str] = ""  # the field that `edit` may reword
    # What `purge` erases, by field name and at any depth: the player's words, and gossip's.
    typed_fields: ClassVar[tuple[str, ...]] = ()
    gossip_fields: ClassVar[tuple[str, ...]] = ()
    feeds_gossip: ClassVar[bool] = False  # later tellings grow from its words
    housekeeping: ClassVar[bool] = False  # about the table or the journal, not a move in the story
    undoable: ClassVar[bool] = True
    table_talk: ClassVar[bool] = False  # what someone said in a room, with no command given

    def apply(self, game: Game, entry: "Entry") -> Game:
        return game

    def creates(self) -> Iterable[Ref]:
        return ()

    def needs(self) -> Iterable[Ref]:
        """While this event stands, the one that created any of these can't be undone."""
        return ()

    def tell(self) -> list[Line]:
        """How it reads in the journal, with nothing else to go on."""
        raise NotImplementedError

    def answer(self, game: Game) -> list[Line]:
        """How it reads to the player who has just made it, with `game` as it now stands."""
        return self.tell()

    def asked(self) -> str:
        """The player's words that `answer` leaves out, for a room where others talk between."""
        return ""

    def fields(self) -> dict[str, object]:
        """What it adds to a `--json` reply."""
        return {}

    def again(self) -> str | None:
        """The line that would roll it afresh. Empty for a roll that must not be repeated."""
        return None

    @property
    def wording(self) -> str:
        return str(getattr(self, self.wording_field))

    def reworded(self, text: str) -> Self:
        return structs.replace(self, **{self.wording_field: text})


class Entry(Record, frozen=True):
    """One recorded command. Its last event is the point of it; any before prepare the way."""

    id: int
    time: int
    actor: Actor
    events: tuple[Event, ...]
    source: bytes | None = None  # a digest of the chat message's id, so that none plays twice
    visit: int = 0  # see Author

    def is_possible(self) -> bool:
        return bool(self.events) and self.time >= 0

    @property
    def author(self) -> Author:
        return Author(self.actor.id, self.visit)

    @property
    def event(self) -> Event:
        return self.events[-1]

    @property
    def gist(self) -> str:
        return shorten(plain(self.event.tell()[0]), 100)

    def tell(self) -> list[Line]:
        return [told for event in self.events for told in event.tell()]
