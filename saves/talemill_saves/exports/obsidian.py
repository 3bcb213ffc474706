"""The book as linked notes for Obsidian: one for each scene and each subject, and an index."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from talemill_core.catalogue import FEATURES
from talemill_core.kernel.appendix import remarks
from talemill_core.kernel.event import EventKind, Ref, Version
from talemill_core.kernel.feature import Profile
from talemill_core.kernel.game import Game
from talemill_core.text.reply import Role, Span, line, plain
from talemill_core.text.strings import fold
from talemill_saves.exports.book import Book, Chapter, Passage, title_of
from talemill_saves.exports.chapters import chapters
from talemill_saves.exports.disk_list import DiskLists, disk_lists
from talemill_saves.exports.journal_index import JournalIndex
from talemill_saves.exports.markdown import passage_text
from talemill_saves.exports.markup import alive, guarded, inert, inline
from talemill_saves.exports.note import Note, NoteNames, heading, link, section

_ALIAS = re.compile(r"[^\[\]]{1,50}")  # not a whole rumor, nor what would read as a link
_WORD = re.compile(r"[^\W_]+")
_LONGEST_MENTION = 4  # words


class _Subject(NamedTuple):
    kind: str
    profile: Profile
    aliases: list[str]
    name: str  # the note's


def notes(book: Book, exists: Callable[[PurePosixPath], bool]) -> Iterator[Note]:
    """A scene that the book leaves out is still linked to, if its note `exists`."""
    with disk_lists() as database:
        whole = book._replace(scenes=None)
        notebook = _Notebook(whole, database)
        for chapter in chapters(whole):
            number = chapter.scene.number if chapter.scene else 0
            note = notebook.scene(chapter)
            if not book.scenes or book.scenes[0] <= number <= book.scenes[1]:
                yield note
            elif exists(note.path):
                deque(note.pieces, maxlen=0)
        yield from notebook.subjects()
        yield notebook.index()


class _Notebook:
    """Reading a scene's note records who appears in it, for the notes that come after."""

    def __init__(self, book: Book, database: DiskLists) -> None:
        self._book = book
        self._names = NoteNames()
        self._index = self._names.take(f"{book.title} index")
        self._subjects = {one.profile.ref: one for one in _subjects(book.game, self._names)}
        self._by_title = {one.profile.title: one for one in reversed(self._subjects.values())}
        self._by_mention = {
            " ".join(_WORD.findall(words)): ref
            for ref, one in self._subjects.items()
            for words in one.profile.mentions
        }
        self._scenes = database.new(str)  # all of them, and then those of each subject
        self._timeline = JournalIndex(book, database)

    def scene(self, chapter: Chapter) -> Note:
        title, facts = "Prologue", {"scene": 0}
        if scene := chapter.scene:
            title = f"Scene {scene.number}: {title_of(scene)}".removesuffix(": ")
            facts = {"scene": scene.number, "chaos": scene.chaos}
        name = self._names.take(title)
        return self._note("scene", name, title, self._scene_text(name, chapter.passages), **facts)

    def subjects(self) -> Iterator[Note]:
        for one in self._subjects.values():
            text = self._subject_text(one)
            yield self._note(one.kind, one.name, one.profile.title, text, aliases=one.aliases)

    def index(self) -> Note:
        book, kinds = self._book, groupby(self._subjects.values(), key=lambda one: one.kind)
        lists = (section(_plural(kind), (link(one.name) for one in run)) for kind, run in kinds)
        pieces = chain(
            [heading(book.title, {"type": "index", "campaign": book.title})],
            section("Scenes", map(link, self._scenes.read())),
            chain.from_iterable(lists),
        )
        return Note(PurePosixPath(f"{self._index}.md"), pieces)

    def _note(self, kind: str, name: str, title: str, text: Iterable[str], **facts: object) -> Note:
        head = heading(title, {"type": kind, "campaign": self._book.title, **facts})
        path = PurePosixPath(_plural(kind), f"{name}.md")
        return Note(path, chain([head], text, [f"\n{link(self._index)}\n"]))

    def _scene_text(self, name: str, passages: Iterable[Passage]) -> Iterator[str]:
        met: dict[Ref, None] = {}
        for passage in passages:
            own = partial(_typed_at_the_terminal, passage)
            yield from map(inert, passage_text(passage, self._book.story, own))
            met |= dict.fromkeys(self._subjects_in(passage))
        for key in ("", *map(str, met)):
            self._scenes.add(name, key)
        yield from section("In this scene", (link(self._subjects[ref].name) for ref in met))

    def _subjects_in(self, passage: Passage) -> Iterator[Ref]:
        if passage.kind is EventKind.VOID:
            return
        for event in passage.events:
            yield from (ref for ref in (*event.needs(), *event.creates()) if ref in self._subjects)
        words = _WORD.findall(fold(" ".join(map(plain, passage.lines))))
        for at in range(len(words)):
            for size in range(1, _LONGEST_MENTION + 1):
                if ref := self._by_mention.get(" ".join(words[at : at + size])):
                    yield ref

    def _subject_text(self, subject: _Subject) -> Iterator[str]:
        def as_link(span: Span) -> str | None:
            other = self._by_title.get(span.text) if span.role is Role.NAME else None
            return link(other.name) if other and other is not subject else None

        game, ref = self._book.game, subject.profile.ref
        dossier = (told for feature in FEATURES for told in feature.dossier(game, ref))
        for told in chain(subject.profile.lines, dossier):
            yield f"\n{guarded(inert(inline(told, as_link)))}\n"
        versions = (one for _, one in self._timeline.versions(ref) if not one.is_origin)
        yield from section("As it has been told", map(_version, versions))
        yield from section("Scenes", map(link, self._scenes.read(str(ref))))


def _subjects(game: Game, note_names: NoteNames) -> Iterator[_Subject]:
    for kind in (feature.subjects for feature in FEATURES if feature.subjects):
        names: defaultdict[int, list[str]] = defaultdict(list)
        for name, key in kind.by_name(game).items():
            names[key].append(name)
        for key in sorted(names):
            profile = kind.profile(game, key)
            aliases = [one for one in names[key] if one != profile.title and _ALIAS.fullmatch(one)]
            yield _Subject(kind.words[0], profile, aliases, note_names.take(profile.title))


def _typed_at_the_terminal(passage: Passage, span: Span) -> str | None:
    """Only the entry's own wording: what it quotes, such as a rumor, may have come from chat."""
    if passage.is_from_chat or span.role is not Role.TEXT:
        return None
    is_own = any(event.wording_field and span.text in event.wording for event in passage.events)
    return alive(span.text) if is_own else None


def _version(version: Version) -> str:
    credit = Role.FAINT(f"({remarks(version.source, version.place)})")
    return inert(inline(line(f"“{version.text}” ", credit)))


def _plural(kind: str) -> str:
    return f"{kind.title()}s"
