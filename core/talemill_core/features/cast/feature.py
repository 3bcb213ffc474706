"""How the cast is shown."""

from collections.abc import Iterator

from talemill_core.features.cast import events
from talemill_core.features.cast.commands import commands_for, describe, hook
from talemill_core.features.cast.names import complete_cast
from talemill_core.kernel.appendix import (
    Listing,
    Register,
    Section,
    Timeline,
    formerly,
    in_scene,
    remarks,
)
from talemill_core.kernel.event import Ref
from talemill_core.kernel.feature import Feature, Profile, Subjects, Summary
from talemill_core.kernel.game import Character, Game, Side, keys_by_every_name
from talemill_core.text.reply import Role, line, roster
from talemill_core.text.strings import fold

# Words of a name that do not, alone, mean its bearer.
_TITLES = frozenset(
    {"the", "and", "von", "van", "old", "young", "sir", "lord", "lady", "king", "queen", "prince"}
    | {"princess", "captain", "doctor", "father", "mother", "brother", "sister", "master", "red"}
)


def _summary(game: Game, now: int) -> Summary:
    pcs, npcs = ([character.name for character in game.active(side)] for side in Side)
    rosters = [roster(title, names) for title, names in (("PCs", pcs), ("NPCs", npcs)) if names]
    return Summary(rosters, {"pcs": pcs, "npcs": npcs})


def _profile(game: Game, key: int) -> Profile:
    character = game.cast[key]
    facts = [character.side.name] + ([] if character.active else ["retired"])
    facts += [f"once {name}" for name in character.former_names]
    title = line(*describe(character), Role.FAINT(f"  {'; '.join(facts)}"))
    return Profile(Ref("character", key), [title], _mentions(game, character), character.name)


def _mentions(game: Game, character: Character) -> set[str]:
    """Their names in full, and the words of them that nobody else bears."""
    names = (character.name, *character.former_names)
    others = " ".join(one.name for one in game.cast.values() if one is not character)
    words = (word for name in names for word in name.split())
    own = {fold(word) for word in words if word[0].isupper() and len(word) > 2}
    return set(map(fold, names)) | own - _TITLES - set(fold(others).split())


def _appendix(game: Game, timeline: Timeline) -> Iterator[Section]:
    def listing(one: Character) -> Listing:
        entered = in_scene("entered", timeline.scene_of(Ref("character", one.key)))
        left = "" if one.active else "has left the story"
        history = remarks(formerly(one.former_names), entered, left)
        return Listing(one.name, one.active, ", ".join(one.qualities), history, one.note)

    pcs, npcs = ([listing(one) for one in game.cast.values() if one.side is side] for side in Side)
    yield Register("Cast", {"Player characters": pcs, "Those they met": npcs})


CAST = Feature(
    area="Cast",
    commands=(*commands_for(Side.PC), *commands_for(Side.NPC), hook),
    events=(
        events.CharacterAdded,
        events.CharacterRenamed,
        events.CharacterNoted,
        events.QualitiesSet,
        events.CharacterMoved,
        events.CharacterPicked,
        events.Hooked,
    ),
    summary=_summary,
    recap=lambda game, pages: (),
    subjects=Subjects(
        ("character", "pc", "npc"),
        lambda game: keys_by_every_name(game.cast),
        _profile,
        complete_cast(),
    ),
    names_in_prose=complete_cast(),
    appendix=_appendix,
)
