"""Keeping the charter."""

from collections.abc import Iterator

from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.cast.names import cast_by_name, complete_cast
from talemill_core.features.rumors.exploits import (
    ExploitAdded,
    ExploitEdited,
    ExploitLinked,
    ExploitRetired,
    ExploitReturned,
)
from talemill_core.features.rumors.naming import EXPLOIT, EXPLOIT_BEFORE_TEXT, retired
from talemill_core.features.rumors.tellers import Gossip, read_truth, show_reading, standing_for
from talemill_core.kernel.arguments import (
    PROSE,
    Argument,
    ArgumentKind,
    Choice,
    choices,
    short_text,
)
from talemill_core.kernel.claims import Deed
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import CompletionContext, Context
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Exploit, Game, Side, Story, next_key
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import (
    after_colon,
    comma_list,
    matches,
    near_name,
    needed,
    pick,
    unquoted,
)
from talemill_core.text.reply import Line, Reply, Role, line, plain, prose
from talemill_core.text.strings import (
    MAX_NAME,
    fold,
    listed,
    quote,
    within,
)


def describe(game: Game, exploit: Exploit) -> list[Line]:
    label = "Retired:" if exploit.retired else f"{game.number_of(exploit.key)}."
    people = ["a boast"] * exploit.is_boast
    people += [f"for {game.cast[exploit.giver].name}"] if exploit.giver else []
    if exploit.involved:
        people.append(f"with {listed(game.cast[key].name for key in exploit.involved)}")
    aside = Role.FAINT(f"  ({'; '.join(people)})") if people else ""
    told = line(f"{label} ", Role.TEXT(exploit.told), aside)
    if exploit.told == exploit.truth:
        return [told]
    return [told, line(Role.FAINT(f"   in truth: {exploit.truth}"))]


_TRUTH = short_text("TEXT", "An exploit", ArgumentKind.PROSE)
_NPCS = Argument(
    "NPC|none", ArgumentKind.NEW_NAME, choices=complete_cast(Side.NPC), after_colon=True
)


@Command(
    "exploit add",
    (_TRUTH,),
    "Put a deed on the charter",
    ("exploit add Slew two wolves at the ford",),
    detail="A short sentence in the past tense gives gossip the most to work with.",
    aliases=("add exploit", "exploit new"),
)
def add(context: Context, truth: str) -> ExploitAdded:
    return _added(context, truth, is_boast=False)


def _added(context: Context, truth: str, *, is_boast: bool) -> ExploitAdded:
    game = context.game
    _require_room(game)
    deed = read_truth(context, truth, context.caller.author, is_boast=is_boast)
    key, number = next_key(game.exploits), len(game.charter) + 1
    return ExploitAdded(key, number, truth, deed, standing_for(deed), is_boast, game.here)


@Command(
    "boast",
    (_TRUTH,),
    "Put a claim on the charter that has no deed behind it",
    ("boast My daughter spins very fine thread",),
    detail="It spreads like any exploit, and whoever believes it will want it proved.",
    aliases=("rumor start", "brag"),
)
def boast(context: Context, claim: str) -> ExploitAdded:
    return _added(context, claim, is_boast=True)


def _require_room(game: Game) -> None:
    if game.rules.cap and len(game.charter) >= game.rules.cap:
        raise Refusal(
            f"The charter is full, at its cap of {game.rules.cap}. "
            "Retire one first: `exploit retire NUMBER`."
        )


@Command(
    "exploit giver",
    (EXPLOIT_BEFORE_TEXT, _NPCS),
    "Say who set the task",
    ("exploit giver 1: Hagar",),
    detail="A name that is new to the cast joins it as an NPC.",
)
def giver(context: Context, exploit: Exploit, name: str) -> list[Event]:
    return _link(context.game, exploit, [name], as_giver=True)


@Command(
    "exploit npc",
    (EXPLOIT_BEFORE_TEXT, _NPCS.but(label="NPC, NPC|none")),
    "Add to the NPCs who were involved",
    ("exploit npc 1: Idraf",),
    aliases=("exploit npcs",),
)
def involve(context: Context, exploit: Exploit, text: str) -> list[Event]:
    whole = matches(text, cast_by_name(context.game))  # such as `Hue and Cry`
    names = [text] if whole else comma_list(text.replace(" and ", ", "))
    needed("".join(names), "exploit npc 1: Idraf")
    return _link(context.game, exploit, names, as_giver=False)


def _link(game: Game, exploit: Exploit, names: list[str], *, as_giver: bool) -> list[Event]:
    keys = {name: character.key for name, character in cast_by_name(game).items()}
    newcomers: list[Event] = []
    linked: dict[int, str] = {}
    for wanted in [] if [fold(name) for name in names] == ["none"] else names:
        if matches(wanted, keys):
            name = pick(wanted, {name: name for name in keys}, "character")
        elif meant := near_name(wanted, keys, cutoff=0.8):
            raise Refusal(f"Did you mean {quote(meant)}? If not, `npc add` them first.")
        else:
            name = within(unquoted(wanted), MAX_NAME, "A name")
            keys[name] = next_key(game.cast) + len(newcomers)
            newcomers.append(CharacterAdded(keys[name], name, Side.NPC))
        linked[keys[name]] = name
    number = game.number_of(exploit.key)
    link = ExploitLinked(exploit.key, number, as_giver, tuple(linked), tuple(linked.values()))
    return [*newcomers, link]


@Command(
    "exploit edit",
    (EXPLOIT_BEFORE_TEXT, _TRUTH.but(after_colon=True)),
    "Mend the wording of an exploit's truth",
    ("exploit edit 1: Drove two wolves from the ford",),
)
def edit(context: Context, exploit: Exploit, truth: str) -> ExploitEdited:
    context.caller.require_author(exploit.author, "reword an exploit that someone else added")
    deed = read_truth(context, truth, exploit.author, is_boast=exploit.is_boast)
    return _edited(context.game, exploit, deed)


def _edited(game: Game, exploit: Exploit, deed: Deed) -> ExploitEdited:
    number = game.number_of(exploit.key)
    return ExploitEdited(exploit.key, number, deed.truth, deed, standing_for(deed))


def _split_part(game: Game, rest: str) -> tuple[str, str]:
    part, _, words = after_colon(rest).replace(":", " ", 1).partition(" ")
    return part, words.strip()


_PARTS = choices(
    doer="who did it",
    act="the verb",
    object="what it was done to",
    count="how many",
    place="where",
    rest="what follows",
    grave="yes or no",
    quoted="yes or no",
    all="a plain sentence to read instead",
)


@Command(
    "exploit correct",
    (
        EXPLOIT_BEFORE_TEXT,
        Argument("PART", ArgumentKind.WORD, _split_part, choices=_PARTS, after_colon=True),
        PROSE.but(label="WORDS", optional=True),
    ),
    "Put right how gossip has read a deed",
    ("exploit correct 1: object two grey wolves", "exploit correct 1: grave yes"),
    detail="The parts are doer, act, object, count, place and rest. With grave yes it gets no "
    "jokes, with quoted yes it is quoted whole, and all takes a plain sentence to read.",
    aliases=("exploit read",),
)
def correct(context: Context, exploit: Exploit, part: str, words: str) -> ExploitEdited:
    from talemill_core.retelling.corrections import correct_deed  # not needed to start

    context.caller.require_author(exploit.author, "correct an exploit that someone else added")
    gossip = Gossip(context, exploit)
    deed = gossip.claim_of(Story(exploit.truth)).deed
    if not part:
        reading = plain(show_reading(deed)[0])
        raise Refusal(f"{reading}. Name a part, as in `exploit correct 1: object two grey wolves`.")
    return _edited(context.game, exploit, correct_deed(deed, part, words, gossip.setting))


@Command(
    "exploit retire",
    (EXPLOIT.but(split=lambda _, rest: (needed(rest, "exploit retire 1"), "")),),
    "Take an exploit off the charter; it stays in the history",
    ("exploit retire 1",),
    aliases=("exploit remove",),
)
def retire(context: Context, exploit: Exploit) -> ExploitRetired:
    context.caller.require_author(exploit.author, "retire an exploit that someone else added")
    return ExploitRetired(exploit.key, context.game.number_of(exploit.key), exploit.told)


def _complete_retired(context: CompletionContext) -> Iterator[Choice]:
    return (Choice(truth, "retired exploit") for truth in retired(context.game))


def _find_retired(context: Context, wanted: str) -> Exploit:
    candidates = retired(context.game)
    # Gossip may have changed it so much that the players remember only that.
    as_told = {exploit.told: exploit for exploit in candidates.values()}
    if not matches(wanted, candidates) and matches(wanted, as_told):
        candidates = as_told
    return pick(wanted, candidates, "retired exploit")


@Command(
    "exploit return",
    (Argument("WORDS", ArgumentKind.NAME, read=_find_retired, choices=_complete_retired),),
    "Put a retired exploit back in its old place on the charter",
    ("exploit return wolves",),
)
def bring_back(context: Context, exploit: Exploit) -> ExploitReturned:
    game = context.game
    context.caller.require_author(exploit.author, "bring back an exploit that someone else added")
    _require_room(game)
    number = 1 + sum(other.key < exploit.key for other in game.charter)
    return ExploitReturned(exploit.key, number, exploit.told)


@Command(
    "charter",
    (),
    "List the exploits, as told and in truth",
    ("charter",),
    aliases=("exploits", "exploit list", "rumors"),
    access=Access.LOOK,
)
def show(context: Context) -> Reply:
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
