"""The interactive prompt."""

import asyncio
import os
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app, run_in_terminal
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.styles import Style

from talemill_core.catalogue import FEATURES, GRAMMAR
from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.context import CompletionContext
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import whole_number
from talemill_core.text.reply import Line, Role, line, prose
from talemill_core.text.strings import printable, shorten
from talemill_core.views.status import toolbar
from talemill_repl.completer import COMPLETIONS, GrammarCompleter
from talemill_repl.dispatch import play_line
from talemill_repl.greeting import greeting
from talemill_repl.keys import key_bindings
from talemill_repl.loading import collector_paused
from talemill_repl.output import TerminalOutput
from talemill_repl.prose import is_prose, remark_on
from talemill_repl.session import Session
from talemill_saves.errors import Unusable

_POLL = 0.5  # seconds between looks at the file, for what others have played
_STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "auto-suggestion": "#888888",
        "completion-menu.completion.current": "noreverse bold bg:ansicyan ansiblack underline",
    }
)


class Prompt:
    """Reads lines with prompt_toolkit, and shows what others play in between."""

    def __init__(self, session: Session, output: TerminalOutput) -> None:
        self._session = session
        self._output = output
        self._trouble = ""  # the last complaint about the file, which needs making only once
        self._summary: tuple[Game, str] | None = None

    def run(self, first_line: str = "") -> int:
        session = self._session
        if first_line:
            play_line(session, first_line, self._output)
        try:
            session.campaign  # noqa: B018 (opening it may be refused)
        except Refusal as refusal:
            self._output.show([prose(str(refusal))])
            return 1
        session.watching = True
        self._output.show(self._news())
        if not self._trouble and not first_line:
            self._output.show(greeting(session))
        with collector_paused():
            reader, last_purge = self._reader(), session.campaign.ledger.last_purge
        while not session.finished:
            if last_purge != session.campaign.ledger.last_purge:  # which changed the history
                reader, last_purge = self._reader(), session.campaign.ledger.last_purge
            try:
                # Ctrl-C comes as a key, and a handler for the signal would load ctypes.
                typed = reader.prompt(pre_run=self._start_watching, handle_sigint=False)
                self._play(typed)
            except KeyboardInterrupt:
                self._output.show([])  # which wipes any progress bar
            except EOFError:
                break
        return int(bool(self._trouble))

    def _reader(self) -> PromptSession[str]:
        return PromptSession(
            lambda: [("class:prompt", f"{shorten(printable(self._session.campaign.name), 30)}> ")],
            completer=GrammarCompleter(self._completion_context),
            history=self._history(),
            auto_suggest=AutoSuggestFromHistory(),
            bottom_toolbar=self._toolbar,
            key_bindings=key_bindings(),
            style=_STYLE,
            include_default_pygments_style=False,
            enable_open_in_editor=True,
            enable_suspend=True,
            reserve_space_for_menu=7,
        )

    def _history(self) -> History:
        path = self._session.store.folder / "history"
        try:
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        except OSError:
            return InMemoryHistory()
        return _ForgivingHistory(path)

    def _play(self, typed: str) -> None:
        if wanted := _wants_editor(typed):
            from talemill_repl.editor import write_in_editor

            write_in_editor(self._session, self._output, *wanted)
            return
        if not typed.strip() and self._session.tutorial:
            typed = self._session.tutorial.suggestion
            self._output.show([line(Role.COMMAND(typed))])
        for command in _commands_in(typed):
            self._output.show(self._news())
            if is_prose(command, game := self._session.campaign.ledger.game):
                play_line(self._session, f"note: {command}", self._output, remark_on(command, game))
                continue
            if not play_line(self._session, command, self._output) and command != typed:
                self._output.show([line("The rest of what you pasted was not played.")])
                break
        self._output.show(self._news())

    def _completion_context(self) -> CompletionContext:
        store = self._session.store
        return CompletionContext(self._session.campaign.ledger.game, store.library, store.names)

    def _toolbar(self) -> str:
        game = self._session.campaign.ledger.game
        if self._summary is None or self._summary[0] is not game:  # this runs at every key
            self._summary = (game, printable(toolbar(FEATURES, game)))
        text = COMPLETIONS.forecast(get_app().current_buffer.text, game) or self._summary[1]
        return shorten(f" {text}", get_app().output.get_size().columns - 1)

    def _news(self) -> list[Line]:
        try:
            lines = self._session.news()
        except Unusable as refusal:
            known, self._trouble = self._trouble, str(refusal)
            return [] if known == self._trouble else [prose(self._trouble, Role.ALERT)]
        self._trouble = ""
        return lines

    def _start_watching(self) -> None:
        get_app().create_background_task(self._watch())

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL)
            if self._session.campaign.has_changed() and (lines := self._news()):
                await run_in_terminal(lambda: self._output.show(lines))


class _ForgivingHistory(FileHistory):
    def store_string(self, string: str) -> None:
        with suppress(OSError):  # on a full disk, the command's own refusal says what matters
            super().store_string(string)


def _wants_editor(typed: str) -> tuple[str, int | None] | None:
    """For a command whose lines of text are left out: its words, and any entry that it names."""
    request = GRAMMAR.recognise(typed.strip())
    if request is None or not request.command.takes(ArgumentKind.LINES):
        return None
    *before, text = request.texts(Game())
    entry_id = whole_number(before[0]) if before else None
    return None if text or (before and not entry_id) else (request.command.words, entry_id)


def _commands_in(typed: str) -> list[str]:
    """Pasted lines are a command each, until a note, which takes the rest."""
    lines = typed.split("\n")
    for at, text in enumerate(lines):
        request = GRAMMAR.recognise(text.strip())
        if request and request.command.takes(ArgumentKind.LINES):
            lines[at:] = ["\n".join(lines[at:])]
            break
    return [text for text in lines if text.strip()]
