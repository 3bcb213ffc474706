"""The fold of a campaign's entries: the game, and enough history to take recent moves back.

Invariants:
- Ids run 1, 2, 3 without a gap.
- The game is what the entries that are not undone make of it, in the order of their ids.
- The ledger's size depends on the cast and the players, never on the number of entries.
- A ledger restored from its snapshot behaves exactly as one that read every entry.

An undo of a recent entry folds the few entries since then again. For an older one `add` raises
Orphaned, and the caller falls back on `replay`, which reads the whole campaign twice.
"""

from collections import deque
from collections.abc import Callable, Container, Iterable
from itertools import takewhile
from typing import Self

from msgspec import Struct

from talemill_core.kernel.event import Actor, Entry
from talemill_core.kernel.game import Game
from talemill_core.kernel.journal_events import Purged, Reversal
from talemill_core.text.errors import Orphaned

UNDO_DEPTH = 128  # moves
SOURCES_KEPT = 2_000
_POSTS_KEPT = 1_000


class Step(Struct, frozen=True, gc=False):
    entry: Entry
    before: Game
    stands: bool
    is_move: bool  # or else a post; kept, as a replay would ask every entry twice


class Activity(Struct, frozen=True, array_like=True, gc=False):
    """What one person last did. Undo leaves it be: `undo` and then `again` is a fresh roll."""

    actor: Actor
    last_move: int = 0  # by a command: saying hello must not wipe out a catch-up
    last_roll: int = 0


class Snapshot(Struct, array_like=True):
    """With it go the steps' entries, and then the undos."""

    last_id: int
    last_purge: int
    base: Game
    people: dict[str, Activity]
    sources: dict[bytes, int]
    standing: list[bool]  # for each step


class Ledger:
    """The game as it stands after a campaign's entries, which are added one at a time."""

    def __init__(self) -> None:
        self.game = Game()
        self.last_id = 0
        self.last_purge = 0
        self.steps: deque[Step] = deque()
        self.undos: deque[Entry] = deque(maxlen=UNDO_DEPTH)  # those that `redo` may reverse
        self.people: dict[str, Activity] = {}
        self.sources: dict[bytes, int] = {}
        self._moves = 0  # among the steps; the rest are posts

    @classmethod
    def replay(cls, read: Callable[[], Iterable[Entry]]) -> Self:
        undone = undone_ids(read())
        ledger = cls()
        for entry in read():
            ledger.add(entry, undone)
        return ledger

    def add(self, entry: Entry, undone: Container[int] | None = None) -> None:
        """Raises Orphaned, with nothing changed, if the entry does not fit.

        `undone` is for a replay, which knows beforehand which entries will not count.
        """
        if entry.id != self.last_id + 1:
            raise Orphaned
        match entry.events[0]:
            case event if event.undoable:
                self._step(entry, stands=undone is None or entry.id not in undone)
                if not event.table_talk:
                    self.undos.clear()
            case Purged():
                self.last_purge = entry.id
            case Reversal() as reversal:
                if undone is None:
                    self._reverse(reversal)
                if not reversal.restores:
                    self.undos.append(entry)
                elif self.undos:
                    self.undos.pop()
        self.last_id = entry.id
        self._remember(entry)

    def copy(self) -> Self:
        """One that later entries leave as it is."""
        twin = type(self)()
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, deque | dict) else value)
        return twin

    def snapshot(self) -> tuple[Snapshot, list[Entry]]:
        base = self.steps[0].before if self.steps else self.game
        standing = [step.stands for step in self.steps]
        held = Snapshot(self.last_id, self.last_purge, base, self.people, self.sources, standing)
        return held, [*(step.entry for step in self.steps), *self.undos]

    @classmethod
    def restore(cls, snapshot: Snapshot, entries: list[Entry]) -> Self:
        ledger = cls()
        ledger.game = snapshot.base
        for entry, stands in zip(entries, snapshot.standing, strict=False):
            ledger._step(entry, stands=stands)
        ledger.undos.extend(entries[len(snapshot.standing) :])
        ledger.last_id, ledger.last_purge = snapshot.last_id, snapshot.last_purge
        ledger.people, ledger.sources = snapshot.people, snapshot.sources
        return ledger

    def _step(self, entry: Entry, *, stands: bool) -> None:
        after = _advance(self.game, entry) if stands else self.game
        steps, is_move = self.steps, not entry.event.table_talk
        steps.append(Step(entry, self.game, stands, is_move))
        moves = self._moves + is_move
        while moves > UNDO_DEPTH or len(steps) - moves > _POSTS_KEPT:
            moves -= steps.popleft().is_move
        self.game, self._moves = after, moves

    def _reverse(self, reversal: Reversal) -> None:
        targets = set(reversal.targets)
        first = min(targets)
        affected = list(takewhile(lambda step: step.entry.id >= first, reversed(self.steps)))
        if not targets <= {step.entry.id for step in affected}:
            raise Orphaned
        game, refolded = affected[-1].before, []
        for step in reversed(affected):
            entry = step.entry
            stands = reversal.restores if entry.id in targets else step.stands
            refolded.append(Step(entry, game, stands, step.is_move))
            game = _advance(game, entry) if stands else game
        for _ in affected:
            self.steps.pop()
        self.steps.extend(refolded)
        self.game = game

    def _remember(self, entry: Entry) -> None:
        actor, event = entry.actor, entry.event
        known = self.people.get(actor.id) or Activity(actor)
        self.people[actor.id] = Activity(
            actor,
            known.last_move if event.housekeeping or event.table_talk else entry.id,
            entry.id if event.is_roll else known.last_roll,
        )
        if entry.source is not None:
            self.sources[entry.source] = entry.id
            if len(self.sources) > SOURCES_KEPT:
                del self.sources[next(iter(self.sources))]


def undone_ids(entries: Iterable[Entry]) -> set[int]:
    """Those that are still undone after the last entry."""
    undone: set[int] = set()
    for entry in entries:
        if isinstance(reversal := entry.events[0], Reversal):
            earlier = {target for target in reversal.targets if target < entry.id}
            if reversal.restores:
                undone -= earlier
            else:
                undone |= earlier
    return undone


def _advance(game: Game, entry: Entry) -> Game:
    if (wait := game.group.wait) and not entry.event.housekeeping:
        game = game.but(group=game.group.but(wait=wait.without(entry.actor.id)))
    for event in entry.events:
        game = event.apply(game, entry)
        for tip in event.tips(game):
            if tip.topic not in game.first_met:
                game = game.but(first_met=game.first_met | {tip.topic: entry.id})
    return game
