"""How the cast is shown."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from talemill_core.features.cast import events
from talemill_core.features.cast.commands import commands_for, hook
from talemill_core.features.cast.events import portrait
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
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, Role, line, roster
from talemill_core.text.strings import brief, fold

_RECAP_NPCS = 4
_RECAP_REACH = 200  # entries
_NOTES_SHOWN = 4
# Words of a name that do not, alone, mean its bearer.
_TITLES = frozenset(
    {"the", "and", "von", "van", "old", "young", "sir", "lord", "lady", "king", "queen", "prince"}
    | {"princess", "captain", "doctor", "father", "mother", "brother", "sister", "master", "red"}
)


def _summary(game: Game, now: int) -> Summary:
    pcs, npcs = ([character.name for character in game.active(side)] for side in Side)
    rosters = [roster(title, names) for title, names in (("PCs", pcs), ("NPCs", npcs)) if names]
    return Summary(rosters, {"pcs": pcs, "npcs": npcs})


def _recap(game: Game, pages: Sequence[Page]) -> Iterator[Line]:
    """The NPCs who have come up most lately."""
    npcs = {fold(word): one for one in game.active(Side.NPC) for word in _own_words(one.name)}
    lately = (word for page in pages[:_RECAP_REACH] for word in re.findall(r"\w+", fold(page.text)))
    mentioned = (npcs[word].name for word in lately if word in npcs)
    newest = (one.name for one in reversed(game.active(Side.NPC)))
    if names := list(islice(dict.fromkeys(chain(mentioned, newest)), _RECAP_NPCS)):
        yield roster("Who matters", names)


def _own_words(name: str) -> list[str]:
    return [
        word
        for word in name.split()
        if word[0].isupper() and len(word) > 2 and fold(word) not in _TITLES
    ]


def _profile(game: Game, key: int) -> Profile:
    character = game.cast[key]
    facts = [character.side.name] + ([] if character.active else ["retired"])
    facts += [f"once {name}" for name in character.former_names]
    facts += [f"met in {game.places[character.met_in].name}"] if character.met_in else []
    title = line(
        *portrait(character.name, character.qualities), Role.FAINT(f"  {'; '.join(facts)}")
    )
    notes = [
        line("• ", Role.TEXT(brief(note)))
        for note in list(character.notes.values())[-_NOTES_SHOWN:]
    ]
    return Profile(
        Ref("character", key),
        character.name,
        [title, *notes],
        _mentions(game, character),
        character.name,
    )


def _mentions(game: Game, character: Character) -> set[str]:
    """Their names in full, and the words of them that nobody else bears."""
    names = (character.name, *character.former_names)
    others = " ".join(one.name for one in game.cast.values() if one is not character)
    own = {fold(word) for name in names for word in _own_words(name)}
    return set(map(fold, names)) | (own - set(fold(others).split()))


def _appendix(game: Game, timeline: Timeline) -> Iterator[Section]:
    def listing(one: Character) -> Listing:
        entered = in_scene("entered", timeline.scene_of(Ref("character", one.key)))
        left = "" if one.active else "has left the story"
        history = remarks(formerly(one.former_names), entered, left)
        return Listing(
            one.name, one.active, ", ".join(one.qualities), history, " · ".join(one.notes.values())
        )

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
        events.CharacterPromoted,
        events.CharacterWeighted,
        events.Hooked,
    ),
    summary=_summary,
    recap=_recap,
    recap_order=6,
    subjects=Subjects(
        ("character", "pc", "npc"),
        lambda game: keys_by_every_name(game.cast),
        _profile,
        complete_cast(),
    ),
    names_in_prose=complete_cast(),
    appendix=_appendix,
)
