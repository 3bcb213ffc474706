"""At the prompt, a line of story is kept as a note. A pipe or a one-shot never guesses so."""

import re

from talemill_core.catalogue import GRAMMAR
from talemill_core.features.places.names import places_by_name
from talemill_core.kernel.context import Venue
from talemill_core.kernel.game import Game
from talemill_core.kernel.grammar import BARE_DICE, Unknown
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import matches
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import ascii_punctuation, fold, tidy

_ALWAYS_COMMANDS = ("note", "=>", "ask", "scene", "boast", "roll", "secret", "edit", "pick")
_ORDINARY_PHRASE = Regex(
    r"(?i)(pick (up|at)|scene of|ask (around|\w+ (about|for|to|wh\w+))) [^:?]*$"
    r"|(open|find|pick|roll|track) (the|a|my|his|her|him|them|down) (?!.* or )[^:?,]*$"
)
_SPEECH = Regex(r'(?i)(?!ask |open )[^:"]* (says?|said|asks?|asked|whispers?|shouts?),? ".*"$')
_SENTENCE_END = (".", "!", "…", '"')


def is_prose(typed: str, game: Game) -> bool:
    text = ascii_punctuation(tidy(typed))
    words = text.split()
    if text.startswith('"') or (text.startswith(("'", "*", "«")) and len(words) > 1):
        return True
    is_written_out = text.endswith(".") or text[:1].isupper()
    if is_written_out and (_ORDINARY_PHRASE.match(text) or _SPEECH.match(text)):
        return True
    is_sentence = (
        text[:1].isupper() and text.endswith(_SENTENCE_END) and ":" not in "".join(words[:3])
    )
    try:
        request = GRAMMAR.parse(typed, Venue.TERMINAL)
    except Unknown as unknown:
        is_long = len(words) >= 4 and ":" not in "".join(words[:2]) and not BARE_DICE.search(text)
        starts_as_prose = text[:1].isupper() and not unknown.near_miss
        return (is_sentence and len(words) > 1 + unknown.near_miss) or (
            is_long and (starts_as_prose or not unknown.has_guess)
        )
    except Refusal:
        return is_sentence and len(words) > 2  # it only starts like a command: `Listen to me.`
    command, rest = request.command, request.rest
    if command.words == "track step":
        return is_sentence
    is_one_word = " " not in command.words and command.words not in _ALWAYS_COMMANDS
    is_journey = command.words == "go" and matches(
        rest.rstrip(".!").removeprefix("to "), places_by_name(game)
    )
    return is_sentence and is_one_word and len(words) > 3 and not is_journey


def remark_on(typed: str, game: Game) -> str:
    """`Kira takes 5 damage` is only words, and must not pass for a step of her track."""
    words = {"damage", *(fold(track.name) for track in game.tracks.values())}
    amounts = re.findall(r"\b[0-9]+ (\w+)", fold(typed)) if game.tracks else []
    if words.isdisjoint(amounts):
        return "Kept as a note, since it is no command."
    return "Kept as a note, and no track has changed. A step looks like `hp -5`."
