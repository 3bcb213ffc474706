"""Keeping the charter, and finding an exploit on it."""

import re
from collections.abc import Iterator

from talemill_core.features.cast.commands import by_name, complete_cast
from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.rumors.exploits import (
    ExploitAdded,
    ExploitEdited,
    ExploitLinked,
    ExploitRetired,
    ExploitReturned,
)
from talemill_core.kernel.command import Access, Choice, Command, CompletionContext, Context
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Exploit, Game, Side, next_key
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import (
    after_colon,
    comma_list,
    matches,
    name_and_text,
    near_name,
    needed,
    new_name,
    pick,
    whole_number,
)
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import ascii_punctuation, counted, fold, listed, quote


def require_charter(game: Game) -> list[Exploit]:
    if not (charter := game.charter):
        raise Refusal(
            "The charter is empty. Add a deed: `exploit add Slew two wolves at the ford`."
        )
    return charter


def wordings(exploits: list[Exploit]) -> dict[str, Exploit]:
    return {
        f"{number}. {one.truth}" + (f" / {one.told}" if one.told != one.truth else ""): one
        for number, one in enumerate(exploits, 1)
    }


def find_exploit(game: Game, wanted: str) -> tuple[Exploit, int]:
    """By its number or some of its words, with its number. The only one needs no naming."""
    charter = require_charter(game)
    wanted = after_colon(wanted)
    number = 1 if not wanted and len(charter) == 1 else whole_number(wanted)
    if not wanted and number is None:
        raise Refusal(f"Which exploit? Give its number on the `charter`, 1 to {len(charter)}.")
    if number is None:
        exploit = pick(wanted, wordings(charter), "exploit")
        return exploit, game.number_of(exploit.key)
    if not 1 <= number <= len(charter):
        held = counted(len(charter), "exploit")
        raise Refusal(f"There is no exploit {number}: the `charter` holds {held}.")
    return charter[number - 1], number


def exploit_and_text(game: Game, rest: str) -> tuple[Exploit, int, str]:
    """Words name an exploit only before a colon, since a new wording repeats those of the old."""
    first, _, text = rest.partition(" ")
    if ":" in ascii_punctuation(rest) and (whole_number(first) is None):
        first, text = name_and_text(rest, wordings(game.charter))
    elif whole_number(first) is None:
        first, text = "", rest
    else:
        text = re.sub(r"^(to|as) ", "", text)
    return *find_exploit(game, first), after_colon(text)


def complete_exploits(context: CompletionContext) -> Iterator[Choice]:
    for number, exploit in enumerate(context.game.charter, 1):
        yield Choice(str(number), exploit.told)


def describe(game: Game, exploit: Exploit) -> list[Line]:
    label = "Retired:" if exploit.retired else f"{game.number_of(exploit.key)}."
    people = [f"for {game.cast[exploit.giver].name}"] if exploit.giver else []
    if exploit.involved:
        people.append(f"with {listed(game.cast[key].name for key in exploit.involved)}")
    aside = Role.FAINT(f"  ({'; '.join(people)})") if people else ""
    told = line(f"{label} ", Role.TEXT(exploit.told), aside)
    if exploit.told == exploit.truth:
        return [told]
    return [told, line(Role.FAINT(f"   in truth: {exploit.truth}"))]


@Command(
    "exploit add",
    "TEXT",
    "Put a deed on the charter",
    ("exploit add Slew two wolves at the ford",),
    detail="A short sentence in the past tense gives gossip the most to work with.",
    aliases=("add exploit", "exploit new"),
)
def add(context: Context, rest: str) -> ExploitAdded:
    game = context.game
    truth = new_name(rest, "An exploit", "exploit add Slew two wolves at the ford")
    _require_room(game)
    return ExploitAdded(next_key(game.exploits), len(game.charter) + 1, truth)


def _require_room(game: Game) -> None:
    if game.rules.cap and len(game.charter) >= game.rules.cap:
        raise Refusal(
            f"The charter is full, at its cap of {game.rules.cap}. "
            "Retire one first: `exploit retire NUMBER`."
        )


@Command(
    "exploit giver",
    "EXPLOIT: NPC|none",
    "Say who set the task",
    ("exploit giver 1: Hagar",),
    detail="A name that is new to the cast joins it as an NPC.",
    completes=(complete_exploits, complete_cast(Side.NPC)),
)
def giver(context: Context, rest: str) -> list[Event]:
    exploit, number, name = exploit_and_text(context.game, rest)
    return _link(context.game, exploit, number, [needed(name, "exploit giver 1: Hagar")], True)


@Command(
    "exploit npc",
    "EXPLOIT: NPC, NPC|none",
    "Add to the NPCs who were involved",
    ("exploit npc 1: Idraf",),
    aliases=("exploit npcs",),
    completes=(complete_exploits, complete_cast(Side.NPC)),
)
def involve(context: Context, rest: str) -> list[Event]:
    exploit, number, text = exploit_and_text(context.game, rest)
    whole = matches(text, by_name(context.game))  # such as `Hue and Cry`
    names = [text] if whole else comma_list(text.replace(" and ", ", "))
    needed("".join(names), "exploit npc 1: Idraf")
    return _link(context.game, exploit, number, names, False)


def _link(
    game: Game, exploit: Exploit, number: int, names: list[str], as_giver: bool
) -> list[Event]:
    keys = {name: character.key for name, character in by_name(game).items()}
    newcomers: list[Event] = []
    linked: dict[int, str] = {}
    for wanted in [] if [fold(name) for name in names] == ["none"] else names:
        if matches(wanted, keys):
            name = pick(wanted, {name: name for name in keys}, "character")
        elif meant := near_name(wanted, keys, cutoff=0.8):
            raise Refusal(f"Did you mean {quote(meant)}? If not, `npc add` them first.")
        else:
            name = new_name(wanted, "A name", "exploit npc 1: Idraf")
            keys[name] = next_key(game.cast) + len(newcomers)
            newcomers.append(CharacterAdded(keys[name], name, Side.NPC))
        linked[keys[name]] = name
    link = ExploitLinked(exploit.key, number, as_giver, tuple(linked), tuple(linked.values()))
    return [*newcomers, link]


@Command(
    "exploit edit",
    "EXPLOIT: TEXT",
    "Mend the wording of an exploit's truth",
    ("exploit edit 1: Drove two wolves from the ford",),
    completes=(complete_exploits,),
)
def edit(context: Context, rest: str) -> ExploitEdited:
    exploit, number, text = exploit_and_text(context.game, rest)
    context.caller.require_author(exploit.author, "reword an exploit that someone else added")
    return ExploitEdited(exploit.key, number, new_name(text, "An exploit", "exploit edit 1: TEXT"))


@Command(
    "exploit retire",
    "EXPLOIT",
    "Take an exploit off the charter; it stays in the history",
    ("exploit retire 1",),
    aliases=("exploit remove",),
    completes=(complete_exploits,),
)
def retire(context: Context, rest: str) -> ExploitRetired:
    exploit, number = find_exploit(context.game, needed(rest, "exploit retire 1"))
    context.caller.require_author(exploit.author, "retire an exploit that someone else added")
    return ExploitRetired(exploit.key, number, exploit.told)


def retired(game: Game) -> dict[str, Exploit]:
    return {exploit.truth: exploit for exploit in game.exploits.values() if exploit.retired}


def _complete_retired(context: CompletionContext) -> Iterator[Choice]:
    return (Choice(truth, "retired exploit") for truth in retired(context.game))


@Command(
    "exploit return",
    "WORDS",
    "Put a retired exploit back in its old place on the charter",
    ("exploit return wolves",),
    completes=(_complete_retired,),
)
def bring_back(context: Context, rest: str) -> ExploitReturned:
    game = context.game
    candidates = retired(game)
    # Gossip may have changed it so much that the players remember only that.
    as_told = {exploit.told: exploit for exploit in candidates.values()}
    if not matches(after_colon(rest), candidates) and matches(after_colon(rest), as_told):
        candidates = as_told
    exploit = pick(rest, candidates, "retired exploit")
    context.caller.require_author(exploit.author, "bring back an exploit that someone else added")
    _require_room(game)
    number = 1 + sum(other.key < exploit.key for other in game.charter)
    return ExploitReturned(exploit.key, number, exploit.told)


@Command(
    "charter",
    "",
    "List the exploits, as told and in truth",
    ("charter",),
    aliases=("exploits", "exploit list", "rumors"),
    access=Access.LOOK,
)
def show(context: Context, _: str) -> Reply:
    game = context.game
    lines = [prose("The charter is empty. Add a deed: `exploit add TEXT`.")]
    if game.charter:
        cap = f", cap {game.rules.cap}" if game.rules.cap else ""
        lines = [line(Role.HEADING("The charter"), Role.FAINT(f"  d{game.rules.die}{cap}"))]
        lines += [told for exploit in game.charter for told in describe(game, exploit)]
    return Reply(lines, {"exploits": charter_fields(game)})


def charter_fields(game: Game) -> list[dict[str, object]]:
    return [
        {"number": number, "truth": exploit.truth, "told": exploit.told}
        for number, exploit in enumerate(game.charter, 1)
    ]
