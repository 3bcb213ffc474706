"""How scenes and chaos are shown."""

from collections.abc import Iterator, Sequence
from itertools import islice

from talemill_core.features.scenes import commands
from talemill_core.features.scenes.events import ChaosSet, SceneEnded, SceneStarted
from talemill_core.kernel.feature import Feature, Summary
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import brief, counted, shorten

_RECAP_SCENES = 6


def _headline(game: Game) -> Line:
    scene = game.scene
    chaos = Role.FAINT(f"  chaos {game.chaos}")
    if not scene.number:
        return line("No scene yet.", chaos)
    title = Role.HEADING(f"Scene {scene.number}{'' if scene.running else ' (ended)'}: ")
    return line(title, Role.TEXT(shorten(scene.setup, 200)), chaos)


def _summary(game: Game, now: int) -> Summary:
    number = game.scene.number
    return Summary(
        headline=_headline(game),
        fields={"chaos": game.chaos, "scene": number},
        toolbar=[f"scene {number}" if number else "no scene", f"chaos {game.chaos}"],
    )


def _recap(game: Game, pages: Sequence[Page]) -> Iterator[Line]:
    scenes = counted(game.scene.number, "scene")
    yield line(Role.HEADING("The story so far"), Role.FAINT(f"  {scenes}, chaos {game.chaos}"))
    yield from reversed(list(islice(_scenes(pages), _RECAP_SCENES)))


def _scenes(pages: Sequence[Page]) -> Iterator[Line]:
    """Newest first."""
    summary = ""
    for event in (event for page in pages for event in reversed(page.entry.events)):
        if isinstance(event, SceneEnded):
            summary = event.summary
        elif isinstance(event, SceneStarted):
            yield line(
                f"{event.number}. ",
                Role.TEXT(shorten(event.setup, 80)),
                Role.FAINT(f" ({event.verdict.text})") if event.outcome else "",
                Role.TEXT(f" → {brief(summary)}") if summary else "",
            )
            summary = ""


SCENES = Feature(
    area="Scenes",
    commands=(commands.start_scene, commands.end_scene, commands.show_chaos, commands.set_chaos),
    events=(SceneStarted, SceneEnded, ChaosSet),
    summary=_summary,
    recap=_recap,
    recap_order=0,
)
