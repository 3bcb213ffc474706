"""What can go wrong, by whose doing."""

from collections.abc import Mapping


class Refusal(Exception):
    """A line that can't be played. Nothing has changed.

    The message is for the player: it names the cause and the cure. A command to type stands in
    `backticks`, so that chat can put its prefix before it. `data` holds any fields for `--json`.
    """

    def __init__(self, message: str, *, data: Mapping[str, object] | None = None) -> None:
        super().__init__(message)
        self.data = data or {}


class Orphaned(Exception):
    """An entry builds on something that the campaign lacks, as after damage to its file."""
