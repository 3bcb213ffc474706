"""What can happen to a thread."""

from talemill_core.features.named import NamedEvent
from talemill_core.features.weights import MAX_WEIGHT, show_weight, with_reason
from talemill_core.kernel.event import Entry, Importance, Ref
from talemill_core.kernel.game import Game, Thread, amended, require
from talemill_core.text.lonelog import Notation, consequences, tag
from talemill_core.text.reply import Line, Role, line


class ThreadEvent(NamedEvent, frozen=True):
    noun = "thread"
    importance = Importance.LANDMARK


class ThreadAdded(ThreadEvent, frozen=True, tag="thread"):
    typed_fields = ("name",)

    def creates(self) -> list[Ref]:
        return [self.ref()]

    def needs(self) -> list[Ref]:
        return [self.free_name(self.name)]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(threads=game.threads | {self.key: Thread(self.key, self.name)})

    def tell(self) -> list[Line]:
        return [line("New thread: ", Role.NAME(self.name))]

    def lonelog(self) -> list[Notation]:
        return [tag("Thread", self.name, "Open")]

    def lonelog_story(self) -> list[Notation]:
        return self.lonelog()


class ThreadMoved(ThreadEvent, frozen=True, tag="thread.open"):
    wording_field = "reason"
    typed_fields = ("reason",)

    is_open: bool
    reason: str = ""

    def apply(self, game: Game, entry: Entry) -> Game:
        closed_in = None if self.is_open else game.scene.number
        return game.but(threads=amended(game.threads, self.key, closed_in=closed_in))

    def tell(self) -> list[Line]:
        return [
            line(
                f"Thread {'reopened' if self.is_open else 'closed'}: ",
                Role.NAME(self.name),
                *with_reason(self.reason),
            )
        ]

    def lonelog(self) -> list[Notation]:
        return [
            tag("Thread", self.name, "Open" if self.is_open else "Closed"),
            *consequences([line(self.reason)]),
        ]

    def lonelog_story(self) -> list[Notation]:
        return self.lonelog()


class ThreadRenamed(ThreadEvent, frozen=True, tag="thread.name"):
    in_story = False
    typed_fields = ("name",)

    former: str

    def creates(self) -> list[Ref]:
        return [self.free_name(self.former)]

    def needs(self) -> list[Ref]:
        return [*super().needs(), self.free_name(self.name)]

    def apply(self, game: Game, entry: Entry) -> Game:
        former = (*require(game.threads, self.key).former_names, self.former)
        return game.but(
            threads=amended(game.threads, self.key, name=self.name, former_names=former)
        )

    def tell(self) -> list[Line]:
        return [line("The thread ", Role.NAME(self.former), " is now ", Role.NAME(self.name))]


class ThreadWeighted(ThreadEvent, frozen=True, tag="thread.weight"):
    in_story = False

    weight: int

    def is_possible(self) -> bool:
        return super().is_possible() and 1 <= self.weight <= MAX_WEIGHT

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(threads=amended(game.threads, self.key, weight=self.weight))

    def tell(self) -> list[Line]:
        return [show_weight(self.name, self.weight)]


class ThreadPicked(ThreadEvent, frozen=True, tag="thread.pick"):
    in_story = False

    def tell(self) -> list[Line]:
        return [line("The lot falls on the thread ", Role.NAME(self.name))]
