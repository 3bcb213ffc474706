"""Tab at the prompt."""

import re
from collections.abc import Callable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from talemill_core.kernel.command import CompletionContext
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import printable, shorten
from talemill_core.views.completion import suggestions

_BEFORE_PATH = re.compile(
    r"(?i)\s*(campaign (backup|import)|table import|export \w+( story| secrets)*) +"
)


class GrammarCompleter(Completer):
    def __init__(self, completion_context: Callable[[], CompletionContext]) -> None:
        self._completion_context = completion_context
        self._paths = PathCompleter(expanduser=True)

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if lead := _BEFORE_PATH.match(typed):
            yield from self._paths.get_completions(Document(typed[lead.end() :]), event)
            return
        try:
            found = suggestions(typed, self._completion_context())
        except Refusal:  # an unreadable table library; the command itself will say so
            return
        for text, replaces, description in found:
            yield Completion(
                printable(text),
                -replaces,
                display=shorten(printable(text).removesuffix(": "), 40),
                display_meta=shorten(printable(description), 60),
            )
