"""How each story got from its truth to the way it is told now, read from the journal."""

from collections import defaultdict
from collections.abc import Iterator

from talemill_core.features.rumors.exploits import quoted
from talemill_core.features.rumors.naming import EXPLOIT, find_exploit, retired, wordings
from talemill_core.kernel.appendix import Chain, ChainLink, Chains, Timeline, remarks
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Ref, Version
from talemill_core.kernel.game import Exploit, Game
from talemill_core.kernel.pages import Archive, standing_with_scenes
from talemill_core.text.parsing import matches, pick, whole_number
from talemill_core.text.reply import Line, Reply, Role, line
from talemill_core.text.strings import listed

_DEEPEST = 8  # indents


def _find_even_if_retired(context: Context, wanted: str) -> Exploit:
    game = context.game
    on_charter = whole_number(wanted) is not None or matches(wanted, wordings(game.charter))
    if not on_charter and matches(wanted, retired(game)):
        return pick(wanted, retired(game), "exploit")
    return find_exploit(game, wanted)


@Command(
    "rumor history",
    (EXPLOIT.but(read=_find_even_if_retired),),
    "Trace a story from its truth to the way it is told now",
    ("rumor history 1",),
    detail="A retired exploit is found by some of its words.",
    access=Access.LOOK,
)
def history(context: Context, exploit: Exploit) -> Reply:
    return Reply(_trace(context.archive, exploit))


def _trace(archive: Archive, exploit: Exploit) -> Iterator[Line]:
    yield line(
        Role.HEADING("The boast: " if exploit.is_boast else "The truth: "), quoted(exploit.truth)
    )
    ref = Ref("exploit", exploit.key)
    versions = [
        (scene, one)
        for scene, entry in standing_with_scenes(archive)
        for event in entry.events
        for one in event.versions()
        if one.ref == ref and not one.is_origin
    ]
    for depth, scene, one in _branches(versions):
        when = f"scene {scene}" if scene else "before the first scene"
        where = ", ".join(
            filter(None, [one.place, when, "only there" * (one.is_local and not one.from_key)])
        )
        lead = "  " * min(depth, _DEEPEST) + "→ "
        yield line(lead, quoted(one.text), Role.FAINT(f"  {one.source} ({where})"))
    same = exploit.told == exploit.truth
    yield line(
        Role.HEADING(
            "Now told at large: " if any(one.from_key for _, one in versions) else "Now told: "
        ),
        "as it happened." if same else quoted(exploit.told),
    )


def _branches(versions: list[tuple[int, Version]]) -> Iterator[tuple[int, int, Version]]:
    """Each with its depth, and below the version that it grew from."""
    latest_in: dict[int | None, int] = {}
    children: defaultdict[int | None, list[int]] = defaultdict(list)
    for at, (_, one) in enumerate(versions):
        children[latest_in.get(one.from_key or one.place_key or 0)].append(at)
        if one.place_key:
            latest_in[one.place_key] = at
    stack = [(0, at) for at in reversed(children[None])]
    while stack:
        depth, at = stack.pop()
        yield depth, *versions[at]
        stack += ((depth + 1, child) for child in reversed(children[at]))


def appendix(game: Game, timeline: Timeline) -> list[Chains]:
    chains = (
        Chain(one.truth, not one.retired, _circumstances(game, one), _links(one, timeline))
        for one in game.exploits.values()
    )
    return [Chains("Rumors", chains)] if game.exploits else []


def _circumstances(game: Game, exploit: Exploit) -> str:
    involved = listed(game.cast[key].name for key in exploit.involved)
    return remarks(
        f"for {game.cast[exploit.giver].name}" if exploit.giver else "",
        f"with {involved}" if involved else "",
        "passed out of memory" * exploit.retired,
    )


def _links(exploit: Exploit, timeline: Timeline) -> Iterator[ChainLink]:
    now = "as last told" if exploit.retired else "as told now"
    latest = ChainLink("truth", exploit.truth, "the boast" if exploit.is_boast else "the truth")
    for scene, one in timeline.versions(Ref("exploit", exploit.key)):
        if one.is_origin:
            continue
        yield latest
        when = f"scene {scene}" if scene else ""
        credit = remarks(
            one.source, one.place, when, "only there" * (one.is_local and not one.from_key)
        )
        latest = ChainLink("local" if one.is_local else "retold", one.text, credit)
    if latest.stage == "local" or latest.text != exploit.told:
        yield latest
        yield ChainLink("now", exploit.told, now)
    else:
        yield ChainLink("now", latest.text, remarks(latest.credit, now))
