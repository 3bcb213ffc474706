"""A secret touches nothing that others see until it is revealed."""

from contextlib import suppress

from msgspec.structs import replace

from talemill_core.features.cast.events import CharacterNoted
from talemill_core.features.clocks.events import ClockAdded, ClockEvent, ClockRemoved, ClockTicked
from talemill_core.features.inventing.feature import NameDrawn, Picked
from talemill_core.features.journal.notes import Noted
from talemill_core.features.oracle.questions import Asked, Opened
from talemill_core.features.places.events import PlaceNoted
from talemill_core.features.rolls.events import Attempted, Rolled
from talemill_core.features.table_rolls import Drawn
from talemill_core.kernel.event import Entry, Event, EventKind, Ref, RollContext
from talemill_core.kernel.game import Author, Game
from talemill_core.text.errors import Orphaned, Refusal
from talemill_core.text.lonelog import Notation, meta_notes, notation
from talemill_core.text.reply import Line, Role, line, prose

_Roll = Asked | Opened | Rolled | Attempted | Drawn | Picked | NameDrawn
_ClockChange = ClockAdded | ClockTicked | ClockRemoved
Hidden = _Roll | Noted | CharacterNoted | PlaceNoted | _ClockChange
_WORDS = ("question", "label", "text", "options", "result", "outcome", "name", "added")


class Secret(Event, frozen=True, tag="secret"):
    kind = EventKind.MOVE
    is_roll = True
    in_story = False
    typed_fields = _WORDS
    gossip_fields = Drawn.gossip_fields

    hidden: Hidden | None  # None on a page that must not show it, and in an export without secrets
    password: str = ""  # what shows a bare nick to be the roller
    shown: bool = False  # only ever set on a page

    def apply(self, game: Game, entry: Entry) -> Game:
        """A secret clock runs in a game of its own, which holds only its keeper's."""
        if not isinstance(self.hidden, ClockEvent):
            return game
        with suppress(Orphaned):  # to refuse an undo for its sake would give it away
            clocks = self.hidden.apply(with_secret_clocks(game, entry.author), entry).clocks
            return game.but(secret_clocks=game.secret_clocks | {_keeper(entry.author): clocks})
        return game

    def quotes(self) -> list[Ref]:
        hidden = self.hidden
        return [*hidden.needs(), *hidden.creates(), *hidden.quotes()] if hidden else []

    def as_seen(self, *, revealed: bool) -> "Secret":
        return replace(self, shown=True, password="") if revealed else Secret(None)

    @property
    def is_sealed(self) -> bool:
        return not self.shown

    def tell(self) -> list[Line]:
        if not (self.shown and self.hidden):
            return [line("A secret roll was made.")]
        return headed("In secret: ", self.hidden)

    def private_answer(self, entry_id: int) -> list[Line]:
        if self.hidden is None:
            return []
        how = f"To show the table: `reveal {entry_id}`"
        if self.password:
            how += f", or if you have reconnected since, `reveal {entry_id} {self.password}`"
        return [*headed(f"Secret #{entry_id}: ", self.hidden), prose(how, Role.FAINT)]

    def story_event(self) -> Event:
        """One that may be read is told where it was rolled."""
        return self.hidden if self.shown and self.hidden else self

    def lonelog(self) -> list[Notation]:
        if self.shown and self.hidden:
            return [notation("(note: rolled in secret)"), *self.hidden.lonelog()]
        return meta_notes("note", self.tell())

    def repeat(self, context: RollContext) -> Event:
        raise Refusal("Your last roll was a secret one. Type it out to make it again.")


class Revealed(Event, frozen=True, tag="reveal"):
    kind = EventKind.MOVE
    in_story = False
    undoable = False  # what has been seen can't be unseen
    typed_fields = _WORDS
    gossip_fields = Drawn.gossip_fields

    target: int
    roller: str
    hidden: Hidden

    def needs(self) -> list[Ref]:
        return [Ref("entry", self.target)]

    def quotes(self) -> list[Ref]:
        return [*self.hidden.needs(), *self.hidden.quotes()]

    def reveals(self) -> int:
        return self.target

    def tell(self) -> list[Line]:
        verb = "rolled" if isinstance(self.hidden, _Roll) else "kept"
        return headed(f"Secret #{self.target}, as {self.roller} {verb} it: ", self.hidden)


def _keeper(author: Author) -> str:
    return f"{author.id} {author.visit}"


def with_secret_clocks(game: Game, author: Author) -> Game:
    return game.but(clocks=game.secret_clocks.get(_keeper(author), {}))


def headed(heading: str, hidden: Hidden) -> list[Line]:
    first, *others = hidden.tell()
    return [line(Role.FAINT(heading), *first), *others]
