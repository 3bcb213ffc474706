"""The words of an `export` line, which may come in any order."""

import re
from itertools import takewhile

from talemill_core.kernel.arguments import Argument, ArgumentKind, choices
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import SCENE_SPAN, after_colon
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import ascii_punctuation, fold, listed, nearest, tidy

_FORMATS = ("markdown", "html", "lonelog", "obsidian", "json")
BY_SUFFIX = {"md": "markdown", "html": "html", "htm": "html", "json": "json"}
_OPTIONS = ("story", "secrets")
_ENDS_IN_SUFFIX = Regex(r"\.\w+\W?$")


def _split_options(game: Game, rest: str) -> tuple[str, str]:
    """Around the format, or after a file's suffix: `dark secrets` is a path, and no request."""
    words = after_colon(rest).split()
    options = set()
    for at in (0, 0, 1, 1):
        if words[1:] and fold(words[at]) in _OPTIONS:
            options.add(fold(words.pop(at)))
    closing = list(takewhile(_OPTIONS.__contains__, map(fold, reversed(words))))
    before = words[: len(words) - len(closing)]
    if before and _ENDS_IN_SUFFIX.search(before[-1]):
        words, options = before, options | set(closing)
    return " ".join(options), " ".join(words)


def _split_format(game: Game, rest: str) -> tuple[str, str]:
    word, _, after = rest.partition(" ")
    form = BY_SUFFIX.get(fold(word).rstrip(":"), fold(word).rstrip(":"))
    if form in _FORMATS:
        return form, after
    meant = nearest(word, _FORMATS) if after else None
    if not meant and "." in rest and (form := BY_SUFFIX.get(fold(rest.rpartition(".")[2]), "")):
        return form, rest
    advice = f"Did you mean {meant}?" if meant else f"Choose {listed(_FORMATS, 'or')}."
    raise Refusal(f"Say the format, as in `export html tale.html`. {advice}")


EXPORT_FORMAT = Argument(
    "|".join(_FORMATS),
    ArgumentKind.WORD,
    _split_format,
    choices=choices(
        html="one page to post or print",
        markdown="for notes apps",
        lonelog="solo-play notation",
        obsidian="a folder of linked notes",
        json="the whole history, to import again",
    ),
)
EXPORT_OPTIONS = Argument(
    "story] [secrets",
    ArgumentKind.WORD,
    _split_options,
    choices=choices(story="without the dice", secrets="with unrevealed secrets"),
    optional=True,
    split_first=True,
)


def _split_scenes(game: Game, rest: str) -> tuple[str, str]:
    """Before the path, or after its suffix. A quoted path keeps all its words."""
    plain = ascii_punctuation(rest)
    span = re.search(rf"(?i)(?<!\S){SCENE_SPAN}(?!\S)", plain.partition('"')[0]) or re.search(
        rf"(?i)(?<=\" ){SCENE_SPAN}$", plain
    )
    return (span[0], tidy(rest[: span.start()] + rest[span.end() :])) if span else ("", rest)


EXPORT_SCENES = Argument(
    "scenes 3-5", ArgumentKind.WORD, _split_scenes, optional=True, split_first=True
)
