"""House rules, which are kept with the campaign."""

import re
from collections.abc import Iterator
from typing import Literal

from talemill_core.features.rumors.exploits import beyond_the_die
from talemill_core.features.table_rolls import complete_tables
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice, choices, switch
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import CompletionContext, Context
from talemill_core.kernel.event import Entry, Event, EventKind
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Game, Rules
from talemill_core.retelling.setting import GENRES, TONES
from talemill_core.tables.names import find
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import comma_list, needed, whole_number
from talemill_core.text.reply import Line, Reply, Role, line
from talemill_core.text.strings import counted, fold, listed, nearest

_DIE_SIZES = range(6, 21)
_BUILT_IN_MEANINGS = ("pictures", "words")
_KEYWORDS = {
    "genre": dict.fromkeys(GENRES, "a genre"),
    "tone": TONES,
    "twists": {"normal": "Epic's rule", "often": "on any pair"},
}
_SYNONYMS = {"sciencefiction": "scifi", "sf": "scifi", "space": "scifi", "pirate": "pirates"}
_USUAL_DICE = choices(d6="legends", d8="heroes", d10="the default", d12="locals", d20="nobodies")


class RuleSet(Event, frozen=True, tag="rule"):
    kind = EventKind.HOUSEKEEPING

    # A field of Rules.
    rule: Literal["die", "cap", "extra_die", "focus", "meaning", "genre", "tone", "world", "twists"]
    value: bool | int | str | None
    tables: tuple[str, ...] = ()

    def is_possible(self) -> bool:
        value = self.value
        match self.rule:
            case "die":
                return value in _DIE_SIZES
            case "cap":
                return value is None or (type(value) is int and value >= 1)
            case "meaning" if self.tables:
                return value == "tables" and len(self.tables) <= 2
            case "meaning":
                return value in _BUILT_IN_MEANINGS
            case "genre" | "tone" | "twists":
                return value in _KEYWORDS[self.rule]
            case _:
                return isinstance(value, bool)

    def _applied_to(self, rules: Rules) -> Rules:
        rules = rules.but(**{self.rule: self.value})
        return rules.but(meaning_tables=self.tables) if self.rule == "meaning" else rules

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(rules=self._applied_to(game.rules))

    def tell(self) -> list[Line]:
        return [line("House rule: ", *_describe(self._applied_to(Rules()))[self.rule])]

    def answer(self, game: Game) -> list[Line]:
        return self.tell() + (beyond_the_die(game) if self.rule == "die" else [])


def _describe(rules: Rules) -> dict[str, Line]:
    def rule(setting: str, effect: str) -> Line:
        return line(Role.ANSWER(setting), Role.FAINT(f"  {effect}"))

    meaning = ", ".join(rules.meaning_tables) or rules.meaning
    return {
        "die": rule(f"die d{rules.die}", f"each exploit is worth {100 / rules.die:.3g}% fame"),
        "cap": rule(f"cap {rules.cap}", "a full charter; only the highest GM die counts")
        if rules.cap
        else rule("cap off", "the charter has no limit"),
        "extra_die": rule("extra-die on", "a sixth die when odds and chaos cancel out")
        if rules.extra_die
        else rule("extra-die off", "five dice when odds and chaos cancel out"),
        "focus": rule("focus on", "a twist has a focus, an attitude and a subject")
        if rules.focus
        else rule("focus off", "a twist is two pictures alone"),
        "meaning": rule(f"meaning {meaning}", "what open questions and twists draw"),
        "twists": rule("twists often", "any pair on the twist dice brings one")
        if rules.twists == "often"
        else rule("twists normal", "a pair on the twist dice, no higher than chaos + 1"),
        "genre": rule(f"genre {rules.genre}", "for tellers, props, names and pictures")
        if rules.genre
        else rule("genre not set", "it is guessed from the campaign's words"),
        "tone": rule(f"tone {rules.tone}", _KEYWORDS["tone"][rules.tone]),
        "world": rule("world on", "word travels between places, and visitors come")
        if rules.world
        else rule("world off", "nothing moves by itself"),
    }


@Command("rules", (), "Show the house rules", ("rules",), access=Access.LOOK)
def show(context: Context) -> Reply:
    return Reply([line(Role.HEADING("House rules")), *_describe(context.game.rules).values()])


@Command(
    "rules die",
    (Argument("DIE", ArgumentKind.WORD, choices=_USUAL_DICE),),
    "Set the reputation die: d6 for legends, d20 for nobodies",
    ("rules die d6",),
    access=Access.ORGANISE,
)
def die(context: Context, text: str) -> RuleSet:
    sides = whole_number(fold(text).removeprefix("1d").removeprefix("d"))
    if sides is None or sides not in _DIE_SIZES:
        raise Refusal("The reputation die runs from d6 to d20, as in `rules die d8`.")
    return RuleSet("die", sides)


@Command(
    "rules cap",
    (Argument("NUMBER|off", ArgumentKind.WORD, choices=choices(off="no limit")),),
    "Limit the charter to so many exploits",
    ("rules cap 5", "rules cap off"),
    detail="Under a cap, only the highest GM die counts, for distortion too.",
    access=Access.ORGANISE,
)
def cap(context: Context, text: str) -> RuleSet:
    if fold(text) in ("off", "none"):
        return RuleSet("cap", None)
    limit = whole_number(text)
    if limit is None or limit < 1:
        raise Refusal("A cap is 1 or more, as in `rules cap 5`; or say `rules cap off`.")
    if (held := len(context.game.charter)) > limit:
        raise Refusal(
            f"The charter holds {counted(held, 'exploit')}. "
            f"Retire {held - limit} first: `exploit retire NUMBER`."
        )
    return RuleSet("cap", limit)


@Command(
    "rules extra-die",
    (switch("rules extra-die on"),),
    "Roll a sixth die when odds and chaos cancel out",
    ("rules extra-die on",),
    aliases=("rules extra die",),
    access=Access.ORGANISE,
)
def extra_die(context: Context, is_on: bool) -> RuleSet:
    return RuleSet("extra_die", is_on)


@Command(
    "rules focus",
    (switch("rules focus off"),),
    "Give twists a focus, or leave them as two pictures",
    ("rules focus off",),
    access=Access.ORGANISE,
)
def focus(context: Context, is_on: bool) -> RuleSet:
    return RuleSet("focus", is_on)


def _complete_meanings(context: CompletionContext) -> Iterator[Choice]:
    yield Choice("pictures", "two emoji")
    yield Choice("words", "a verb and a noun")
    yield from complete_tables(context)


@Command(
    "rules meaning",
    (Argument("pictures|words|TABLE, TABLE", ArgumentKind.NAME, choices=_complete_meanings),),
    "Choose what open questions and twists draw",
    ("rules meaning words", "rules meaning weather, omens"),
    detail="One table is drawn from twice; of two, each once.",
    access=Access.ORGANISE,
)
def meaning(context: Context, text: str) -> RuleSet:
    needed(text, "rules meaning words")
    if fold(text) in _BUILT_IN_MEANINGS:
        return RuleSet("meaning", fold(text))
    names = comma_list(text)
    if not 1 <= len(names) <= 2:
        raise Refusal("Name one table or two, as in `rules meaning action, theme`.")
    try:
        return RuleSet("meaning", "tables", tuple(find(context.library, name) for name in names))
    except Refusal:
        if meant := nearest(text, _BUILT_IN_MEANINGS):
            raise Refusal(f"Did you mean `rules meaning {meant}`?") from None
        raise


def _keyword_rule(rule: Literal["genre", "tone", "twists"], summary: str, example: str) -> Command:
    known = _KEYWORDS[rule]

    def set_rule(context: Context, text: str) -> RuleSet:
        word = re.sub("[- ]", "", fold(text))
        if (word := _SYNONYMS.get(word, word)) not in known:
            meant = nearest(word, known)
            advice = f"Did you mean `rules {rule} {meant}`?" if meant else f"As in `{example}`."
            raise Refusal(f"Choose {listed(known, 'or')}. {advice}")
        return RuleSet(rule, word)

    keyword = Argument("|".join(known), ArgumentKind.WORD, choices=choices(**known))
    command = Command(f"rules {rule}", (keyword,), summary, (example,), access=Access.ORGANISE)
    return command(set_rule)


@Command(
    "rules world",
    (switch("rules world off"),),
    "Let word travel and visitors come as scenes end, or keep the world still",
    ("rules world off",),
    access=Access.ORGANISE,
)
def world(context: Context, is_on: bool) -> RuleSet:
    return RuleSet("world", is_on)


HOUSE_RULES = Feature(
    area="House rules",
    commands=(
        show,
        _keyword_rule(
            "genre", "Choose the tellers, props, names and pictures", "rules genre fantasy"
        ),
        _keyword_rule("tone", "Keep jokes or deaths out of what is invented", "rules tone grim"),
        _keyword_rule(
            "twists", "Have any pair on the twist dice bring a twist", "rules twists often"
        ),
        world,
        die,
        cap,
        extra_die,
        focus,
        meaning,
    ),
    events=(RuleSet,),
)
