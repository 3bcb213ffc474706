"""How threads are shown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from talemill_core.features.threads import commands
from talemill_core.features.threads.events import (
    ThreadAdded,
    ThreadEvent,
    ThreadMoved,
    ThreadPicked,
    ThreadRenamed,
    ThreadWeighted,
)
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
from talemill_core.kernel.game import Game, Thread, keys_by_every_name
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, Role, line, roster
from talemill_core.text.strings import counted, fold

_RECAP_THREADS = 3
_WORD = re.compile(r"\w{4,}")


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
    untouched = {thread.key: (thread, _key_words(thread.name)) for thread in game.open_threads}
    # A page that has over half of a thread's words has one of its rarer half.
    counts = Counter(word for _, own in untouched.values() for word in own)
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    for key, (_, own) in untouched.items():
        for word in sorted(own, key=counts.__getitem__)[: (len(own) + 1) // 2]:
            by_word[word].append(key)
    touched: list[tuple[Thread, str]] = []
    scene = game.scene.number
    for page in pages:
        event = page.entry.event
        if isinstance(event, ThreadEvent):
            found = {event.key} & untouched.keys()
        else:
            words = _words(page.text)
            likely = {
                key for word in words & by_word.keys() for key in by_word[word] if key in untouched
            }
            found = {
                key for key in likely if 2 * len(untouched[key][1] & words) > len(untouched[key][1])
            }
        when = f"scene {scene}" if scene else "before the first scene"
        touched += ((untouched.pop(key)[0], when) for key in sorted(found))
        if not untouched:
            break
        if title := event.opens_scene():
            scene = title.number - 1
    touched += [(thread, "long ago") for thread, _ in reversed(untouched.values())]
    for thread, when in reversed(touched):
        yield line("• ", Role.NAME(thread.name), Role.FAINT(f"  last touched: {when}"))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(fold(text)))


def _key_words(name: str) -> set[str]:
    """The names in a thread, such as Eohric in `Find Eohric`; failing those, its longer words."""
    return _words(" ".join(word for word in name.split()[1:] if word[0].isupper())) or _words(name)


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
