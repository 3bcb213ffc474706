"""Commands that give a room its own story to read. The relay carries them out."""

from typing import NamedTuple

from talemill_core.features.export_options import BY_SUFFIX, EXPORT_SCENES
from talemill_core.kernel.arguments import Argument, ArgumentKind, choices
from talemill_core.kernel.command import Access, Command, Request
from talemill_core.kernel.context import Venue
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Game, require_scenes
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import scene_span
from talemill_core.text.strings import fold, quote

_FORMATS = ("html", "markdown", "lonelog")


class ExportOrder(NamedTuple):
    """An export that a room may have. There is no way to order its secrets."""

    form: str = "html"
    story: bool = False
    scenes: tuple[int, int] | None = None


_FORM_AND_STORY = Argument(
    f"{'|'.join(_FORMATS)}] [story",
    ArgumentKind.WORD,
    choices=choices(html="one page to read", markdown="for notes apps", lonelog="in notation"),
    optional=True,
)

STORY = Command(
    "story",
    (),
    "Get the link to this campaign's page",
    ("story",),
    detail="The page follows the game, without the dice or any secret. Anyone who has the link can "
    "read it. There is one only if the relay's host has set it up.",
    access=Access.LOOK,
    only_in=Venue.CHAT,
)
UPLOAD = Command(
    "export",
    (_FORM_AND_STORY, EXPORT_SCENES),
    "Get the journal as a file, in a Matrix room",
    ("export html", "export markdown story"),
    detail="With story, the dice are left out. Unrevealed secrets always are.",
    access=Access.LOOK,
    only_in=Venue.CHAT,
)

# It follows FILES, so that completion finds the terminal's `export` first.
SHARING = Feature(area="Files", commands=(STORY, UPLOAD))


def order_in(request: Request, game: Game) -> ExportOrder:
    text, scenes = request.texts(game)
    words = [BY_SUFFIX.get(word, word) for word in fold(text).replace(":", " ").split()]
    if {"secret", "secrets"} & {*words}:
        raise Refusal("An export with secrets can be made only in the terminal.")
    form, *others = [word for word in words if word != "story"] or ["html"]
    if unclear := others if form in _FORMATS else [form]:
        raise Refusal(
            f"{quote(unclear[0])} is unclear. In chat, say `export html` or `export markdown`, "
            "perhaps with story or scenes 3-5. Paths and other formats work only in the terminal."
        )
    if span := scene_span(scenes):
        require_scenes(game, span)
        span = span[0], min(span[1], game.scene.number)
    return ExportOrder(form, "story" in words, span)
