"""The fold of a campaign's entries: the game, and just enough history to take moves back.

Invariants:
- Ids run 1, 2, 3 without a gap.
- The ledger's size depends on the cast and the players, never on the number of entries.
- A ledger restored from its snapshot behaves exactly as one that read every entry.
"""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple, Self

from msgspec import Struct

from talemill_core.errors import Orphaned
from talemill_core.event import Actor, Entry, Event
from talemill_core.game import Game
from talemill_core.reply import Line, Role, line

UNDO_DEPTH = 128  # part of the format: a campaign may hold an undo that reaches this far
SOURCES_KEPT = 2_000


class Reversal(Event, frozen=True):
    housekeeping = True
    undoable = False

    target: int
    gist: str

    def answer(self, game: Game) -> list[Line]:
        recording = [line(Role.FAINT("Posts are being recorded."))] if game.group.recording else []
        return self.tell() + recording


class Undone(Reversal, frozen=True, tag="undo"):
    def tell(self) -> list[Line]:
        return [line(f"Undid #{self.target}: ", Role.STRUCK(self.gist))]


class Redone(Reversal, frozen=True, tag="redo"):
    def tell(self) -> list[Line]:
        return [line(f"Restored #{self.target}: ", Role.TEXT(self.gist))]


class Lost(Event, frozen=True, tag="lost"):
    """Left by a repair: alone, for an unreadable entry; first, in an entry that relied on one."""

    housekeeping = True
    undoable = False

    readable: bool

    def tell(self) -> list[Line]:
        what = (
            "Without effect, as it relied on a lost entry:" if self.readable else "Lost to damage."
        )
        return [line(Role.ALERT(what))]


class Step(NamedTuple):
    entry: Entry
    before: Game


class Withdrawn(NamedTuple):
    entry: Entry
    by: str


class Presence(Struct, frozen=True, array_like=True):
    """What one person last did. Undo leaves it be: `undo` and then `again` is a fresh roll."""

    actor: Actor
    last_move: int = 0  # by a command: saying hello must not wipe out a catch-up
    again: str | None = None


class Snapshot(Struct, array_like=True):
    last_id: int
    base: Game
    people: dict[str, Presence]
    sources: dict[bytes, int]
    withdrawn_by: list[str]  # for the last so many of the snapshot's entries


class Ledger:
    def __init__(self) -> None:
        self.game = Game()
        self.last_id = 0
        self.steps: deque[Step] = deque(maxlen=UNDO_DEPTH)
        self.withdrawn: list[Withdrawn] = []
        self.people: dict[str, Presence] = {}
        self.sources: dict[bytes, int] = {}

    def add(self, entry: Entry) -> None:
        """Raises Orphaned, with nothing changed, if the entry does not fit."""
        if entry.id != self.last_id + 1:
            raise Orphaned
        match entry.events[0]:
            case Lost():
                pass
            case Redone(target):
                self._redo(target)
            case Undone(target):
                self._undo(target, entry.actor)
            case event if event.undoable:
                self._step(entry)
                if not event.table_talk:
                    self.withdrawn.clear()
        self.last_id = entry.id
        self._remember(entry)

    def snapshot(self) -> tuple[Snapshot, list[Entry]]:
        base = self.steps[0].before if self.steps else self.game
        by = [withdrawn.by for withdrawn in self.withdrawn]
        entries = [held.entry for held in self.steps] + [held.entry for held in self.withdrawn]
        return Snapshot(self.last_id, base, self.people, self.sources, by), entries

    @classmethod
    def restore(cls, snapshot: Snapshot, entries: list[Entry]) -> Self:
        ledger = cls()
        standing = len(entries) - len(snapshot.withdrawn_by)
        steps, ledger.game = _fold(snapshot.base, entries[:standing])
        ledger.steps.extend(steps)
        ledger.withdrawn = list(map(Withdrawn, entries[standing:], snapshot.withdrawn_by))
        ledger.last_id = snapshot.last_id
        ledger.people = snapshot.people
        ledger.sources = snapshot.sources
        return ledger

    def _step(self, entry: Entry) -> None:
        after = _advance(self.game, entry)
        self.steps.append(Step(entry, self.game))
        self.game = after

    def _undo(self, target: int, actor: Actor) -> None:
        later: list[Entry] = []
        for step in reversed(self.steps):
            if step.entry.id == target:
                break
            later.insert(0, step.entry)
        else:
            raise Orphaned
        refolded, self.game = _fold(step.before, later)
        for _ in range(len(later) + 1):
            self.steps.pop()
        self.steps.extend(refolded)
        self.withdrawn.append(Withdrawn(step.entry, actor.id))
        del self.withdrawn[:-UNDO_DEPTH]

    def _redo(self, target: int) -> None:
        if not self.withdrawn or self.withdrawn[-1].entry.id != target:
            raise Orphaned
        self._step(self.withdrawn[-1].entry)
        self.withdrawn.pop()

    def _remember(self, entry: Entry) -> None:
        actor, event = entry.actor, entry.event
        known = self.people.get(actor.id) or Presence(actor)
        again = event.again()
        self.people[actor.id] = Presence(
            actor,
            known.last_move if event.housekeeping or event.table_talk else entry.id,
            known.again if again is None else again,
        )
        if entry.source is not None:
            self.sources[entry.source] = entry.id
            if len(self.sources) > SOURCES_KEPT:
                del self.sources[next(iter(self.sources))]


def _fold(game: Game, entries: Iterable[Entry]) -> tuple[list[Step], Game]:
    steps = []
    for entry in entries:
        steps.append(Step(entry, game))
        game = _advance(game, entry)
    return steps, game


def _advance(game: Game, entry: Entry) -> Game:
    if (wait := game.group.wait) and not entry.event.housekeeping:
        people = tuple(person for person in wait.people if person.id != entry.actor.id)
        game = game.but(group=game.group.but(wait=wait.but(people=people) if people else None))
    for event in entry.events:
        game = event.apply(game, entry)
    return game
