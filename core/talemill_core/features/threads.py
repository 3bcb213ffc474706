"""Threads: the goals and loose ends of the story."""

from collections.abc import Iterator

from talemill_core.kernel.command import (
    Access,
    Choice,
    Choices,
    Command,
    CompletionContext,
    Context,
)
from talemill_core.kernel.event import Entry, Event, Ref
from talemill_core.kernel.game import Game, Thread, amended, next_key, require
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import (
    after_colon,
    fold_name,
    matches,
    name_and_new_name,
    new_name,
    pick,
)
from talemill_core.text.reply import Line, Reply, Role, line, prose, roster
from talemill_core.text.strings import fold, quote


class ThreadEvent(Event, frozen=True):
    key: int
    name: str

    def is_possible(self) -> bool:
        return self.key >= 1 and bool(self.name.strip())

    def needs(self) -> list[Ref]:
        return [Ref("thread", self.key)]


class ThreadAdded(ThreadEvent, frozen=True, tag="thread"):
    typed_fields = ("name",)

    def creates(self) -> list[Ref]:
        return [Ref("thread", self.key)]

    def needs(self) -> list[Ref]:
        return [_free(self.name)]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(threads={**game.threads, self.key: Thread(self.key, self.name)})

    def tell(self) -> list[Line]:
        return [line("New thread: ", Role.NAME(self.name))]


class ThreadMoved(ThreadEvent, frozen=True, tag="thread.open"):
    is_open: bool

    def apply(self, game: Game, entry: Entry) -> Game:
        closed_in = None if self.is_open else game.scene.number
        return game.but(threads=amended(game.threads, self.key, closed_in=closed_in))

    def tell(self) -> list[Line]:
        return [line(f"Thread {'reopened' if self.is_open else 'closed'}: ", Role.NAME(self.name))]


class ThreadRenamed(ThreadEvent, frozen=True, tag="thread.name"):
    typed_fields = ("name",)

    former: str

    def creates(self) -> list[Ref]:
        return [_free(self.former)]

    def needs(self) -> list[Ref]:
        return [*super().needs(), _free(self.name)]

    def apply(self, game: Game, entry: Entry) -> Game:
        former = (*require(game.threads, self.key).former_names, self.former)
        return game.but(
            threads=amended(game.threads, self.key, name=self.name, former_names=former)
        )

    def tell(self) -> list[Line]:
        return [line("The thread ", Role.NAME(self.former), " is now ", Role.NAME(self.name))]


class ThreadPicked(ThreadEvent, frozen=True, tag="thread.pick"):
    def tell(self) -> list[Line]:
        return [line("The lot falls on the thread ", Role.NAME(self.name))]


def _free(name: str) -> Ref:
    """Undoing a renaming must not leave two threads with one name."""
    return Ref("free thread name", fold(name))


def by_name(game: Game, is_open: bool | None = None) -> dict[str, Thread]:
    return {
        thread.name: thread
        for thread in game.threads.values()
        if is_open in (None, thread.closed_in is None)
    }


def complete_threads(*, is_open: bool) -> Choices:
    def offer(context: CompletionContext) -> Iterator[Choice]:
        for name in by_name(context.game, is_open):
            yield Choice(name, "open thread" if is_open else "closed thread")

    return offer


def _unused(game: Game, name: str, except_for: Thread | None = None) -> str:
    wanted = fold(name)
    for other in game.threads.values():
        if fold_name(other.name) == wanted and other is not except_for:
            cure = "" if other.closed_in is None else " It is closed; `thread reopen` revives it."
            raise Refusal(f"There is a thread {quote(other.name)} already.{cure}")
    return name


def _move(game: Game, wanted: str, *, to_open: bool) -> ThreadMoved:
    among = by_name(game, not to_open)
    found = matches(after_colon(wanted), by_name(game))
    if len(found) == 1 and found[0] not in among:
        raise Refusal(f"{quote(found[0])} is {'open' if to_open else 'closed'} already.")
    thread = pick(wanted, among, "closed thread" if to_open else "open thread")
    return ThreadMoved(thread.key, thread.name, to_open)


@Command(
    "thread add",
    "TEXT",
    "Open a thread: a goal or a loose end",
    ("thread add Return the Bird of Wisdom",),
    aliases=("add thread", "new thread", "thread new", "thread open"),
)
def add(context: Context, rest: str) -> ThreadAdded:
    name = new_name(rest, "A thread", "thread add Find Eohric")
    return ThreadAdded(next_key(context.game.threads), _unused(context.game, name))


@Command(
    "thread close",
    "THREAD",
    "Close a thread",
    ("thread close eohric",),
    aliases=("close thread", "thread done", "thread end", "thread resolve", "thread remove"),
    completes=(complete_threads(is_open=True),),
)
def close(context: Context, rest: str) -> ThreadMoved:
    return _move(context.game, rest, to_open=False)


@Command(
    "thread reopen",
    "THREAD",
    "Open a closed thread again",
    ("thread reopen escape",),
    completes=(complete_threads(is_open=False),),
)
def reopen(context: Context, rest: str) -> ThreadMoved:
    return _move(context.game, rest, to_open=True)


@Command(
    "thread rename",
    "THREAD: TEXT",
    "Reword a thread",
    ("thread rename eohric: Rescue Eohric",),
    completes=(complete_threads(is_open=True),),
)
def rename(context: Context, rest: str) -> ThreadRenamed:
    threads = by_name(context.game)
    wanted, name = name_and_new_name(rest, threads)
    thread = pick(wanted, threads, "thread")
    name = new_name(name, "A thread", "thread rename OLD: NEW")
    return ThreadRenamed(thread.key, _unused(context.game, name, thread), thread.name)


@Command("thread pick", "", "Pick an open thread at random", ("thread pick",))
def pick_one(context: Context, _: str) -> ThreadPicked:
    if not context.game.open_threads:
        raise Refusal("There is no open thread to pick. Add one: `thread add TEXT`.")
    thread = context.dice.choice(context.game.open_threads)
    return ThreadPicked(thread.key, thread.name)


@Command(
    "threads",
    "",
    "List the threads",
    ("threads",),
    aliases=("thread list", "open threads"),
    access=Access.LOOK,
)
def list_threads(context: Context, _: str) -> Reply:
    names = list(by_name(context.game, is_open=True))
    lines = [line(Role.HEADING("Open threads")), *(line("• ", Role.NAME(name)) for name in names)]
    if not names:
        lines = [prose("No thread is open. Add one: `thread add TEXT`.")]
    if closed := list(by_name(context.game, is_open=False)):
        lines.append(roster("Closed", closed))
    return Reply(lines, {"threads": names})
