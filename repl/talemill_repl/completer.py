"""Tab at the prompt."""

from collections.abc import Callable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from talemill_core.catalogue import FEATURES, GRAMMAR
from talemill_core.kernel.context import CompletionContext
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import printable, shorten
from talemill_core.views.completion import Completions

COMPLETIONS = Completions(GRAMMAR, FEATURES)


class GrammarCompleter(Completer):
    def __init__(self, completion_context: Callable[[], CompletionContext]) -> None:
        self._completion_context = completion_context
        self._paths = PathCompleter(expanduser=True)

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if (path := COMPLETIONS.path_so_far(typed)) is not None:
            yield from self._paths.get_completions(Document(path), event)
            return
        try:
            found = COMPLETIONS.suggestions(typed, self._completion_context())
        except Refusal:  # an unreadable table library; the command itself will say so
            return
        for one in found:
            yield Completion(
                printable(one.text),
                -one.replaces,
                display=shorten(printable(one.text).removesuffix(": "), 40),
                display_meta=shorten(printable(one.description), 60),
            )
