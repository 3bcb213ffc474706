"""How tracks are shown, and the character sheet."""

from collections.abc import Iterable, Iterator, Sequence

from talemill_core.features.cast.events import portrait
from talemill_core.features.cast.names import ANY_CHARACTER
from talemill_core.features.tracks import commands
from talemill_core.features.tracks.events import TrackAdded, TrackRemoved, TrackSet, show_value
from talemill_core.features.tracks.names import in_play, own_character
from talemill_core.kernel.appendix import Listing, Register, Section, Timeline
from talemill_core.kernel.arguments import Choice
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Ref
from talemill_core.kernel.feature import Feature, Summary
from talemill_core.kernel.game import Character, Game, Side, Track
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, Reply, Role, line, prose

_OWNERS_SHOWN = 6


def _by_owner(game: Game) -> dict[int | None, list[Track]]:
    """The player characters first, and then the party."""
    grouped: dict[int | None, list[Track]] = {one.key: [] for one in game.active(Side.PC)}
    grouped[None] = []
    for track in in_play(game):
        grouped.setdefault(track.owner, []).append(track)
    return grouped


def _values(tracks: Iterable[Track]) -> str:
    return ", ".join(f"{one.name} {show_value(one.value, one.maximum)}" for one in tracks)


def _row(game: Game, owner: int | None, tracks: Iterable[Track]) -> Line:
    return line(Role.NAME(game.cast[owner].name if owner else "The party"), ": ", _values(tracks))


def _summary(game: Game, now: int) -> Summary:
    grouped = _by_owner(game) if game.tracks else {}  # the toolbar asks often, so spare the cast
    held = [pair for pair in grouped.items() if pair[1]]
    lines = [_row(game, *pair) for pair in held[:_OWNERS_SHOWN]]
    if len(held) > _OWNERS_SHOWN:
        lines.append(prose(f"And {len(held) - _OWNERS_SHOWN} more with tracks: `sheet NAME`"))
    fields = [
        {
            "owner": game.cast[one.owner].name if one.owner else None,
            "name": one.name,
            "value": one.value,
            "max": one.maximum,
        }
        for one in in_play(game)
    ]
    mine = game.group.characters.get("") or next(iter(grouped), None)
    toolbar = [_values(tracks[:3]) for owner, tracks in held if owner in (mine, None)]
    return Summary(lines, {"tracks": fields}, reminders=lines[:3], toolbar=toolbar)


def _recap(game: Game, pages: Sequence[Page]) -> Iterator[Line]:
    for owner, tracks in _by_owner(game).items():
        if owner and game.cast[owner].side is Side.PC:
            one = game.cast[owner]
            qualities = Role.FAINT(f" ({', '.join(one.qualities)})") if one.qualities else ""
            yield line(Role.NAME(one.name), f": {_values(tracks)}" if tracks else "", qualities)
        elif tracks and not owner:
            yield _row(game, owner, tracks)


def _dossier(game: Game, ref: Ref) -> list[Line]:
    tracks = [one for one in game.tracks.values() if ref == Ref("character", one.owner)]
    return [line(_values(tracks))] if tracks else []


@Command(
    "sheet",
    (ANY_CHARACTER.but(optional=True),),
    "Show a character's qualities, tracks and every note",
    ("sheet Strold", "sheet"),
    detail="Without a name it shows your own character, or else every player character, and then "
    "the party's tracks.",
    aliases=("tracks",),
    access=Access.LOOK,
)
def sheet(context: Context, named: Character | None) -> Reply:
    game, lines = context.game, []
    character = named or own_character(context)
    for one in [character] if character else game.active(Side.PC):
        lines.append(portrait(one.name, one.qualities))
        lines += _dossier(game, Ref("character", one.key))
        lines += (
            line("• ", Role.TEXT(note), Role.FAINT(f"  #{at}")) for at, note in one.notes.items()
        )
    if not named:
        others = (pair for pair in _by_owner(game).items() if pair[1])
        lines += (
            _row(game, *pair)
            for pair in others
            if not pair[0] or game.cast[pair[0]].side is Side.NPC
        )
    return Reply(lines or [prose("There is no player character yet: `pc add NAME`")])


def _appendix(game: Game, timeline: Timeline) -> Iterator[Section]:
    listings = [
        Listing(game.cast[owner].name if owner else "The party", qualities=_values(tracks))
        for owner, tracks in _by_owner(game).items()
        if tracks
    ]
    yield Register("Tracks", {"As they stand": listings}, in_story=False)


TRACKS = Feature(
    area="Tracks and clocks",
    commands=(commands.track, commands.step, commands.show, commands.remove, sheet),
    events=(TrackAdded, TrackSet, TrackRemoved),
    summary=_summary,
    recap=_recap,
    recap_order=4,
    appendix=_appendix,
    shorthand=commands.in_full,
    by_name_alone=commands.by_name_alone,
    dossier=_dossier,
    bare_words=lambda context: (Choice(one.name, "track") for one in in_play(context.game)),
)
