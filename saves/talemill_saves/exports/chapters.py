"""Cutting the journal into scenes and passages."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from talemill_core.kernel.event import Actor, Event, EventKind, SceneTitle
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line
from talemill_core.text.strings import fold
from talemill_saves.exports.book import Book, Chapter, Passage, overflow


class _Speakers:
    """Anyone can call themselves anything, so a name is kept for the first to post under it."""

    def __init__(self, game: Game) -> None:
        names = (name for one in game.cast.values() for name in (one.name, *one.former_names))
        self._cast = {fold(name) for name in names}
        self._bearers: dict[str, str] = {}

    def of(self, event: Event, actor: Actor) -> str:
        if event.speaker() or event.kind is not EventKind.POST:
            return event.speaker()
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
        if opened or not book.scenes:  # or it is only the end of the scene before those asked for
            first = next(within)
            every = chain([first], within)  # noqa: B031
            yield Chapter(opened, (passage for passage in every if passage.lines), first.time)


def _story(pages: Iterable[Page], speakers: _Speakers) -> Iterator[Passage]:
    unanswered: list[Passage] = []
    for page in pages:
        for event in (one.story_event() for one in page.entry.events if page.stands):
            lines = event.story() if event.in_story and not event.housekeeping else []
            if scene := event.opens_scene():
                lines = overflow(scene) + lines
            elif not lines:
                continue
            who = speakers.of(event, page.entry.actor)
            passage = _passage(page, (event,), lines)._replace(maker=who, speaker=who)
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
        maker = entry.actor.label if entry.actor.is_named else ""
        if not page.stands:
            void = _passage(page, entry.events, entry.tell())
            yield void._replace(kind=EventKind.VOID, id=entry.id, maker=maker, undone=page.undone)
            continue
        scene = event.opens_scene()
        end = next(at for at, one in enumerate(entry.events) if one is event) + 1
        start = end - 1 if scene else 0  # what goes before a scene's start ends the scene before
        before, events, after = entry.events[:start], entry.events[start:end], entry.events[end:]
        yield from (_passage(page, (one,), one.export_lines()) for one in before)
        lines = overflow(scene) if scene else []
        lines += (told for one in events for told in one.export_lines())
        yield _passage(page, events, lines)._replace(
            workings=tuple(event.workings()),
            id=entry.id,
            maker=f"{event.speaker()} ({maker})"
            if event.speaker() and maker
            else event.speaker() or maker,
            speaker=speakers.of(event, entry.actor),
        )
        yield from (_passage(page, (one,), one.export_lines()) for one in after)


def _passage(page: Page, events: tuple[Event, ...], lines: list[Line]) -> Passage:
    kind = events[-1].export_kind()
    return Passage(kind, events, lines, time=page.entry.time, is_from_chat=page.is_from_chat)
