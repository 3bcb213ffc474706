"""Where the `talemill` program starts."""

from collections.abc import Sequence

from talemill_repl.loading import collector_paused


def main(arguments: Sequence[str] | None = None) -> int:
    with collector_paused():
        from talemill_repl.program import run

    return run(arguments)
