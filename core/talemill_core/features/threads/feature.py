"""How threads are shown."""

from collections.abc import Iterator, Sequence
from itertools import islice

from talemill_core.features.threads import commands
from talemill_core.features.threads.events import (
    ThreadAdded,
    ThreadMoved,
    ThreadPicked,
    ThreadRenamed,
    ThreadWeighted,
)
from talemill_core.features.threads.neglect import last_touches
from talemill_core.kernel.appendix import (
    Listing,
    Register,
    Section,
    Timeline,
    formerly,
    in_scene,
    remarks,
)
from talemill_core.kernel.event import Ref
from talemill_core.kernel.feature import Feature, Profile, Subjects, Summary
from talemill_core.kernel.game import Game, keys_by_every_name
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, Role, line, roster
from talemill_core.text.strings import counted, fold

_RECAP_THREADS = 3


def _summary(game: Game, now: int) -> Summary:
    names = [thread.name for thread in game.open_threads]
    newest = f": {'; '.join(names[:-10:-1])}" if names else ""
    return Summary(
        [roster("Threads", names)] if names else [],
        {"threads": names},
        toolbar_list=counted(len(names), "thread") + newest,
    )


def _recap(game: Game, pages: Sequence[Page]) -> Iterator[Line]:
    if game.open_threads:
        yield line(Role.HEADING("Threads, the longest untouched first"))
        yield from islice(_neglected(game, pages), _RECAP_THREADS)


def _neglected(game: Game, pages: Sequence[Page]) -> Iterator[Line]:
    ages = last_touches(game.open_threads, pages)
    untouched = [key for key, age in ages.items() if age == len(pages)]
    touched = (key for key, age in reversed(ages.items()) if age < len(pages))
    for key in [*untouched, *sorted(touched, key=ages.__getitem__, reverse=True)]:
        when = _when(game, pages[: ages[key]]) if ages[key] < len(pages) else "long ago"
        yield line("• ", Role.NAME(game.threads[key].name), Role.FAINT(f"  last touched: {when}"))


def _when(game: Game, since: Sequence[Page]) -> str:
    """The scene that was running before these pages, the newest of which is first."""
    titles = (page.entry.event.opens_scene() for page in reversed(since))
    scene = next((title.number - 1 for title in titles if title), game.scene.number)
    return f"scene {scene}" if scene else "before the first scene"


def _profile(game: Game, key: int) -> Profile:
    thread = game.threads[key]
    facts = ["open thread" if thread.closed_in is None else "closed thread"]
    facts += [f"once {name}" for name in thread.former_names]
    title = line(Role.NAME(thread.name), Role.FAINT(f"  {'; '.join(facts)}"))
    return Profile(
        Ref("thread", key),
        thread.name,
        [title],
        set(map(fold, (thread.name, *thread.former_names))),
    )


def _appendix(game: Game, timeline: Timeline) -> Iterator[Section]:
    groups: dict[str, list[Listing]] = {"Open": [], "Closed": []}
    for one in game.threads.values():
        opened = in_scene("opened", timeline.scene_of(Ref("thread", one.key)))
        history = remarks(formerly(one.former_names), opened, in_scene("closed", one.closed_in))
        is_open = one.closed_in is None
        groups["Open" if is_open else "Closed"].append(Listing(one.name, is_open, history=history))
    yield Register("Threads", groups)


THREADS = Feature(
    area="Threads",
    commands=(
        commands.add,
        commands.close,
        commands.reopen,
        commands.rename,
        commands.weigh,
        commands.pick_one,
        commands.list_threads,
    ),
    events=(ThreadAdded, ThreadMoved, ThreadRenamed, ThreadWeighted, ThreadPicked),
    summary=_summary,
    recap=_recap,
    recap_order=10,  # last, as what to play next
    subjects=Subjects(
        ("thread",),
        lambda game: keys_by_every_name(game.threads),
        _profile,
        commands.complete_threads(is_open=True),
    ),
    appendix=_appendix,
)
