"""What can go wrong, by whose doing."""


class Refusal(Exception):
    """A line that can't be played. Nothing has changed.

    The message is for the player: it names the cause and the cure. A command to type stands in
    `backticks`, so that chat can put its prefix before it.
    """


class Orphaned(Exception):
    """An entry builds on something that the campaign lacks, as after damage to its file."""
