"""Where the story stands, and how it got there."""

import re
from collections.abc import Iterator
from itertools import islice

from talemill_core.features.group.turns import show_wait
from talemill_core.features.journal.notes import Noted
from talemill_core.features.rumors.charter import charter_fields
from talemill_core.features.rumors.exploits import story
from talemill_core.features.rumors.retellings import show_open
from talemill_core.features.scenes import SceneEnded, SceneStarted, show_scene
from talemill_core.features.threads import ThreadEvent
from talemill_core.kernel.command import Access, Command, Context
from talemill_core.kernel.game import Game, Side, Thread
from talemill_core.kernel.pages import Page, newest_first
from talemill_core.text.reply import Line, Reply, Role, line, prose, roster
from talemill_core.text.strings import counted, fold, shorten, tidy

_RECAP_REACH = 3_000  # entries; it keeps a recap quick in a campaign of any age
_RECAP_SCENES = 6
_RECAP_NOTES = 3
_RECAP_THREADS = 5
_RECAP_EXPLOITS = 3
_WORD = re.compile(r"\w{4,}")


@Command("status", "", "Show where the game stands", ("status",), access=Access.LOOK)
def status(context: Context, _: str) -> Reply:
    game = context.game
    pcs, npcs = ([character.name for character in game.active(side)] for side in Side)
    threads = [thread.name for thread in game.open_threads]
    recording = Role.ALERT("  recording is on") if game.group.recording else ""
    lines = [line(*show_scene(game), recording)]
    rosters = {"PCs": pcs, "NPCs": npcs, "Threads": threads}
    lines += [roster(title, names) for title, names in rosters.items() if names]
    if charter := game.charter:
        held = counted(len(charter), "exploit")
        lines.append(line(f"Charter: {held}, the latest ", story(charter[-1].told)))
    lines += [show_open(game, rumor) for rumor in game.open_rumors]
    if game.group.wait:
        lines.append(show_wait(game.group.wait, context.now))
    data = {
        "chaos": game.chaos,
        "scene": game.scene.number,
        "pcs": pcs,
        "npcs": npcs,
        "threads": threads,
        "exploits": charter_fields(game),
    }
    return Reply(lines, data)


@Command(
    "recap",
    "",
    "Tell the story so far in a screenful",
    ("recap",),
    detail="It ends with the threads that have gone longest untouched. A thread is touched when a "
    "command acts on it, or an entry mentions the names in it.",
    access=Access.LOOK,
)
def recap(context: Context, _: str) -> Reply:
    game = context.game
    if not context.ledger.last_id:
        return Reply([prose("Nothing has happened yet. Start with `scene: SETUP`.")])
    recent = islice(newest_first(context.archive), _RECAP_REACH)
    pages = [page for page in recent if page.stands and not page.entry.event.housekeeping]
    scenes = counted(game.scene.number, "scene")
    lines = [line(Role.HEADING("The story so far"), Role.FAINT(f"  {scenes}, chaos {game.chaos}"))]
    lines += reversed(list(islice(_scenes(pages), _RECAP_SCENES)))
    notes = (page.entry.event for page in pages if isinstance(page.entry.event, Noted))
    if latest := list(islice(notes, _RECAP_NOTES)):
        lines.append(line(Role.HEADING("Lately")))
        lines += [line("• ", Role.TEXT(_brief(note.text))) for note in reversed(latest)]
    if game.charter:
        lines.append(line(Role.HEADING("They say of you")))
        lines += [line("• ", story(_brief(one.told))) for one in game.charter[-_RECAP_EXPLOITS:]]
    if game.open_threads:
        lines.append(line(Role.HEADING("Threads, the longest untouched first")))
        lines += islice(_neglected(game, pages), _RECAP_THREADS)
    return Reply(lines)


def _brief(text: str) -> str:
    return shorten(tidy(text), 140)


def _scenes(pages: list[Page]) -> Iterator[Line]:
    """Newest first."""
    summary = ""
    for event in (event for page in pages for event in reversed(page.entry.events)):
        if isinstance(event, SceneEnded):
            summary = event.summary
        elif isinstance(event, SceneStarted):
            yield line(
                f"{event.number}. ",
                Role.TEXT(shorten(event.setup, 80)),
                Role.FAINT(f" ({event.verdict.text})") if event.outcome else "",
                Role.TEXT(f" → {_brief(summary)}") if summary else "",
            )
            summary = ""


def _neglected(game: Game, pages: list[Page]) -> Iterator[Line]:
    untouched = {thread.key: (thread, _key_words(thread.name)) for thread in game.open_threads}
    touched: list[tuple[Thread, str]] = []
    scene = game.scene.number
    for page in pages:
        event, words = page.entry.event, _words(page.text)
        acted_on = event.key if isinstance(event, ThreadEvent) else None
        for key, (thread, own) in list(untouched.items()):
            if key == acted_on or (acted_on is None and 2 * len(own & words) > len(own)):
                touched.append((thread, f"scene {scene}" if scene else "before the first scene"))
                del untouched[key]
        if not untouched:
            break
        if isinstance(event, SceneStarted):
            scene = event.number - 1
    touched += [(thread, "long ago") for thread, _ in reversed(untouched.values())]
    for thread, when in reversed(touched):
        yield line("• ", Role.NAME(thread.name), Role.FAINT(f"  last touched: {when}"))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(fold(text)))


def _key_words(name: str) -> set[str]:
    """The names in a thread, such as Eohric in `Find Eohric`; failing those, its longer words."""
    return _words(" ".join(word for word in name.split()[1:] if word[0].isupper())) or _words(name)
