"""`log` and `find`. Each streams, however long the campaign."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from talemill_core.kernel.arguments import PROSE, Argument, ArgumentKind, choices
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.game import require_scenes
from talemill_core.kernel.pages import Page, of_scenes, oldest_first
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import scene_span, unquoted, whole_number
from talemill_core.text.reply import Line, Reply, Role, line
from talemill_core.text.strings import fold, quote, tidy

DEFAULT_LOG = 10


def listing(heading: Sequence[Line], pages: Callable[[], Iterable[Page]], if_none: str) -> Reply:
    def lines() -> Iterator[Line]:
        yield from heading
        page = None
        for page in pages():
            yield from page.show()
        if page is None:
            yield line(if_none)

    # A generator function's result reads nothing until `--json` asks for it.
    def entries() -> Iterator[dict[str, object]]:
        yield from (page.fields() for page in pages())

    return Reply(lines(), {"entries": entries()})


@Command(
    "log",
    (
        Argument(
            "COUNT|all|from ID|scene NUMBER",
            ArgumentKind.WORD,
            choices=choices(all="every entry", scene="one scene, or a run such as 3-5"),
            optional=True,
        ),
    ),
    "Show the latest entries of the journal",
    ("log", "log 20", "log all", "log from 3", "log scene 1"),
    aliases=("journal", "history"),
    access=Access.LOOK,
)
def log(context: Context, text: str) -> Reply:
    last = context.ledger.last_id
    word = fold(text)
    if span := scene_span(word):
        require_scenes(context.game, span)
        return listing([], lambda: of_scenes(oldest_first(context.archive), *span), "It is empty.")
    number = whole_number(word.removeprefix("from ")) if word else DEFAULT_LOG
    if word == "all":
        first = 1
    elif number is None or number < 1:
        raise Refusal("Say how much: `log 20`, `log all`, `log from 120` or `log scene 3`.")
    else:
        first = number if word.startswith("from ") else max(1, last - number + 1)
    heading = [line(Role.HEADING(f"The journal, #{first} to #{last}"))] if first <= last else []
    nothing = f"The journal ends at #{last}." if last else "The journal is empty."
    return listing(heading, lambda: oldest_first(context.archive, first), nothing)


@Command(
    "find",
    (PROSE.but(read=lambda _, text: unquoted(text)),),
    "Search the journal, ignoring case and accents",
    ("find ravenhall",),
    aliases=("search",),
    access=Access.LOOK,
)
def find(context: Context, text: str) -> Reply:
    wanted = fold(text)
    longest_word = max(re.findall(r"[^\W\d_]+", wanted), key=len, default="")

    def found() -> Iterator[Page]:
        for page in oldest_first(context.archive):
            if longest_word and not page.has_letters(longest_word):  # the quick test
                continue
            is_match = wanted == longest_word or wanted in fold(tidy(page.text))
            if is_match and not page.entry.event.housekeeping:
                yield page

    return listing([line(Role.HEADING(f"Entries with {quote(text)}"))], found, "None.")
