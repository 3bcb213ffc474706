"""The cast's commands. All but `hook` have a `pc` and an `npc` form."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from talemill_core.features.cast.events import (
    KINDS,
    CharacterAdded,
    CharacterMoved,
    CharacterNoted,
    CharacterPicked,
    CharacterRenamed,
    Hooked,
    QualitiesSet,
    portrait,
)
from talemill_core.features.oracle.meanings import draw_meaning
from talemill_core.kernel.command import (
    Access,
    Choice,
    Choices,
    Command,
    CompletionContext,
    Context,
    Outcome,
)
from talemill_core.kernel.game import Character, Game, Side, next_key
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import (
    after_colon,
    around_colon,
    comma_list,
    fold_name,
    matches,
    name_and_new_name,
    name_and_text,
    needed,
    new_name,
    pick,
)
from talemill_core.text.reply import Line, Reply, Role, line, prose, roster
from talemill_core.text.strings import MAX_NAME, fold, quote, shorten, within

_QUALITIES_IN_BRACKETS = re.compile(r"([^(]+) \(([^,\[]*[,\[].*)\)")
_ONE_MORE = re.compile(r"(?:add |\+(?![0-9]))(.+)", re.IGNORECASE)


def by_name(
    game: Game, side: Side | None = None, active: bool | None = None
) -> dict[str, Character]:
    return {
        character.name: character
        for character in game.cast.values()
        if side in (None, character.side) and active in (None, character.active)
    }


def complete_cast(side: Side | None = None, *, active: bool = True) -> Choices:
    def offer(context: CompletionContext) -> Iterator[Choice]:
        for name, character in by_name(context.game, side, active).items():
            yield Choice(name, ", ".join(character.qualities) or KINDS[character.side])

    return offer


def describe(character: Character) -> Line:
    note = Role.FAINT(f"  {shorten(character.note, 120)}") if character.note else ""
    return line(*portrait(character.name, character.qualities), note)


def require_player(context: Context, character: Character, deed: str) -> None:
    """A character that someone plays is theirs, and the organisers'."""
    players = [who for who, key in context.game.group.characters.items() if key == character.key]
    if players and context.caller.actor.id not in players and not context.caller.organiser:
        player = context.ledger.people[players[0]].actor.name
        raise Refusal(
            f"{quote(character.name)} is played by {quote(player)}. "
            f"Only they or an organiser can {deed}."
        )


def _find(context: Context, wanted: str, side: Side, active: bool | None = None) -> Character:
    """One to change. It looks at the whole cast, so that a refusal can say where the name went."""
    game = context.game
    among = by_name(game, side, active)
    everyone = by_name(game)
    found = matches(after_colon(wanted), everyone)
    if len(found) == 1 and found[0] not in among:
        other = everyone[found[0]]
        if other.side is not side:
            raise Refusal(f"{quote(other.name)} is on the other list: use `{other.side.word}`.")
        raise Refusal(f"{quote(other.name)} is {'active' if other.active else 'retired'} already.")
    character = pick(wanted, among, ("retired " if active is False else "") + KINDS[side])
    require_player(context, character, "change them")
    return character


def _unused(game: Game, name: str, except_for: Character | None = None) -> str:
    wanted = fold(name)
    for other in game.cast.values():
        if fold_name(other.name) == wanted and other is not except_for:
            cure = "" if other.active else f" Bring them back with `{other.side.word} return`."
            raise Refusal(f"{quote(other.name)} is in the cast already.{cure}")
    return name


def _qualities(text: str) -> tuple[str, ...]:
    return tuple(within(quality, MAX_NAME, "A quality") for quality in comma_list(text))


def name_and_qualities(rest: str, example: str) -> tuple[str, tuple[str, ...]]:
    """`Strold: Honorable, Hunter`, or `Strold (Honorable, Hunter)` as the lists show it."""
    name, qualities = around_colon(after_colon(rest))
    if not qualities and (bracketed := _QUALITIES_IN_BRACKETS.fullmatch(name)):
        name, qualities = bracketed.groups()
    if name.count(",") > 1:
        raise Refusal(
            f"Give one name at a time, with any qualities after a colon: `{example}: Bold, Sly`"
        )
    return new_name(name, "A name", example), _qualities(qualities)


def _add(side: Side, context: Context, rest: str) -> CharacterAdded:
    name, qualities = name_and_qualities(rest, f"{side.word} add Strold")
    return CharacterAdded(next_key(context.game.cast), _unused(context.game, name), side, qualities)


def _rename(side: Side, context: Context, rest: str) -> CharacterRenamed:
    wanted, name = name_and_new_name(rest, by_name(context.game, side))
    character = _find(context, wanted, side)
    name = new_name(name, "A name", f"{side.word} rename OLD: NEW")
    return CharacterRenamed(character.key, _unused(context.game, name, character), character.name)


def _note(side: Side, context: Context, rest: str) -> CharacterNoted:
    wanted, text = name_and_text(rest, by_name(context.game, side))
    character = _find(context, wanted, side)
    return CharacterNoted(
        character.key, character.name, needed(text, f"{side.word} note NAME: TEXT")
    )


def _set_qualities(side: Side, context: Context, rest: str) -> QualitiesSet:
    wanted, text = name_and_text(rest, by_name(context.game, side))
    character = _find(context, wanted, side)
    needed(text, f"{side.word} qualities NAME: Brave, Hunter [+2]")
    qualities = () if fold(text) == "none" else _qualities(text)
    if more := _ONE_MORE.fullmatch(text):
        qualities = character.qualities + _qualities(more[1])
    return QualitiesSet(character.key, character.name, qualities)


def _move(side: Side, context: Context, rest: str, *, active: bool) -> CharacterMoved:
    character = _find(context, rest, side, not active)
    return CharacterMoved(character.key, character.name, active)


def _pick(side: Side, context: Context, _: str) -> CharacterPicked:
    if not (characters := context.game.active(side)):
        raise Refusal(f"There is no {KINDS[side]} to pick. Add one: `{side.word} add NAME`.")
    character = context.dice.choice(characters)
    return CharacterPicked(character.key, character.name)


def _list(side: Side, context: Context, _: str) -> Reply:
    active = context.game.active(side)
    lines = [line(Role.HEADING(f"{KINDS[side][0].upper()}{KINDS[side][1:]}s"))]
    lines += [line("• ", *describe(character)) for character in active]
    if not active:
        lines = [prose(f"There is no {KINDS[side]} in play. Add one: `{side.word} add NAME`.")]
    if retired := list(by_name(context.game, side, active=False)):
        lines.append(roster("Retired", retired))
    return Reply(lines, {f"{side.word}s": [character.name for character in active]})


def _commands_for(side: Side, stranger: str, known: str) -> Iterator[Command]:
    word, kind = side.word, KINDS[side]
    one = f"an {kind}" if side is Side.NPC else f"a {kind}"

    def row(
        verb: str, arguments: str, summary: str, example: str, run: Callable[..., Outcome]
    ) -> Command:
        names = (complete_cast(side, active=verb != "return"),) if "WHO" in arguments else ()
        examples = (f"{word} {verb} {example}".strip(),)
        command = Command(f"{word} {verb}", arguments, summary, examples, completes=names)
        return command(partial(run, side))

    added = row("add", "NAME[: QUALITIES]", f"Add {one}", f"{stranger}: Sly, Thief [+2]", _add)
    yield replace(added, aliases=(f"add {word}", f"new {word}", f"{word} new"))
    yield row("rename", "WHO: NAME", f"Rename {one}", f"{known}: {known.title()} the Grey", _rename)
    yield row("note", "WHO: TEXT", f"Note something of {one}", f"{known}: owes a debt", _note)
    yield row(
        "qualities",
        "WHO: [add] LIST|none",
        f"Replace the qualities of {one}, or add to them",
        f"{known}: Proud, Swordsman [+4]",
        _set_qualities,
    )
    retired = row("retire", "WHO", f"Take {one} out of play", known, partial(_move, active=False))
    yield replace(retired, aliases=(f"{word} remove",))
    yield row(
        "return",
        "WHO",
        f"Bring back a retired {kind}",
        "idraf" if side is Side.NPC else "brenna",
        partial(_move, active=True),
    )
    yield row("pick", "", f"Pick {one} at random", "", _pick)
    yield Command(
        f"{word}s",
        "",
        f"List the {kind}s",
        (f"{word}s",),
        aliases=(f"{word} list",),
        access=Access.LOOK,
    )(partial(_list, side))


COMMANDS = (*_commands_for(Side.PC, "Wren", "strold"), *_commands_for(Side.NPC, "Dykhor", "hagar"))


@Command(
    "hook",
    "[WHO]",
    "Draw a story hook from one of a character's qualities",
    ("hook Strold", "hook"),
    detail="Without a name, it picks a player character who has qualities.",
    completes=(complete_cast(),),
)
def hook(context: Context, rest: str) -> Hooked:
    if rest:
        character = pick(rest, by_name(context.game), "character")
    elif candidates := [one for one in context.game.active(Side.PC) if one.qualities]:
        character = context.dice.choice(candidates)
    else:
        raise Refusal("Hooks come from qualities: `pc add Strold: Honorable, Hunter [+4]`.")
    if not character.qualities:
        cure = f"{character.side.word} qualities NAME: LIST"
        raise Refusal(f"{quote(character.name)} has no qualities to draw on. Give some: `{cure}`.")
    quality = context.dice.choice(character.qualities)
    return Hooked(character.key, character.name, quality, draw_meaning(context))
