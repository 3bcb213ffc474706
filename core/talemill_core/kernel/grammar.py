"""From a typed line to a row of the command table, or to a refusal that says what was meant."""

import re
from collections.abc import Callable, Iterable, Iterator

from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.command import Command, Request
from talemill_core.kernel.context import Venue
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Game
from talemill_core.kernel.phrases import look_meant, pointer_for
from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import (
    MAX_LINE,
    ascii_punctuation,
    fold,
    listed,
    nearest,
    quote,
    tidy,
    tidy_lines,
    to_type,
    within,
)

_WORD = Regex(r" ?([=-]>|[a-z]+(?:-[a-z]+)*(?![^\W\d]|'))", re.IGNORECASE)
BARE_DICE = Regex(r"\d*d(\d|%|f\b)", re.IGNORECASE)
_UNDECODED = Regex("[\\udc80-\\udcff]")  # how Python passes on bytes that it can't decode
_ASKS_FOR_HELP = Regex(r"(?i)(\w+(?: \w+)?) (?:--help|-h)|(ask|open|scene|roll) help")
_SPELLINGS = {"rumour": "rumor", "rumours": "rumors"}
# One slip away from ours, but well known as other bots' commands.
_FOREIGN = Regex("stats|lag|roles?|logs|notes|names|nick|time|ping|maps|ticket")
_WISHES = {
    "save": "There is no need: every line is saved as you play it.",
    "cast": "`pcs` and `npcs` list the cast.",
    "clear": "Ctrl-L clears the screen.",
    "deed": "A deed is an exploit: `exploit add WHAT YOU DID`",
    "quest": "A quest is a thread: `thread add WHAT IS TO BE DONE`",
    "set": "`rules` lists what can be set, such as `rules tone grim`.",
    "heal": "Hit points are a track: `track Wren hp 12/12`, and then `hp +d8`.",
    "new": "`scene: SETUP` starts a scene, and `campaign new NAME` a campaign.",
}
# Other games' bots have these, and many sentences start with them.
_FAINT_WISHES = {
    "play": "To take a character: `iam NAME`",
    "join": "To take a character: `iam NAME`",
    "start": "Take a character with `iam NAME`, and start a scene with `scene: SETUP`.",
    "next": "`pass` ends your turn, and `turn NAME` gives it to someone.",
    "say": "To speak for an NPC: `as NAME: TEXT`",
}
_LONGEST_NAME = 3


class Unknown(Refusal):
    """Not a command. In chat it may be another bot's, so only a near miss earns a reply."""

    def __init__(self, message: str, *, near_miss: bool, has_guess: bool = True) -> None:
        super().__init__(message)
        self.near_miss = near_miss
        self.has_guess = has_guess  # it names what was probably meant


class Grammar:
    """The features' commands, by their words and aliases."""

    def __init__(self, features: Iterable[Feature]) -> None:
        self.areas: dict[str, list[Command]] = {}
        self._shorthands = []
        self._by_name_alone = []
        for feature in features:
            self._shorthands += [feature.shorthand] if feature.shorthand else []
            self._by_name_alone += [feature.by_name_alone] if feature.by_name_alone else []
            self.areas.setdefault(feature.area, []).extend(feature.commands)
        self.commands = [command for area in self.areas.values() for command in area]
        self._rows: dict[str, list[Command]] = {}
        for command in self.commands:
            for name in (command.words, *command.aliases):
                self._rows.setdefault(name, []).append(command)
        self.command_words = frozenset(name.split()[0] for name in self._rows)
        self._first_words = sorted({command.words.split()[0] for command in self.commands})

    def offered_in(self, venue: Venue) -> list[Command]:
        return [command for command in self.commands if command.only_in in (None, venue)]

    def parse(self, typed: str, venue: Venue, game: Callable[[], Game] = Game) -> Request:
        """`game` is called only for a line that nothing else explains."""
        if _UNDECODED.search(typed):
            raise Refusal("That line is not in UTF-8, and would be garbled. Save it as UTF-8.")
        text = tidy_lines(within(typed, MAX_LINE, "A line"))
        request = self.recognise(_as_help(text), venue)
        in_full = (shorthand(text, request, venue) for shorthand in self._shorthands)
        if (meant := next(filter(None, in_full), "")) and (expanded := self.recognise(meant)):
            # `rumor chek +2` is a slip, though it looks like the step of a track.
            is_slip = not expanded.command.takes_prose and (
                self._family(fold(text).split()[0]) or self._turned_round(text)
            )
            request = None if is_slip and not request else expanded
        request = request or self._in_other_words(text, game)
        if request is None:
            raise self._not_a_command(text, venue)
        command, rest = request.command, request.rest
        if command.only_in not in (None, venue):  # each venue may have its own, as with `export`
            command = next(
                (one for one in self._rows[command.words] if one.only_in is venue), command
            )
        if command.only_in not in (None, venue):
            where = "in the terminal" if venue is Venue.CHAT else "in a chat room"
            raise Refusal(f"“{command.words}” works only {where}.")
        if not command.arguments and rest.strip(":?!. "):
            raise self._unexpected(command, rest)
        return Request(command, rest if command.takes(ArgumentKind.LINES) else tidy(rest))

    def recognise(self, text: str, venue: Venue = Venue.TERMINAL) -> Request | None:
        """The command that the text starts with, and what follows it."""
        for name, end in reversed(list(_leading_names(text))):
            if rows := self._rows.get(name):
                rest = text[end:].strip()
                needs_colon = rows[0].needs_colon and venue is Venue.TERMINAL
                if needs_colon and not re.match(r"[^:,.?!]{1,300}:", ascii_punctuation(rest)):
                    return None
                fitting = (row for row in rows if bool(row.arguments) == bool(rest.strip("?")))
                return Request(next(fitting, rows[0]), rest)
        return None

    def _in_other_words(self, text: str, game: Callable[[], Game]) -> Request | None:
        named = (read(text, game()) for read in self._by_name_alone)
        return self.recognise(look_meant(text) or next(filter(None, named), ""))

    def _not_a_command(self, text: str, venue: Venue) -> Unknown:
        unknown = self._unknown(text)
        if advice := pointer_for(text) or self._turned_round(text):
            # It is plainly meant for us, though at the prompt it may still be a line of story.
            is_near = unknown.near_miss or venue is Venue.CHAT
            return Unknown(advice, near_miss=is_near, has_guess=unknown.has_guess)
        return unknown

    def _turned_round(self, text: str) -> str:
        """For `spread rumor 2`."""
        for name, end in list(_leading_names(text))[1:2]:
            if (words := " ".join(reversed(name.split()))) in self._rows:
                return f"Did you mean `{words}{to_type(text[end:])}`?"
        return ""

    def _family(self, first_word: str) -> list[str]:
        return list(
            dict.fromkeys(
                command.words
                for command in self.commands
                if command.words.startswith(f"{first_word} ")
            )
        )

    def _unexpected(self, command: Command, rest: str) -> Refusal:
        if self._family(command.words):
            return self._unknown(f"{command.words} {rest}")
        return Refusal(f"`{command.words}` takes nothing after it, so {quote(rest)} is unclear.")

    def _unknown(self, text: str) -> Unknown:
        names = [name for name, _ in _leading_names(text)]
        first = names[0] if names else ""
        if family := self._family(first):
            endings = [name.removeprefix(f"{first} ") for name in family]
            meant = nearest(names[1].split()[1], endings, cutoff=0.7) if len(names) > 1 else None
            if meant:
                return Unknown(f"Did you mean `{first} {meant}`?", near_miss=True)
            options = listed(endings, "or", most=20)
            advice = f"`{first}` goes on with {options}."
            if "add" in endings and (rest := text.partition(" ")[2]):
                advice = f"For a new one: `{first} add {to_type(rest)}`. Otherwise, {advice}"
            return Unknown(advice, near_miss=True)
        if first in _WISHES:
            return Unknown(_WISHES[first], near_miss=False)
        if first in _FAINT_WISHES:
            return Unknown(_FAINT_WISHES[first], near_miss=False, has_guess=False)
        if owners := [f"`{one.words}`" for one in self.commands if one.words.endswith(f" {first}")]:
            return Unknown(f"Did you mean {listed(owners, 'or')}?", near_miss=False)
        slips = (word for word in self._first_words if _one_slip_apart(first, word))
        slip = max(slips, key=len, default=None)
        meant = slip or nearest(first, self._first_words, cutoff=0.7)
        advice = (
            f"Did you mean `{meant}`?" if meant else "`help` lists them; `note: …` keeps prose."
        )
        return Unknown(
            f"{quote(text.split()[0] if text else '')} is not a command. {advice}",
            near_miss=slip is not None and not _FOREIGN.fullmatch(first),
            has_guess=meant is not None,
        )


def _as_help(text: str) -> str:
    """`ask --help` must not roll."""
    if text == "?":
        return "help"
    asked = _ASKS_FOR_HELP.fullmatch(text)
    return f"help {asked[1] or asked[2]}" if asked else text


def _leading_names(text: str) -> Iterator[tuple[str, int]]:
    """`npc`, then `npc add`, each with where it ends."""
    words: list[str] = []
    end = 0
    plain_text = ascii_punctuation(text)
    while len(words) < _LONGEST_NAME and (match := _WORD.match(plain_text, end)):
        word = match[1].lower()
        words.append(_SPELLINGS.get(word, word))
        end = match.end()
        yield " ".join(words), end


def _one_slip_apart(typed: str, word: str) -> bool:
    """One letter added, dropped, changed or swapped, and not the first."""
    if len(typed) < 3 or typed[0] != word[0]:
        return False
    same = 0
    while typed[same : same + 1] == word[same : same + 1] and same < len(typed):
        same += 1
    left, right = typed[same:], word[same:]
    swapped = left[1:2] + left[:1] + left[2:]
    return left[1:] in (right, right[1:]) or right[1:] == left or swapped == right
