"""A first pass over the journal, for what stands before and after the scenes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.rumors.lineage import Link, links_of
from talemill_core.features.rumors.spreading import Summoned
from talemill_core.features.scenes import SceneStarted
from talemill_core.features.threads import ThreadAdded
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Exploit, Side
from talemill_core.text.strings import listed
from talemill_saves.exports.book import Book, title_of
from talemill_saves.exports.disk_list import DiskList, disk_list


class Heading(NamedTuple):
    number: int
    title: str
    chaos: int  # as the scene began


class Listing(NamedTuple):
    """A character or a thread, at the back of the book."""

    name: str
    current: bool
    qualities: str
    history: str
    note: str = ""


class Telling(NamedTuple):
    stage: Literal["truth", "retold", "local", "now"]
    told: str
    credit: str


class JournalIndex:
    def __init__(self, book: Book, headings: DiskList[Heading], links: DiskList[Link]) -> None:
        self.scene_count = 0
        self._game = book.game
        self._headings = headings
        self._links = links
        self._scene = 0
        self._entered_in: dict[int, int] = {}  # by a character's key
        self._opened_in: dict[int, int] = {}  # by a thread's key
        for page in book.pages():
            for event in page.entry.events if page.stands else ():
                self._take(event)

    def _take(self, event: Event) -> None:
        match event:
            case SceneStarted(number, roll=roll):
                self._scene = number
                self.scene_count += 1
                self._headings.add(Heading(number, title_of(event), roll.chaos))
            case CharacterAdded(key):
                self._entered_in[key] = self._scene
            case ThreadAdded(key):
                self._opened_in[key] = self._scene
            case Summoned(patron=patron, thread=thread):
                self._take(patron)
                self._take(thread)
        for link in links_of(event, self._scene):
            self._links.add(link, link.exploit)

    def headings(self) -> Iterator[Heading]:
        return self._headings.read()

    def cast(self) -> Iterator[tuple[str, list[Listing]]]:
        for side, title in ((Side.PC, "Player characters"), (Side.NPC, "Those they met")):
            listings = [
                Listing(
                    one.name,
                    one.active,
                    ", ".join(one.qualities),
                    _remarks(
                        _formerly(one.former_names),
                        _in_scene("entered", self._entered_in.get(one.key)),
                        "" if one.active else "has left the story",
                    ),
                    one.note,
                )
                for one in self._game.cast.values()
                if one.side is side
            ]
            if listings:
                yield title, listings

    def threads(self) -> Iterator[tuple[str, list[Listing]]]:
        for is_open, title in ((True, "Open"), (False, "Closed")):
            listings = [
                Listing(
                    one.name,
                    is_open,
                    "",
                    _remarks(
                        _formerly(one.former_names),
                        _in_scene("opened", self._opened_in.get(one.key)),
                        _in_scene("closed", one.closed_in),
                    ),
                )
                for one in self._game.threads.values()
                if (one.closed_in is None) is is_open
            ]
            if listings:
                yield title, listings

    def lineage(self, exploit: Exploit) -> Iterator[Telling]:
        """From the truth to the way it is told now."""
        now = "as last told" if exploit.retired else "as told now"
        latest = Telling("truth", exploit.truth, "the truth")
        for link in self._links.read(exploit.key):
            yield latest
            when = f"scene {link.scene}" if link.scene else ""
            credit = _remarks(link.teller, link.place, when, "only there" * link.local)
            latest = Telling("local" if link.local else "retold", link.told, credit)
        if latest.stage == "local" or latest.told != exploit.told:
            yield latest
            yield Telling("now", exploit.told, now)
        else:
            yield Telling("now", latest.told, _remarks(latest.credit, now))

    def circumstances(self, exploit: Exploit) -> str:
        cast = self._game.cast
        return _remarks(
            f"for {cast[exploit.giver].name}" if exploit.giver else "",
            f"with {listed(cast[key].name for key in exploit.involved)}" * bool(exploit.involved),
            "passed out of memory" * exploit.retired,
        )


@contextmanager
def indexed(book: Book) -> Iterator[JournalIndex]:
    with disk_list(Heading) as headings, disk_list(Link) as links:
        yield JournalIndex(book, headings, links)


def _remarks(*remarks: str) -> str:
    return " · ".join(filter(None, remarks))


def _formerly(names: tuple[str, ...]) -> str:
    return f"formerly {listed(names)}" if names else ""


def _in_scene(verb: str, scene: int | None) -> str:
    return f"{verb} in scene {scene}" if scene else ""
