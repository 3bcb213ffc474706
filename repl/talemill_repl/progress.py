"""A line on the terminal that shows long work moving."""

import sys
from time import monotonic

_EVERY = 512  # entries between looks at the clock
_AFTER = 0.5  # seconds of work with nothing printed
_WIDTH = 20


class ProgressLine:
    def __init__(self) -> None:
        self._muted = not sys.stderr.isatty()
        self._due: float | None = None
        self._showing = False

    def __call__(self, entry_id: int, doing: str, done: float) -> None:
        if entry_id % _EVERY or self._muted:
            return
        now = monotonic()
        if self._due is None:
            self._due = now + _AFTER
        elif now >= self._due:
            self._due, self._showing = now + 0.1, True
            bar = "█" * round(done * _WIDTH)
            _overwrite(f"{doing} {bar:░<{_WIDTH}} {done:4.0%}")

    def clear(self) -> None:
        """Call before printing anything."""
        if self._showing:
            _overwrite("")
        self._due, self._showing = None, False


def _overwrite(text: str) -> None:
    from prompt_toolkit.output import create_output  # only long work pays for the import

    terminal = create_output(sys.stderr)
    terminal.write(f"\r{text}")
    terminal.erase_end_of_line()
    terminal.flush()
