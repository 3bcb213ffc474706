"""Cutting the journal into scenes, and wording it in full."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from talemill_core.features.group.recording import Posted
from talemill_core.features.journal.notes import Interpreted, Noted
from talemill_core.features.oracle.questions import Asked, Opened
from talemill_core.features.rumors.checks import RumorChecked
from talemill_core.features.rumors.exploits import ExploitAdded, ExploitRetired
from talemill_core.features.rumors.retellings import Retold
from talemill_core.features.rumors.spreading import Spread, Summoned
from talemill_core.features.scenes import SceneEnded, SceneStarted
from talemill_core.kernel.event import Actor, Event
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, line, paragraphs
from talemill_core.text.strings import fold
from talemill_saves.exports import story
from talemill_saves.exports.book import Book, Chapter, Kind, Passage, overflow

_KINDS: dict[type[Event], Kind] = {
    SceneStarted: Kind.OPENING,
    SceneEnded: Kind.ENDING,
    Noted: Kind.PROSE,
    Interpreted: Kind.INTERPRETATION,
    Posted: Kind.POST,
    **dict.fromkeys((Asked, Opened), Kind.QUESTION),
    **dict.fromkeys((ExploitAdded, ExploitRetired, RumorChecked), Kind.RUMOR),
    **dict.fromkeys((Retold, Spread, Summoned), Kind.RUMOR),
}


class _Speakers:
    """Anyone can call themselves anything, so a name is kept for the first to post under it."""

    def __init__(self, game: Game) -> None:
        names = (name for one in game.cast.values() for name in (one.name, *one.former_names))
        self._cast = {fold(name) for name in names}
        self._bearers: dict[str, str] = {}

    def name(self, actor: Actor) -> str:
        name = actor.character or actor.name
        if not actor.character and fold(name) in self._cast:
            name += f" ({actor.id})"
        while self._bearers.setdefault(fold(name), actor.id) != actor.id:
            name += f" ({actor.id})"
        return name


def chapters(book: Book) -> Iterator[Chapter]:
    passages = (_story if book.story else _in_full)(book.pages(), _Speakers(book.game))
    scene: SceneStarted | None = None

    def scene_of(passage: Passage) -> SceneStarted | None:
        nonlocal scene
        if passage.kind is Kind.OPENING and isinstance(passage.events[-1], SceneStarted):
            scene = passage.events[-1]
        return scene

    for opened, within in groupby(passages, key=scene_of):
        yield Chapter(opened, (passage for passage in within if passage.lines))


def _kind_of(event: Event) -> Kind:
    if isinstance(event, Posted) and event.is_action:
        return Kind.ACTION
    return _KINDS.get(type(event), Kind.HOUSEKEEPING if event.housekeeping else Kind.MOVE)


def _story(pages: Iterable[Page], speakers: _Speakers) -> Iterator[Passage]:
    # Pictures mean nothing to a reader, so an open question waits for words that answer it.
    unanswered: list[Passage] = []
    for page in pages:
        for event in map(story.unsealed, page.entry.events if page.stands else ()):
            lines = story.tell(event)
            if not lines and not isinstance(event, SceneStarted):
                continue
            who = speakers.name(page.entry.actor) if event.table_talk else ""
            passage = Passage(_kind_of(event), (event,), lines, maker=who, speaker=who)
            if isinstance(event, Opened):
                unanswered = [passage]
                continue
            if isinstance(event, Noted):
                yield from unanswered
            unanswered = []
            yield passage


def _in_full(pages: Iterable[Page], speakers: _Speakers) -> Iterator[Passage]:
    for page in pages:
        entry = page.entry
        maker = entry.actor.label if entry.actor.id else ""
        if not page.stands:
            lines = entry.tell()
            yield Passage(Kind.VOID, entry.events, lines, (), entry.id, maker, undone=page.undone)
            continue
        events, workings = entry.events, []
        match entry.event:
            case SceneStarted() as scene:
                for earlier in events[:-1]:  # the end of the scene before
                    yield Passage(_kind_of(earlier), (earlier,), earlier.tell())
                events, lines = (scene,), _opening(scene)
            case Noted() as note if len(events) == 1:
                lines = paragraphs((), note.text)
                workings = [told for throw in note.throws for told in throw.tell()]
            case _:
                lines = entry.tell()
        kind = _kind_of(entry.event)
        speaker = speakers.name(entry.actor) if entry.event.table_talk else ""
        yield Passage(kind, events, lines, tuple(workings), entry.id, maker, speaker)


def _opening(scene: SceneStarted) -> list[Line]:
    """What the chapter's heading leaves to be said."""
    check = line("The scene is ", scene.verdict, ".  ", *scene.roll.show_dice())
    return [*overflow(scene), check, *([scene.roll.twist.tell()] if scene.roll.twist else [])]
