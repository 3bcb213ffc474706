"""Events about other entries: edits, undos, redos, purges and losses."""

import re
from typing import ClassVar

from talemill_core.kernel.event import Entry, Event, EventKind, Ref
from talemill_core.kernel.game import Game, amended
from talemill_core.text.reply import Line, Role, line, paragraphs, prose
from talemill_core.text.strings import counted


class Reversal(Event, frozen=True):
    """An undo or a redo."""

    kind = EventKind.HOUSEKEEPING
    undoable = False
    restores: ClassVar[bool] = False

    @property
    def targets(self) -> tuple[int, ...]:
        raise NotImplementedError

    def is_possible(self) -> bool:
        return bool(self.targets)


class OneReversed(Reversal, frozen=True):
    target: int
    gist: str

    @property
    def targets(self) -> tuple[int, ...]:
        return (self.target,)


class Undone(OneReversed, frozen=True, tag="undo"):
    def tell(self) -> list[Line]:
        return [line(f"Undid #{self.target}: ", Role.STRUCK(self.gist))]


class Redone(OneReversed, frozen=True, tag="redo"):
    restores = True

    def tell(self) -> list[Line]:
        return [line(f"Restored #{self.target}: ", Role.TEXT(self.gist))]


class AllReversed(Reversal, frozen=True):
    ids: tuple[int, ...]
    name: str

    @property
    def targets(self) -> tuple[int, ...]:
        return self.ids

    def _extent(self) -> Line:
        span = f"#{self.ids[0]}" + f" to #{self.ids[-1]}" * (len(self.ids) > 1)
        count = counted(len(self.ids), "entry", "entries")
        return line(f"{count} by ", Role.NAME(self.name), f" ({span}).")


class AllUndone(AllReversed, frozen=True, tag="undo.all"):
    kept: tuple[tuple[int, int], ...] = ()  # each entry that stays, and the one that rests on it
    came_back: int = 0  # where the latest began, if a bare nick has had several visits

    def tell(self) -> list[Line]:
        lines = [line("Undid ", *self._extent())]
        if self.kept:
            stays = ", ".join(f"#{kept} (#{later} rests on it)" for kept, later in self.kept[:8])
            lines.append(line(f"Left standing: {stays}{' and more' * (len(self.kept) > 8)}."))
        return lines

    def answer(self, game: Game) -> list[Line]:
        doubt = (
            f"That nick came back at #{self.came_back}. If it was someone else's before, `redo`, "
            f"then `undo all by NAME from {self.came_back}`."
        )
        return self.tell() + ([prose(doubt)] if self.came_back else [])


class AllRedone(AllReversed, frozen=True, tag="redo.all"):
    restores = True

    def tell(self) -> list[Line]:
        return [line("Restored ", *self._extent())]


class Edited(Event, frozen=True, tag="edit"):
    kind = EventKind.HOUSEKEEPING
    typed_fields = ("text", "former")

    target: int
    text: str
    former: str = ""  # kept for a group: a new question can turn an old answer on its head

    def apply(self, game: Game, entry: Entry) -> Game:
        if is_purged(self.text):
            return game
        if game.premise.entry == self.target:
            game = game.but(premise=game.premise.but(setup=self.text))
        if game.scene.entry == self.target:
            return game.but(scene=game.scene.but(setup=self.text))
        key, wording = game.noted.get(self.target, 0), {self.target: self.text}
        if (character := game.cast.get(key)) and self.target in character.notes:
            return game.but(cast=amended(game.cast, key, notes=character.notes | wording))
        if (place := game.places.get(key)) and self.target in place.notes:
            return game.but(places=amended(game.places, key, notes=place.notes | wording))
        return game

    def needs(self) -> list[Ref]:
        return [Ref("entry", self.target)]

    def tell(self) -> list[Line]:
        if not self.former:
            return [line(f"Reworded #{self.target}.")]
        return [
            line(
                f"Reworded #{self.target}: ",
                Role.STRUCK(f"“{self.former}”"),
                " is now ",
                Role.TEXT(f"“{self.text}”"),
            )
        ]

    def answer(self, game: Game) -> list[Line]:
        return paragraphs(line(f"#{self.target} now reads: "), self.text)


class Purged(Event, frozen=True, tag="purge"):
    """Whoever saves this must rewrite the earlier entries with an `Eraser`."""

    kind = EventKind.HOUSEKEEPING
    undoable = False

    target: int

    def tell(self) -> list[Line]:
        return [line(f"Purged the words of #{self.target}.")]

    def answer(self, game: Game) -> list[Line]:
        elsewhere = " Backups, earlier exports and what was said in chat still hold them."
        return [line(*self.tell()[0], elsewhere)]


class Lost(Event, frozen=True, tag="lost"):
    """Left by a repair: alone, for an unreadable entry; first, in an entry that relied on one."""

    kind = EventKind.HOUSEKEEPING
    undoable = False

    readable: bool

    def tell(self) -> list[Line]:
        what = (
            "Without effect, as it relied on a lost entry:" if self.readable else "Lost to damage."
        )
        return [line(Role.ALERT(what))]


def purged_mark(entry_id: int) -> str:
    return f"[purged #{entry_id}]"


def is_purged(text: str) -> bool:
    return re.fullmatch(r"\[purged #[0-9]+\]", text) is not None
