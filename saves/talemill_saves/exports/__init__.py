"""The journal as a document: Markdown, Lonelog or HTML, in full or as the story alone."""

from collections.abc import Iterator

from talemill_saves.exports import lonelog, markdown
from talemill_saves.exports.book import Book

__all__ = ["Book", "write"]


def write(form: str, book: Book) -> Iterator[str]:
    """The document, in pieces to be written one after another."""
    if form == "html":
        from talemill_saves.exports import webpage  # loads Jinja

        return webpage.write(book)
    return {"markdown": markdown.write, "lonelog": lonelog.write}[form](book)
