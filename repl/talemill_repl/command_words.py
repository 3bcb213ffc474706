"""Dividing the command in $EDITOR or $PAGER into its words."""

import os
import shlex


def command_words(command: str, *, windows: bool = os.name == "nt") -> list[str]:
    """Raises ValueError if a quote is left open."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if windows:  # where a backslash or an apostrophe is just part of a path
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)
