"""How long work reports on itself."""

from collections.abc import Callable

# Called for each entry with its id, what is being done, and the share that is done. After a
# stretch that was only scanned, the id is 0.
Progress = Callable[[int, str, float], None]


def silent(entry_id: int, doing: str, done: float) -> None:
    """For a daemon, or a pipe."""
