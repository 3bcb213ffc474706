"""Cutting the journal into scenes and passages."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from talemill_core.kernel.event import Actor, Event, EventKind, SceneTitle
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import Page
from talemill_core.text.strings import fold
from talemill_saves.exports.book import Book, Chapter, Passage, overflow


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
    scene: SceneTitle | None = None

    def scene_of(passage: Passage) -> SceneTitle | None:
        nonlocal scene
        if passage.kind is EventKind.OPENING:
            scene = passage.events[-1].opens_scene()
        return scene

    for opened, within in groupby(passages, key=scene_of):
        yield Chapter(opened, (passage for passage in within if passage.lines))


def _story(pages: Iterable[Page], speakers: _Speakers) -> Iterator[Passage]:
    unanswered: list[Passage] = []
    for page in pages:
        for event in (one.story_event() for one in page.entry.events if page.stands):
            lines = event.story() if event.in_story and not event.housekeeping else []
            if scene := event.opens_scene():
                lines = overflow(scene) + lines
            elif not lines:
                continue
            who = speakers.name(page.entry.actor) if event.table_talk else ""
            passage = Passage(event.export_kind(), (event,), lines, maker=who, speaker=who)
            if event.awaits_answer:
                unanswered = [passage]
                continue
            if event.kind.is_prose:
                yield from unanswered
            unanswered = []
            yield passage


def _in_full(pages: Iterable[Page], speakers: _Speakers) -> Iterator[Passage]:
    for page in pages:
        entry, event = page.entry, page.entry.event
        maker = entry.actor.label if entry.actor.id else ""
        if not page.stands:
            yield Passage(
                EventKind.VOID, entry.events, entry.tell(), (), entry.id, maker, undone=page.undone
            )
            continue
        events = tuple(one for one in entry.events if not one.is_aftermath)
        if scene := event.opens_scene():
            yield from map(_alone, entry.events[:-1])  # the end of the scene before
            events = (event,)
        lines = overflow(scene) if scene else []
        lines += (told for one in events for told in one.export_lines())
        speaker = speakers.name(entry.actor) if event.table_talk else ""
        workings = tuple(event.workings())
        yield Passage(event.export_kind(), events, lines, workings, entry.id, maker, speaker)
        yield from (_alone(one) for one in entry.events if one.is_aftermath and not scene)


def _alone(event: Event) -> Passage:
    return Passage(event.export_kind(), (event,), event.export_lines())
