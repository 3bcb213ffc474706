"""Reading the journal: entries as they stand now, after later undos, edits and reveals.

An amendment always follows what it amends, so a reader going backward meets it first, and the last
few pages cost only those entries. Going forward gathers the amendments beforehand;
memory then grows with their number alone.
"""

from collections.abc import Iterable, Iterator
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.kernel.event import Actor, Entry, Event
from talemill_core.kernel.journal_events import Edited, Lost, Reversal, is_purged
from talemill_core.text.reply import Line, Role, line, plain
from talemill_core.text.strings import fold


class Archive(Protocol):
    """A campaign's entries as they were written, up to a fixed last one."""

    def forward(self, first_id: int = 1) -> Iterator[Entry]: ...

    def backward(self) -> Iterator[Entry]: ...

    def amendments(self, first_id: int = 1) -> Iterator[Entry]:
        """Backward, at least those from that id on with an event that `amends`."""

    def played_from(self, source: bytes) -> Entry | None:
        """The entry that a chat message became."""


class Page(Struct, frozen=True, gc=False):
    """An entry as it now stands."""

    entry: Entry  # in its latest wording
    undone_by: Actor | None = None
    reworded: bool = False
    is_from_chat: bool = False  # its words are, though an edit may have made them so

    @property
    def stands(self) -> bool:
        return self.undone_by is None and not isinstance(self.entry.events[0], Lost)

    @property
    def text(self) -> str:
        return "\n".join(map(plain, self.entry.tell()))

    def has_letters(self, letters: str) -> bool:
        """Whether `text` holds this run of folded letters, which can't be among its dice."""
        for event in self.entry.events:
            for told in event.tell_without_dice():
                if letters in fold(plain(told)):
                    return True
        return False

    @property
    def undone(self) -> str:
        """Empty if it stands. It says by whom, unless the terminal undid its own."""
        if self.undone_by is None:
            return ""
        among_others = self.undone_by.id or self.entry.actor.id
        return f"undone by {self.undone_by.label}" if among_others else "undone"

    def show(self, *, with_place: bool = False) -> list[Line]:
        """With its id and its maker; struck out if undone."""
        first, *others = self.entry.tell()
        if self.undone_by:
            first, *others = (line(Role.STRUCK(plain(told))) for told in (first, *others))
            first += line(Role.FAINT(f" ({self.undone})"))
        if self.reworded:
            first += line(Role.FAINT(" (reworded)"))
        heading = line(Role.FAINT(f"#{self.entry.id} "), Role.NAME(self._byline(with_place)))
        return [heading + first, *[line("   ") + told for told in others]]

    def _byline(self, with_place: bool) -> str:
        actor = self.entry.actor
        if not (actor.is_named or with_place):
            return ""
        # An IRC channel's label starts with its network's name, and a Matrix room's does not.
        network = "Matrix " if actor.id.startswith("@") else ""
        where = f" in {network}{actor.place}" if with_place and actor.id else ""
        # Without a verb, a note could pose as a roll.
        verb = " writes" if self.entry.event.kind.is_prose else ""
        return f"{actor.label}{where}{verb}: "

    def fields(self) -> dict[str, object]:
        return {
            "id": self.entry.id,
            "actor": self.entry.actor.label,
            "text": self.text,
            "undone": self.undone_by is not None,
        }


def amends(kind: type[Event]) -> bool:
    """Whether such an event can change an earlier page."""
    return issubclass(kind, Reversal | Edited) or kind.reveals is not Event.reveals


class _Amendments:
    """Fed entries newest first, so the first word on any target is the one that holds."""

    def __init__(self, *, secrets: bool = False) -> None:
        self._secrets = secrets
        self._undone_by: dict[int, Actor | None] = {}
        self._wordings: dict[int, tuple[str, bool]] = {}  # each with whether it is from chat
        self._revealed: set[int] = set()
        self._actors: dict[Actor, Actor] = {}

    def gather(self, entry: Entry) -> None:
        match entry.events[0]:
            case Reversal() as reversal:
                actor = self._actors.setdefault(entry.actor, entry.actor)
                for target in reversal.targets:
                    self._undone_by.setdefault(target, None if reversal.restores else actor)
            case Edited(target, text) if not (self._undone_by.get(entry.id) or is_purged(text)):
                self._wordings.setdefault(target, (text, bool(entry.actor.id)))
            case event if revealed := event.reveals():
                self._revealed.add(revealed)

    def page(self, entry: Entry) -> Page:
        written = entry.event
        event = written.as_seen(revealed=self._secrets or entry.id in self._revealed)
        wording, is_from_chat = self._wordings.get(entry.id, ("", bool(entry.actor.id)))
        if wording and event.wording_field:
            event = event.reworded(wording)
        if event is not written:
            events = tuple(event if one is written else one for one in entry.events)
            entry = replace(entry, events=events)
        return Page(entry, self._undone_by.get(entry.id), bool(wording), is_from_chat)


def newest_first(archive: Archive) -> Iterator[Page]:
    amendments = _Amendments()
    for entry in archive.backward():
        amendments.gather(entry)
        yield amendments.page(entry)


def oldest_first(archive: Archive, first_id: int = 1, *, secrets: bool = False) -> Iterator[Page]:
    """A secret's contents are on its page only once revealed, or if `secrets` asks for them."""
    amendments = _Amendments(secrets=secrets)
    for entry in archive.amendments(first_id):
        amendments.gather(entry)
    yield from map(amendments.page, archive.forward(first_id))


def page_of(archive: Archive, entry_id: int) -> Page:
    return next(oldest_first(archive, entry_id))


def of_scenes(pages: Iterable[Page], first: int, last: int) -> Iterator[Page]:
    """Those from the start of one scene until the start of the one after the last."""
    scene = 0
    for page in pages:
        if page.stands and (title := page.entry.event.opens_scene()):
            scene = title.number
        if scene > last:
            return
        if scene >= first:
            yield page


def standing_with_scenes(archive: Archive) -> Iterator[tuple[int, Entry]]:
    """The entries that count, each with its scene's number."""
    scene = 0
    for page in oldest_first(archive):
        if page.stands:
            if title := page.entry.event.opens_scene():
                scene = title.number
            yield scene, page.entry
