"""A first pass over the journal, for what stands before and after the scenes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from talemill_core.catalogue import FEATURES
from talemill_core.kernel.appendix import Register, Section
from talemill_core.kernel.event import Ref, Version
from talemill_saves.exports.book import Book, title_of
from talemill_saves.exports.disk_list import DiskLists, disk_lists


class Heading(NamedTuple):
    number: int
    title: str
    chaos: int  # as the scene began


class JournalIndex:
    """The scenes' headings, and the timeline from which the features make their appendices."""

    def __init__(self, book: Book, database: DiskLists) -> None:
        self.scene_count = 0
        self._book = book
        self._headings = database.new(Heading)
        self._created = database.new(int)
        self._versions = database.new(tuple[int, Version])
        scene = 0
        for page in book.pages():
            for event in page.entry.events if page.stands else ():
                if title := event.opens_scene():
                    scene = title.number
                    self.scene_count += 1
                    self._headings.add(Heading(scene, title_of(title), title.chaos))
                for ref in event.creates():
                    self._created.add(scene, str(ref))
                for version in event.versions():
                    self._versions.add((scene, version), str(version.ref))

    def headings(self) -> Iterator[Heading]:
        return self._headings.read()

    def scene_of(self, ref: Ref) -> int | None:
        return next(self._created.read(str(ref)), None)

    def versions(self, ref: Ref) -> Iterator[tuple[int, Version]]:
        return self._versions.read(str(ref))

    def appendices(self) -> Iterator[Section]:
        """A few scenes have none, since these tell how everything turned out."""
        book = self._book
        features = () if book.scenes else FEATURES
        for section in (one for feature in features for one in feature.appendix(book.game, self)):
            if not isinstance(section, Register):
                yield section
            elif any(section.groups.values()) and (section.in_story or not book.story):
                groups = {title: group for title, group in section.groups.items() if group}
                yield replace(section, groups=groups)


@contextmanager
def indexed(book: Book) -> Iterator[JournalIndex]:
    with disk_lists() as database:
        yield JournalIndex(book, database)
