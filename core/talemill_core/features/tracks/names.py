"""Which track, and whose, a few words mean."""

import re
from typing import NamedTuple

from talemill_core.features.cast.names import cast_by_name, played_by_caller
from talemill_core.kernel.context import Context
from talemill_core.kernel.game import Character, Game, Side, Track
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import fold_name, matches, near_name, pick
from talemill_core.text.strings import fold, listed, quote

_PARTY = ("party", "the party", "our", "party's")
PERSONAL = "hp|health|wounds|hit points"  # tracks that a whole party seldom has


def own_character(context: Context) -> Character | None:
    """The one that the caller plays, or the only player character of a game played alone."""
    game = context.game
    if played := played_by_caller(context):
        return played
    pcs = game.active(Side.PC)
    return pcs[0] if len(pcs) == 1 and not game.group.characters else None


def in_play(game: Game) -> list[Track]:
    return [one for one in game.tracks.values() if not one.owner or game.cast[one.owner].active]


class TrackName(NamedTuple):
    owner: Character | None
    has_owner: bool  # the words named one, who may be the party
    name: str


def owner_and_name(game: Game, text: str, mine: Character | None = None) -> TrackName:
    """`Wren hp`, `Wren's hp`, `my hp`, `party supply` or `hp`."""
    words = text.replace(":", " ").split()
    if mine and len(words) > 1 and fold(words[0]) == "my":
        return TrackName(mine, True, " ".join(words[1:]))
    cast = cast_by_name(game)
    for length in range(min(len(words) - 1, 6), 0, -1):
        head, name = " ".join(words[:length]), " ".join(words[length:])
        if fold(head) in _PARTY:
            return TrackName(None, True, name)
        head = re.sub(r"['’]s$", "", head)
        bearers = {
            one: cast[one]
            for one in cast
            if f" {fold(head)} " in f" {fold_name(one)} {fold_name(one).replace('-', ' ')} "
        }
        if bearers and fold(head) not in ("the", "of"):
            return TrackName(pick(head, bearers, "character"), True, name)
    return TrackName(None, False, " ".join(words))


def find_track(context: Context, text: str) -> Track | None:
    """With no owner named: your own character's, or else the only one of that name."""
    game = context.game
    whole = [one for one in in_play(game) if fold_name(one.name) == fold(text)]
    mine = own_character(context)
    named = TrackName(None, False, text) if whole else owner_and_name(game, text, mine)
    owner, has_owner, name = named
    if has_owner:
        theirs = (one for one in game.tracks.values() if one.owner == (owner and owner.key))
        return next((one for one in theirs if fold_name(one.name) == fold(name)), None)
    found = [one for one in whole if mine and one.owner == mine.key] or whole
    if len(found) > 1:
        found = [one for one in found if one.owner is None] or found
    if len(found) > 1:
        owners = [game.cast[one.owner].name for one in found if one.owner]
        raise Refusal(
            f"Whose {quote(name)}: {listed(owners, 'or')}? Say `{owners[0]} {name} -1`, or "
            "`iam NAME` to make one yours."
        )
    return found[0] if found else None


def no_such_track(game: Game, text: str) -> str:
    if clocks := matches(text, {one.name: one for one in game.clocks.values()}):
        return f"{quote(clocks[0])} is a clock, which `tick` fills."
    names = {one.name: one for one in in_play(game)}
    meant = near_name(text.split()[-1], names) if text.strip() else None
    advice = f"Did you mean {quote(meant)}?" if meant else "To make one: `track NAME 5`"
    return f"There is no track {quote(text)}. {advice}"
