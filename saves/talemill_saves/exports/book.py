"""What every format is written from: a book, in chapters of passages."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from talemill_core.kernel.event import Event, EventKind, SceneTitle
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import Archive, Page, of_scenes, oldest_first
from talemill_core.text.reply import DICE_ROLES, Line, Role, Span, line, plain
from talemill_core.text.strings import shorten, tidy

_TITLE_LENGTH = 120


class Book(NamedTuple):
    """A campaign, and how much of it to export."""

    title: str
    game: Game
    archive: Archive
    story: bool  # the prose without the dice
    secrets: bool
    scenes: tuple[int, int] | None = None  # the first and the last; None for all
    is_unlisted: bool = False  # a page that asks search engines to pass it by

    def pages(self) -> Iterator[Page]:
        """The only way in to the entries, since it seals the secrets."""
        pages = oldest_first(self.archive, secrets=self.secrets)
        return of_scenes(pages, *self.scenes) if self.scenes else pages


class Passage(NamedTuple):
    """One entry, or the part of it that falls in one chapter."""

    kind: EventKind
    events: tuple[Event, ...]
    lines: list[Line]
    workings: tuple[Line, ...] = ()  # the dice that were rolled inside a note
    id: int | None = None
    maker: str = ""  # whom to name beside it
    speaker: str = ""  # the maker, as the story knows them
    undone: str = ""  # "undone", and by whom
    time: int = 0
    is_from_chat: bool = True  # then none of its words may be taken for markup

    @property
    def paragraphs(self) -> list[list[Line]]:
        runs = groupby(self.lines, key=lambda told: bool(plain(told).strip()))
        return [list(lines) for has_text, lines in runs if has_text]


class Chapter(NamedTuple):
    scene: SceneTitle | None  # None for what came before the first
    passages: Iterator[Passage]  # to be read before the next chapter is asked for
    time: int


def title_of(scene: SceneTitle) -> str:
    return shorten(tidy(scene.setup), _TITLE_LENGTH)


def overflow(scene: SceneTitle) -> list[Line]:
    """The whole setup, if it is too long for a title."""
    return [line(Role.TEXT(scene.setup))] if len(tidy(scene.setup)) > _TITLE_LENGTH else []


def around_dice(spans: Line) -> tuple[Line, Line, Line]:
    """What comes before the dice; the dice, with any brackets round them; and what follows."""
    dice = [at for at, span in enumerate(spans) if span.role in DICE_ROLES]
    if not dice:
        return spans, (), ()
    start, stop = dice[0], dice[-1] + 1
    if spans[start - 1 : start] == (Span("["),) and spans[stop : stop + 1] == (Span("]"),):
        start, stop = start - 1, stop + 1
    return spans[:start], spans[start:stop], spans[stop:]
