"""The threads' commands."""

from collections.abc import Iterator

from talemill_core.features.threads.events import (
    ThreadAdded,
    ThreadMoved,
    ThreadPicked,
    ThreadRenamed,
    ThreadWeighted,
)
from talemill_core.features.weights import REASON, WEIGHT
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice, Choices, short_text
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import CompletionContext, Context
from talemill_core.kernel.game import Game, Thread, by_weight, next_key
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import fold_name, matches, name_and_new_name, name_and_reason, pick
from talemill_core.text.reply import Reply, Role, line, prose, roster
from talemill_core.text.strings import fold, quote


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


def _thread(*, is_open: bool) -> Argument:
    def read(context: Context, wanted: str) -> Thread:
        among = by_name(context.game, is_open)
        found = matches(wanted, by_name(context.game))
        if len(found) == 1 and found[0] not in among:
            raise Refusal(f"{quote(found[0])} is {'closed' if is_open else 'open'} already.")
        return pick(wanted, among, "open thread" if is_open else "closed thread")

    offer = complete_threads(is_open=is_open)
    return Argument(
        "THREAD",
        ArgumentKind.NAME,
        lambda game, rest: name_and_reason(rest, by_name(game)),
        read=read,
        choices=offer,
    )


_WORDING = short_text("TEXT", "A thread", ArgumentKind.PROSE)
_RENAMED = _thread(is_open=True).but(
    split=lambda game, rest: name_and_new_name(rest, by_name(game)),
    read=lambda context, wanted: pick(wanted, by_name(context.game), "thread"),
)


@Command(
    "thread add",
    (_WORDING,),
    "Open a thread: a goal or a loose end",
    ("thread add Return the Bird of Wisdom",),
    aliases=("add thread", "new thread", "thread new", "thread open"),
)
def add(context: Context, name: str) -> ThreadAdded:
    return ThreadAdded(next_key(context.game.threads), _unused(context.game, name))


@Command(
    "thread close",
    (_thread(is_open=True), REASON),
    "Close a thread",
    ("thread close eohric", "thread close eohric: found alive in the fen"),
    aliases=("close thread", "thread done", "thread end", "thread resolve", "thread remove"),
)
def close(context: Context, thread: Thread, reason: str) -> ThreadMoved:
    return ThreadMoved(thread.key, thread.name, is_open=False, reason=reason)


@Command(
    "thread reopen",
    (_thread(is_open=False), REASON),
    "Open a closed thread again",
    ("thread reopen escape",),
)
def reopen(context: Context, thread: Thread, reason: str) -> ThreadMoved:
    return ThreadMoved(thread.key, thread.name, is_open=True, reason=reason)


@Command(
    "thread rename",
    (_RENAMED, _WORDING.but(after_colon=True)),
    "Reword a thread",
    ("thread rename eohric: Rescue Eohric",),
)
def rename(context: Context, thread: Thread, name: str) -> ThreadRenamed:
    return ThreadRenamed(thread.key, _unused(context.game, name, thread), thread.name)


@Command(
    "thread weight",
    (_thread(is_open=True), WEIGHT),
    "Have a thread come up more often in twists and picks",
    ("thread weight eohric 3",),
)
def weigh(context: Context, thread: Thread, weight: int) -> ThreadWeighted:
    return ThreadWeighted(thread.key, thread.name, weight)


@Command("thread pick", (), "Pick an open thread at random", ("thread pick",))
def pick_one(context: Context) -> ThreadPicked:
    if not context.game.open_threads:
        raise Refusal("There is no open thread to pick. Add one: `thread add TEXT`.")
    thread = context.dice.choice(by_weight(context.game.open_threads))
    return ThreadPicked(thread.key, thread.name)


@Command(
    "threads",
    (),
    "List the threads",
    ("threads",),
    aliases=("thread list", "open threads"),
    access=Access.LOOK,
)
def list_threads(context: Context) -> Reply:
    names = list(by_name(context.game, is_open=True))
    lines = [line(Role.HEADING("Open threads"))]
    for thread in context.game.open_threads:
        lines.append(
            line(
                "• ",
                Role.NAME(thread.name),
                Role.FAINT(f"  ×{thread.weight}" * (thread.weight > 1)),
            )
        )
    if not names:
        lines = [prose("No thread is open. Add one: `thread add TEXT`.")]
    if closed := list(by_name(context.game, is_open=False)):
        lines.append(roster("Closed", closed))
    return Reply(lines, {"threads": names})
