"""What fits at the cursor, and what the line so far would roll. Both are pure."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from talemill_core.features.cast.commands import complete_cast
from talemill_core.features.oracle import fate, questions
from talemill_core.features.oracle.odds_words import odds_and_question
from talemill_core.kernel.command import Choice, CompletionContext, Venue
from talemill_core.kernel.game import Game
from talemill_core.kernel.grammar import Grammar, Request
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import fold_name, take_real_dice
from talemill_core.text.strings import fold

MOST_SUGGESTIONS = 200


class Suggestion(NamedTuple):
    text: str
    replaces: int  # characters before the cursor
    description: str


def suggestions(typed: str, context: CompletionContext) -> list[Suggestion]:
    return list(islice(_suggest(typed.lstrip(), context), MOST_SUGGESTIONS))


def forecast(typed: str, grammar: Grammar, game: Game) -> str | None:
    """The pool and the chance of Yes, if the line is a yes-or-no question."""
    try:
        command, rest = grammar.parse(typed, Venue.TERMINAL)
        if command is not questions.ask:
            return None
        odds, _ = odds_and_question(take_real_dice(rest)[0])
    except Refusal:
        return None
    pool, chance = fate.pool_size(odds, game), fate.chance_of_yes(odds, game)
    return f"{fate.ODDS[odds]}: {pool} dice, {chance:.0%} Yes"


def _suggest(typed: str, context: CompletionContext) -> Iterator[Suggestion]:
    yield from _command_words(typed, context.grammar)
    request = context.grammar.recognise(typed)
    if request is None:
        if " " in typed:  # a bare question, perhaps
            yield from _names_in_prose(typed, context)
    elif request.rest or typed.endswith(" "):
        trailing = typed[len(typed.rstrip()) :]
        yield from _arguments(request._replace(rest=(request.rest + trailing).lstrip()), context)


def _command_words(typed: str, grammar: Grammar) -> Iterator[Suggestion]:
    """The next word of each command that starts so."""
    *done, partial = re.split(" +", fold(typed).replace("rumour", "rumor"))
    families: dict[str, list[str]] = {}
    summaries: dict[str, str] = {}
    for command in grammar.offered_in(Venue.TERMINAL):
        words = command.words.split()
        following = words[len(done) :]
        if words[: len(done)] == done and following and following[0].startswith(partial):
            families.setdefault(following[0], []).extend(following[1:])
            if len(following) == 1:
                summaries.setdefault(following[0], command.summary)
    replaces = len(typed.rpartition(" ")[2])
    for word, family in families.items():
        yield Suggestion(word, replaces, summaries.get(word) or ", ".join(family))


def _arguments(request: Request, context: CompletionContext) -> Iterator[Suggestion]:
    command, rest = request
    slot = rest.count(":")
    offered = False
    if slot < len(command.completes):
        partial = re.split("[:,]", rest)[-1].lstrip()
        colon = ": " if slot == 0 and re.match(r"\[?\w+\]?: ", command.arguments) else ""
        for choice in _fitting(partial, command.completes[slot](context)):
            offered = True
            yield Suggestion(choice.text + colon, len(partial), choice.description)
    if command.takes_prose and not offered:
        yield from _names_in_prose(rest, context)


def _fitting(partial: str, choices: Iterable[Choice]) -> Iterator[Choice]:
    """Those that start so, then those with a later word that does."""
    wanted = fold(partial)
    later = []
    for choice in dict.fromkeys(choices):
        text = fold_name(
            choice.description if choice.text.isdigit() and wanted.isalpha() else choice.text
        )
        if text.startswith(wanted):
            yield choice
        elif f" {wanted}" in text:
            later.append(choice)
    yield from later


def _names_in_prose(text: str, context: CompletionContext) -> Iterator[Suggestion]:
    """From the word being typed to the end of the name: `Ha` gives `Hagar`, without his title."""
    partial = re.split(r"[\s:(]", text)[-1]
    if len(partial) < 2:
        return
    wanted = fold(partial)
    for choice in _fitting(partial, complete_cast()(context)):
        words = choice.text.split()
        start = next((at for at, word in enumerate(words) if fold(word).startswith(wanted)), 0)
        yield Suggestion(" ".join(words[start:]), len(partial), choice.description)
