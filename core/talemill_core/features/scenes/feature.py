"""How scenes and chaos are shown."""

from collections import deque
from collections.abc import Iterator, Sequence

from talemill_core.features.scenes import commands
from talemill_core.features.scenes.events import ChaosSet, SceneEnded, SceneStarted
from talemill_core.kernel.feature import Feature, Summary
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import brief, counted, shorten

_RECAP_SCENES = 3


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
    events = (event for page in reversed(pages) for event in page.entry.events)
    latest = deque(commands.with_summaries(events), maxlen=_RECAP_SCENES)
    if game.premise.number and not (latest and latest[0][0].number == game.premise.number):
        yield line("It began: ", Role.TEXT(brief(game.premise.setup)))
    yield from (commands.show_scene(*pair) for pair in latest)


SCENES = Feature(
    area="Scenes",
    commands=(
        commands.start_scene,
        commands.end_scene,
        commands.list_scenes,
        commands.show_chaos,
        commands.set_chaos,
    ),
    events=(SceneStarted, SceneEnded, ChaosSet),
    summary=_summary,
    shorthand=commands.in_full,
    recap=_recap,
    recap_order=0,
)
