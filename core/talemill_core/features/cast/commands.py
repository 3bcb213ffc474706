"""The cast's commands. All but `hook` have a `pc` and an `npc` form."""

from collections.abc import Iterator
from functools import partial

from talemill_core.features.cast.events import (
    KINDS,
    CharacterAdded,
    CharacterMoved,
    CharacterNoted,
    CharacterPicked,
    CharacterPromoted,
    CharacterRenamed,
    CharacterWeighted,
    Hooked,
    QualitiesSet,
    portrait,
)
from talemill_core.features.cast.names import (
    ANY_CHARACTER,
    NEW_NAME,
    NEWCOMER,
    cast_by_name,
    changed_list,
    character_to_change,
    players_of,
    require_player,
)
from talemill_core.features.oracle.meanings import draw_meaning
from talemill_core.features.weights import REASON, WEIGHT
from talemill_core.kernel.arguments import PROSE, Argument
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Character, Game, Side, by_weight, next_key
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import (
    fold_name,
    name_and_new_name,
    name_and_reason,
    name_and_text,
)
from talemill_core.text.reply import Line, Reply, Role, line, prose, roster
from talemill_core.text.strings import fold, listed, quote, shorten

_EXAMPLE_NAMES = {Side.PC: ("Wren", "strold", "brenna"), Side.NPC: ("Dykhor", "hagar", "idraf")}


def describe(character: Character) -> Line:
    note = Role.FAINT(f"  {shorten(character.note, 120)}") if character.note else ""
    weight = Role.FAINT(f"  ×{character.weight}" * (character.weight > 1))
    return line(*portrait(character.name, character.qualities), weight, note)


def _unused(game: Game, name: str, except_for: Character | None = None) -> str:
    wanted = fold(name)
    for other in game.cast.values():
        if fold_name(other.name) == wanted and other is not except_for:
            cure = "" if other.active else f" Bring them back with `{other.side.word} return`."
            raise Refusal(f"{quote(other.name)} is in the cast already.{cure}")
    return name


def _add(side: Side, context: Context, name: str, qualities: tuple[str, ...] | None) -> list[Event]:
    game = context.game
    npc = next((one for one in game.cast.values() if fold_name(one.name) == fold(name)), None)
    if not (side is Side.PC and npc and npc.side is Side.NPC):
        return [CharacterAdded(next_key(game.cast), _unused(game, name), side, qualities or ())]
    require_player(context, npc, "change them")
    more = [QualitiesSet(npc.key, npc.name, npc.qualities + qualities)] if qualities else []
    return [*more, CharacterPromoted(npc.key, npc.name)]


def _rename(context: Context, character: Character, name: str) -> CharacterRenamed:
    return CharacterRenamed(character.key, _unused(context.game, name, character), character.name)


def _note(context: Context, character: Character, text: str) -> CharacterNoted:
    return CharacterNoted(character.key, character.name, text)


def _set_qualities(context: Context, character: Character, text: str) -> QualitiesSet:
    return QualitiesSet(character.key, character.name, changed_list(character.qualities, text))


def _move(context: Context, character: Character, reason: str) -> CharacterMoved:
    return CharacterMoved(character.key, character.name, not character.active, reason)


def _weigh(context: Context, character: Character, weight: int) -> CharacterWeighted:
    return CharacterWeighted(character.key, character.name, weight)


def _pick(side: Side, context: Context) -> CharacterPicked:
    if not (characters := context.game.active(side)):
        raise Refusal(f"There is no {KINDS[side]} to pick. Add one: `{side.word} add NAME`.")
    character = context.dice.choice(by_weight(characters))
    return CharacterPicked(character.key, character.name)


def _list(side: Side, context: Context) -> Reply:
    active = context.game.active(side)
    lines = [line(Role.HEADING(f"{KINDS[side][0].upper()}{KINDS[side][1:]}s"))]
    for character in active:
        players = listed(players_of(context, character))
        played = Role.FAINT(f"  played by {players}") if players else ""
        lines.append(line("• ", *describe(character), played))
    if not active:
        lines = [prose(f"There is no {KINDS[side]} in play. Add one: `{side.word} add NAME`.")]
    if retired := list(cast_by_name(context.game, side, active=False)):
        lines.append(roster("Retired", retired))
    return Reply(lines, {f"{side.word}s": [character.name for character in active]})


def commands_for(side: Side) -> Iterator[Command]:
    word, kind = side.word, KINDS[side]
    one = f"an {kind}" if side is Side.NPC else f"a {kind}"
    stranger, known, retired = _EXAMPLE_NAMES[side]
    who = character_to_change(side)
    before_text = who.but(split=lambda game, rest: name_and_text(rest, cast_by_name(game, side)))
    before_name = who.but(
        split=lambda game, rest: name_and_new_name(rest, cast_by_name(game, side))
    )

    def row(
        verb: str, arguments: tuple[Argument, ...], summary: str, example: str, *aliases: str
    ) -> Command:
        examples = (f"{word} {verb} {example}".strip(),)
        return Command(f"{word} {verb}", arguments, summary, examples, aliases=aliases)

    also = (f"add {word}", f"new {word}", f"{word} new")
    example = f"{stranger}: Sly, Thief [+2]"
    yield row("add", NEWCOMER, f"Add {one}", example, *also)(partial(_add, side))
    renaming = (before_name, NEW_NAME.but(after_colon=True))
    yield row("rename", renaming, f"Rename {one}", f"{known}: {known.title()} the Grey")(_rename)
    noting = (before_text, PROSE.but(after_colon=True))
    yield row("note", noting, f"Note something of {one}", f"{known}: owes a debt")(_note)
    yield row(
        "qualities",
        (before_text, PROSE.but(label="[add] LIST|none", after_colon=True)),
        f"Replace the qualities of {one}, or add to them",
        f"{known}: Proud, Swordsman [+4]",
    )(_set_qualities)
    active, inactive = (
        character_to_change(side, active=state).but(
            split=lambda game, rest: name_and_reason(rest, cast_by_name(game))
        )
        for state in (True, False)
    )
    yield row("retire", (active, REASON), f"Take {one} out of play", known, f"{word} remove")(_move)
    yield row("return", (inactive, REASON), f"Bring back a retired {kind}", retired)(_move)
    yield row("weight", (who, WEIGHT), f"Have {one} come up more often", f"{known} 3")(_weigh)
    yield row("pick", (), f"Pick {one} at random", "")(partial(_pick, side))
    yield Command(
        f"{word}s",
        (),
        f"List the {kind}s",
        (f"{word}s",),
        aliases=(f"{word} list",),
        access=Access.LOOK,
    )(partial(_list, side))


@Command(
    "hook",
    (ANY_CHARACTER.but(optional=True),),
    "Draw a story hook from one of a character's qualities",
    ("hook Strold", "hook"),
    detail="Without a name, it picks a player character who has qualities.",
)
def hook(context: Context, character: Character | None) -> Hooked:
    if character is None:
        if not (candidates := [one for one in context.game.active(Side.PC) if one.qualities]):
            raise Refusal("Hooks come from qualities: `pc add Strold: Honorable, Hunter [+4]`.")
        character = context.dice.choice(candidates)
    if not character.qualities:
        cure = f"{character.side.word} qualities NAME: LIST"
        raise Refusal(f"{quote(character.name)} has no qualities to draw on. Give some: `{cure}`.")
    quality = context.dice.choice(character.qualities)
    return Hooked(character.key, character.name, quality, draw_meaning(context))
