"""What fits at the cursor, and what the line so far would roll. Both are pure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.kernel.arguments import ArgumentKind, Choice
from talemill_core.kernel.command import Request
from talemill_core.kernel.context import CompletionContext, Venue
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Game
from talemill_core.kernel.grammar import Grammar
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import fold_name
from talemill_core.text.strings import fold

MOST_SUGGESTIONS = 200


class Suggestion(Struct, frozen=True):
    text: str
    replaces: int  # characters before the cursor
    description: str


class Completions:
    """What Tab offers and the toolbar forecasts, from the commands' own arguments."""

    def __init__(self, grammar: Grammar, features: Sequence[Feature]) -> None:
        self._grammar = grammar
        self._bare = [feature.bare_words for feature in features if feature.bare_words]
        self._names = [feature.names_in_prose for feature in features if feature.names_in_prose]

    def suggestions(self, typed: str, context: CompletionContext) -> list[Suggestion]:
        return list(islice(self._suggest(typed.lstrip(), context), MOST_SUGGESTIONS))

    def path_so_far(self, typed: str) -> str | None:
        """What has been typed of a path, if the cursor is in one."""
        request = self._request(typed.lstrip())
        if request is None or not request.command.takes(ArgumentKind.PATH):
            return None
        rest = request.rest
        for argument in request.command.arguments:
            if argument.kind is ArgumentKind.PATH:
                break
            keywords = re.findall(r"[a-z]+", argument.label.lower())
            word, space, later = rest.partition(" ")
            if not (argument.optional or space):
                return None
            if not argument.optional:
                rest = later.lstrip()
            while argument.optional and space and (fold(word) in keywords or word[:1].isdigit()):
                word, space, later = (rest := later.lstrip()).partition(" ")
        return rest

    def forecast(self, typed: str, game: Game) -> str | None:
        with suppress(Refusal):
            request = self._grammar.parse(typed, Venue.TERMINAL)
            for at, argument in enumerate(request.command.arguments):
                if argument.forecast:
                    return argument.forecast(game, request.texts(game)[at])
        return None

    def _request(self, typed: str) -> Request | None:
        """With the spaces at the cursor. None while the command's own words are being typed."""
        request = self._grammar.recognise(typed)
        if request is None or not (request.rest or typed.endswith(" ")):
            return None
        return replace(request, rest=(request.rest + typed[len(typed.rstrip()) :]).lstrip())

    def _suggest(self, typed: str, context: CompletionContext) -> Iterator[Suggestion]:
        yield from _command_words(typed, self._grammar)
        if " " not in typed:
            bare = dict.fromkeys(one for offer in self._bare for one in offer(context))
            fitting = (one for one in bare if fold(one.text).startswith(fold(typed)))
            yield from (Suggestion(one.text, len(typed), one.description) for one in fitting)
        if request := self._request(typed):
            offered = list(islice(_arguments(request, context), MOST_SUGGESTIONS))
            yield from offered
            if request.command.takes_prose and not offered:
                yield from self._names_in_prose(request.rest, context)
        elif " " in typed and self._grammar.recognise(typed) is None:  # a bare question, perhaps
            yield from self._names_in_prose(typed, context)

    def _names_in_prose(self, text: str, context: CompletionContext) -> Iterator[Suggestion]:
        """From the word being typed to the end of the name: `Ha` gives `Hagar`, with no title."""
        partial = re.split(r"[\s:(]", text)[-1]
        if len(partial) < 2:
            return
        wanted = fold(partial)
        for choice in _fitting(partial, (one for offer in self._names for one in offer(context))):
            words = choice.text.split()
            start = next((at for at, word in enumerate(words) if fold(word).startswith(wanted)), 0)
            yield Suggestion(" ".join(words[start:]), len(partial), choice.description)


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
    """Each colon moves on to the next argument that follows one."""
    arguments, rest = request.command.arguments, request.rest
    slots = [at for at, one in enumerate(arguments) if at == 0 or one.after_colon]
    if (slot := rest.count(":")) >= len(slots) or not (offer := arguments[slots[slot]].choices):
        return
    following = arguments[slots[slot] + 1 :]
    colon = ": " if following and following[0].after_colon and not following[0].optional else ""
    is_dice = arguments[slots[slot]].kind is ArgumentKind.DICE
    partial = re.split(r"[-+*/(;]| vs " if is_dice else "[:,]", rest)[-1].lstrip()
    if is_dice and not partial:  # a menu would get in the way of every modifier
        return
    for choice in _fitting(partial, offer(context)):
        yield Suggestion(choice.text + colon, len(partial), choice.description)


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
