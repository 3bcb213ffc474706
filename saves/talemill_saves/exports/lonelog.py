"""The book in Lonelog: notation in fences, and prose between them."""

import re
import time
from collections.abc import Iterator
from itertools import chain, groupby

from talemill_core.kernel.event import EventKind
from talemill_core.text.lonelog import Notation, consequences, defused, meta_notes, notation
from talemill_core.text.reply import plain
from talemill_core.text.strings import printable
from talemill_saves.exports.book import Book, Passage
from talemill_saves.exports.chapters import chapters
from talemill_saves.exports.markup import escape, guarded, wrapped

# Outside a fence, what a reader of the source would take for a scene, a question or a speech.
_POSING = re.compile(r"\\?([-=@?])|([ST](?=[0-9])|P(?=C ?[:(])|N(?= ?[:(]))")
_BETWEEN_SESSIONS = 8 * 3_600  # seconds from the start of one scene to the next
_IN_A_SPEAKER = str.maketrans("()", "（）")
_UNFIT_FOR_YAML = re.compile(r"[^\w ,'-]|_")  # or for Markdown that knows no front matter


def write(book: Book) -> Iterator[str]:
    quoted = _UNFIT_FOR_YAML.sub(lambda odd: f"\\U{ord(odd[0]):08x}", printable(book.title))
    yield f'---\ntitle: "{quoted}"\ntools: talemill\n---\n\n# {_prose(book.title)}\n'
    session, last_played = 0, None
    for scene, passages, began in chapters(book):
        if last_played is None or began - last_played > _BETWEEN_SESSIONS:
            session += 1
            day = time.strftime("%Y-%m-%d", time.localtime(min(began, 2**35)))
            yield f"\n## Session {session}\n*Date: {day}*\n"
        last_played = began
        if scene:
            heading = f"### S{scene.number} {wrapped('*', escape(defused(scene.setup)))}"
            yield f"\n{heading.rstrip()}\n"
        pieces = (piece for passage in passages for piece in _pieces(passage, book.story))
        for fenced, run in groupby(pieces, key=lambda piece: piece[0]):
            yield "\n```lonelog\n" * fenced
            for index, (_, text) in enumerate(run):
                yield f"\n{text}" if index and text.startswith("? ") else text
            yield "```\n" * fenced


def _pieces(passage: Passage, story: bool) -> Iterator[tuple[bool, str]]:
    """Each piece of text, after whether it belongs in a fence."""
    credit = ", ".join(filter(None, [f"#{passage.id}", passage.maker, passage.undone]))
    stamp = f" ({defused(credit)})" if passage.id else ""
    if passage.kind is EventKind.PROSE:
        paragraphs = [[_prose(plain(told)) for told in run] for run in passage.paragraphs]
        text = "\n\n".join("  \n".join(run) for run in paragraphs)
        yield False, f"\n{text}{escape(stamp)}\n"
        stamp = ""
    for written in _notation(passage, story):
        yield True, f"{written}{stamp}\n"
        stamp = ""


def _notation(passage: Passage, story: bool) -> list[Notation]:
    if passage.kind is EventKind.VOID:
        return meta_notes("retcon", passage.lines)
    own = (event.lonelog_story() if story else event.lonelog() for event in passage.events)
    return [*_words(passage), *chain.from_iterable(own)]


def _words(passage: Passage) -> list[Notation]:
    """A player's own words, where they belong in a fence."""
    lines = [told for run in passage.paragraphs for told in run]
    who = passage.speaker.translate(_IN_A_SPEAKER)
    match passage.kind:
        case EventKind.POST:
            who_is = "N" if passage.events[-1].speaker() else "PC"
            return [notation(f'{who_is} ({{}}): "{{}}"', who, told) for told in lines]
        case EventKind.ACTION:
            return [notation("@({}) {}", who, told) for told in lines]
        case EventKind.INTERPRETATION:
            return consequences(lines)
        case _:
            return []


def _prose(text: str) -> str:
    markdown = guarded(escape(defused(text)))
    if posing := _POSING.match(markdown):
        return f"&#{ord(posing[1] or posing[2])};{markdown[posing.end() :]}"
    return markdown
