"""Each player's own names for the rolls that they make often."""

import re
from collections.abc import Iterator, Mapping

from talemill_core.features.rolls.events import MacroSet
from talemill_core.features.rolls.lines import plan
from talemill_core.features.rolls.names import Names
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import CompletionContext, Context
from talemill_core.kernel.game import Game
from talemill_core.kernel.grammar import BARE_DICE
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import pick
from talemill_core.text.reply import Reply, Role, line, prose
from talemill_core.text.strings import MAX_NAME, fold, quote, within

MAX_MACROS = 100
_LONGEST_NAME = 40
_EXAMPLE = "macro add knife: d20+3; d4+2"


def own_macros(context: Context) -> Mapping[str, str]:
    return context.game.macros.get(context.caller.actor.id, {})


def complete_macros(context: CompletionContext) -> Iterator[Choice]:
    return (Choice(name, rolls) for name, rolls in context.game.macros.get("", {}).items())


def _split_name(game: Game, rest: str) -> tuple[str, str]:
    name, *rolls = re.split(
        r" ?[:=] ?" if re.match(r"[\w' -]+[:=]", rest) else " ", rest, maxsplit=1
    )
    return name, "".join(rolls)


@Command(
    "macro add",
    (
        Argument("NAME", ArgumentKind.NEW_NAME, _split_name),
        Argument("ROLLS", ArgumentKind.DICE, after_colon=True),
    ),
    "Name a roll, or several, for your own use",
    (_EXAMPLE,),
    detail="Then `roll knife` makes them. What follows the name goes with the first roll, as in "
    "`roll knife+2 adv vs 15`. Qualities and tracks are read afresh each time.",
    aliases=("macro set",),
)
def add(context: Context, typed_name: str, rolls: str) -> MacroSet:
    name = fold(within(typed_name, _LONGEST_NAME, "A macro's name"))
    rolls = re.sub(r"(?i)^!?roll ", "", within(rolls, MAX_NAME, "A macro"))
    is_taken = BARE_DICE.match(name) or name.split()[0] in (
        "on",
        "table",
        "adv",
        "dis",
        "secret",
        "help",
    )
    if is_taken or not re.fullmatch(r"[^\W\d][\w' -]*", name):
        raise Refusal(
            f"`roll` would misread {quote(name)}. Choose a plain word, as in `{_EXAMPLE}`."
        )
    if re.search(r"(?i) secret(ly)? ?(;|$)", rolls):
        raise Refusal(f"A macro can't keep a secret. Leave that out, and say `secret roll {name}`.")
    macros = {**own_macros(context), name: rolls}
    if len(macros) > MAX_MACROS:
        raise Refusal(f"A player can have {MAX_MACROS} macros. Make room: `macro remove NAME`")
    plan(name, macros, Names(context))
    return MacroSet(name, rolls)


@Command(
    "macro remove",
    (Argument("NAME", ArgumentKind.NAME, choices=complete_macros),),
    "Forget one of your macros",
    ("macro remove knife",),
    aliases=("macro delete",),
)
def remove(context: Context, wanted: str) -> MacroSet:
    return MacroSet(pick(wanted, {name: name for name in own_macros(context)}, "macro"), "")


@Command("macros", (), "List your macros", ("macros",), aliases=("macro list",), access=Access.LOOK)
def list_macros(context: Context) -> Reply:
    macros = own_macros(context)
    lines = [line("• ", Role.NAME(name), ": ", Role.TEXT(rolls)) for name, rolls in macros.items()]
    return Reply(
        lines or [prose(f"You have no macros yet: `{_EXAMPLE}`")], {"macros": dict(macros)}
    )
