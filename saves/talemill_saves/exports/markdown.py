"""The book as Markdown."""

from collections.abc import Iterator

from talemill_core.kernel.appendix import Atlas, Chains, Register
from talemill_core.kernel.event import EventKind
from talemill_core.text.reply import Role, line, plain
from talemill_saves.exports.book import Book, Passage, title_of
from talemill_saves.exports.chapters import chapters
from talemill_saves.exports.journal_index import indexed
from talemill_saves.exports.markup import Rewrite, escape, guarded, inline, wrapped

_BREAK = "  \n"
_ASIDES = {EventKind.OPENING, EventKind.QUESTION, EventKind.RUMOR, EventKind.MOVE}


def write(book: Book) -> Iterator[str]:
    yield f"# {escape(book.title)}\n"
    for scene, passages, _ in chapters(book):
        if scene:
            title = ": ".join(filter(None, [f"Scene {scene.number}", escape(title_of(scene))]))
            yield f"\n## {title}\n"
        for passage in passages:
            yield from passage_text(passage, book.story)
    with indexed(book) as index:
        for section in index.appendices():
            if isinstance(section, Atlas):  # a picture, whose facts the other sections hold too
                continue
            yield f"\n## {section.title}\n"
            yield from _register(section) if isinstance(section, Register) else _chains(section)


def passage_text(passage: Passage, story: bool, rewrite: Rewrite | None = None) -> Iterator[str]:
    quote = "> " if story and passage.kind in _ASIDES else ""
    for lines in _paragraphs(passage, story, rewrite):
        yield f"\n{_BREAK.join(quote + guarded(told) for told in lines)}\n"


def _paragraphs(passage: Passage, story: bool, rewrite: Rewrite | None) -> list[list[str]]:
    if passage.undone:
        struck = [wrapped("~~", inline(told)) for told in passage.lines]
        paragraphs = [[told for told in struck if told] or [""]]
        paragraphs[0][0] += " " + wrapped("*", escape(f"({passage.undone})"))
    elif passage.kind is EventKind.ACTION or (
        story and passage.kind is EventKind.ENDING and not rewrite
    ):
        lines = passage.paragraphs
        paragraphs = [[wrapped("*", escape(plain(told))) for told in run] for run in lines]
    else:
        paragraphs = [[inline(told, rewrite) for told in run] for run in passage.paragraphs]
    paragraphs = paragraphs or [[""]]
    paragraphs[0][0] = _lead(passage, story) + paragraphs[0][0].lstrip()
    paragraphs[-1] += map(inline, passage.workings)
    return paragraphs


def _lead(passage: Passage, story: bool) -> str:
    number = f"`#{passage.id}`" if passage.id else ""
    colon = "" if passage.kind is EventKind.ACTION else ":"
    maker = wrapped("**", escape(passage.maker + colon)) if passage.maker else ""
    arrow = "⇒" if passage.kind is EventKind.INTERPRETATION and not story else ""
    return "".join(f"{part} " for part in (number, maker, arrow) if part)


def _register(register: Register) -> Iterator[str]:
    for subtitle, listings in register.groups.items():
        yield f"\n### {subtitle}\n\n"
        for one in listings:
            described = line(
                Role.NAME(one.name),
                f" ({one.qualities})" if one.qualities else "",
                f": {one.note}" if one.note else "",
                Role.FAINT(f" ({one.history})") if one.history else "",
            )
            yield f"- {guarded(inline(described))}\n"


def _chains(section: Chains) -> Iterator[str]:
    for chain in section.chains:
        yield f"\n### {escape(chain.title)}\n\n"
        if chain.circumstances:
            yield f"{wrapped('*', escape(chain.circumstances))}\n\n"
        for number, link in enumerate(chain.links, 1):
            told = line(f"“{link.text}” ", Role.FAINT(f"({link.credit})"))
            yield f"{number}. {inline(told)}\n"
