"""What Windows needs of the terminal, as far as it can be shown elsewhere."""

import io
import os
import sys

import pytest
from prompt_toolkit.output import DummyOutput

from talemill_core.text.reply import Role, line
from talemill_repl import output
from talemill_repl.command_words import command_words
from talemill_repl.progress import ProgressLine


@pytest.mark.parametrize(
    ("command", "windows", "words"),
    [
        (r"C:\Windows\notepad.exe", True, [r"C:\Windows\notepad.exe"]),
        (r'"C:\Program Files\Vim\vim.exe" -n', True, [r"C:\Program Files\Vim\vim.exe", "-n"]),
        (r"\\nas\O'Brien\#1\ed.exe", True, [r"\\nas\O'Brien\#1\ed.exe"]),
        (r"/opt/My\ Editor -c 'set tw=0' #1", False, ["/opt/My Editor", "-c", "set tw=0", "#1"]),
    ],
)
def test_a_command_is_divided_as_its_system_would(command, windows, words):
    assert command_words(command, windows=windows) == words


def test_an_open_quote_in_the_editor_is_refused(open_prompt):
    open_prompt(EDITOR='"vim').play("note", "A quote is left open")


def test_a_console_without_colour_codes_gets_none(monkeypatch):
    class Console(DummyOutput):
        """Like the old Windows console, which takes its colours through calls."""

        def write(self, data):
            written.append((self.is_bold, data))

        def set_attributes(self, attrs, color_depth):
            self.is_bold = attrs.bold

        def reset_attributes(self):
            self.is_bold = False

    class Screen(io.StringIO):
        def isatty(self):
            return True

    written = []
    monkeypatch.setattr(output, "_ON_WINDOWS", True)
    monkeypatch.setattr(sys, "stdout", Screen())
    monkeypatch.setattr(output, "_screen", lambda: os.terminal_size((80, 24)))
    monkeypatch.setattr("prompt_toolkit.shortcuts.utils.create_output", lambda **_: Console())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    output.TerminalOutput(ProgressLine()).show([line(Role.NAME("Wren"), " <b>waits</b>")])
    assert "".join(text for _, text in written) == "Wren <b>waits</b>\r\n"
    assert "".join(text for is_bold, text in written if is_bold) == "Wren"
    assert sys.stdout.getvalue() == ""


def test_a_command_that_writes_to_a_pipe_does_not_import_prompt_toolkit(talemill):
    talemill.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    imports = talemill.run("roll", "d6").stderr.decode()
    assert "talemill_repl.output" in imports
    assert "prompt_toolkit" not in imports
