"""The book as one HTML page that needs nothing else."""

from collections.abc import Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from talemill_core.kernel.appendix import Atlas, Chains, Register, Route
from talemill_core.kernel.event import EventKind
from talemill_core.kernel.game import MAX_CHAOS, Side
from talemill_core.text.reply import DICE_ROLES, Line, Role, Span, plain
from talemill_core.text.strings import counted, listed, printable, shorten
from talemill_saves.exports.book import Book, Passage, around_dice, title_of
from talemill_saves.exports.chapters import chapters
from talemill_saves.exports.chart import chart
from talemill_saves.exports.journal_index import indexed
from talemill_saves.exports.map_layout import Layout, lay_out

_TAGS = {Role.STRUCK: "del", Role.NAME: "b", Role.HEADING: "b"}
_TWO_LINES = 80  # characters, at the page's widest


def write(book: Book) -> Iterator[str]:
    game = book.game
    with indexed(book) as index:
        appendices = list(index.appendices())
        yield from (
            _environment()
            .get_template("book.html")
            .generate(
                book=book,
                heroes=listed((one.name for one in game.active(Side.PC)), most=6),
                index=index,
                atlases=[(one, lay_out(one)) for one in appendices if isinstance(one, Atlas)],
                chains=[one for one in appendices if isinstance(one, Chains)],
                registers=[one for one in appendices if isinstance(one, Register)],
                chart=chart(index.headings(), index.scene_count, game.chaos),
                chapters=chapters(book),
                max_chaos=MAX_CHAOS,
            )
        )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        classes=_classes,
        shorten=shorten,
        places_on=_places_on,
        counted=counted,
        lines=_lines,
        paragraphs=_paragraphs,
        title_of=title_of,
    )
    return environment


def _places_on(route: Route, layout: Layout) -> dict[int, list[int]]:
    """Each place that the story touches, with the numbers of the steps that end there."""
    starts = (route.start, *(step.from_key for step in route.steps))
    numbers: dict[int, list[int]] = {key: [] for key in starts if key and key in layout.spots}
    for number, step in enumerate(route.steps, 1):
        numbers.setdefault(step.place_key or 0, []).append(number)
    return numbers


def _classes(passage: Passage) -> str:
    """A drop capital needs lines to drop into."""
    roomy = passage.kind is EventKind.PROSE and len(plain(passage.lines[0])) > _TWO_LINES
    return f"entry {passage.kind}{' roomy' * roomy}"


def _paragraphs(passage: Passage) -> list[list[Line]]:
    if passage.kind is EventKind.RUMOR:  # its lines are long, and each is a voice of its own
        return [[told] for told in passage.lines]
    return passage.paragraphs or [[]]


def _lines(lines: list[Line]) -> Markup:
    """Not a macro: this runs for every span of the journal."""
    return Markup("<br>\n".join(map(_line, lines)))


def _line(spans: Line) -> str:
    lead, dice, tail = ("".join(map(_span, part)) for part in around_dice(spans))
    return f'{lead}<span class="dice">{dice}</span>{tail}' if dice else lead


def _span(span: Span) -> str:
    text, role = str(escape(printable(span.text))), span.role
    if role is Role.PLAIN:
        return text
    if role in DICE_ROLES and text.startswith("["):  # a box takes the place of the brackets
        return f'<span class="{role} held">{text.strip("[]")}</span>'
    tag = _TAGS.get(role, "span")
    return f'<{tag} class="{role}">{text}</{tag}>'
