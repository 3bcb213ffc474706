"""Putting numbers in place of the qualities and tracks that a roll names."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from talemill_core.dice.stray_notation import DIE
from talemill_core.features.tracks.names import in_play, own_character
from talemill_core.kernel.context import Context
from talemill_core.kernel.game import Character, Game
from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import ascii_punctuation, fold, listed, quote

_OPERATORS = Regex(r" ?[-+*/()<>=][-+*/()<>= ]*")
_OPERAND = Regex(r"[^-+*/()<>= ]+")
_WORDS = Regex(r"[^\W\d][\w'.]*(?:[ -][\w'.]+){0,7}")
_NOT_A_NAME = Regex(rf"(?i){DIE}|[hl]\b|(dis)?adv(antage)?\b|dis\b")
# “Hunter [+4]”, “Edge: 2” and “+2 Athletics”. In “STR 16 (+3)”, the modifier counts.
_NAME_FIRST = Regex(r"([^\d(\[]+?)[ :=]*(?:\d+ ?(?=[(\[]?[-+]))?[(\[]?([-+]?\d{1,9})%?[)\]]?")
_NUMBER_FIRST = Regex(r"([-+]\d{1,9}) (\D+)")


class Score(Struct, frozen=True):
    owner: Character | None
    name: str
    value: int
    shown: str


class Worked(Struct, frozen=True):
    notation: str
    rest: str  # from where the arithmetic ends
    added: tuple[str, ...]


def scores(game: Game) -> Iterator[Score]:
    """Where a track and a quality share a name, the track comes last, and so wins."""
    for one in game.cast.values():
        for quality in one.qualities if one.active else ():
            if found := _NUMBER_FIRST.fullmatch(ascii_punctuation(quality)):
                number, name = found.groups()
            elif found := _NAME_FIRST.fullmatch(ascii_punctuation(quality)):
                name, number = found.groups()
            else:
                continue
            yield Score(one, name, int(number), quality)
    for track in in_play(game):
        owner = game.cast[track.owner] if track.owner else None
        yield Score(owner, track.name, track.value, f"{track.name} {track.value}")


class Names:
    """A bare name is your own character's or the party's, or else the only one that fits."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def work_in(self, text: str) -> Worked:
        plain = ascii_punctuation(text)
        notation, at, added = "", 0, []
        while at < len(plain):
            if operators := _OPERATORS.match(plain, at):
                notation, at = notation + operators[0], operators.end()
            elif at:
                break
            if named := self._named(plain, at):
                score, at = named
                notation = _joined(notation, score.value)
                owner = (
                    f"{score.owner.name}'s "
                    if score.owner not in (None, self._own) and score.owner
                    else ""
                )
                added.append(owner + score.shown)
            elif operand := _OPERAND.match(plain, at):
                if notation.rstrip().endswith(("+", "-")) and _is_name(operand[0]):
                    raise Refusal(self.unknown(operand[0]))
                notation, at = notation + text[at : operand.end()], operand.end()
            elif not operators:
                break
        return (
            Worked(notation, text[at:], tuple(added)) if added else Worked(text[:at], text[at:], ())
        )

    def ends_with_one(self, text: str) -> bool:
        """Whether the last word is a name that anyone has a number for."""
        last = _key(text).rpartition(" ")[2]
        return any(_key(one.name) == last for one in scores(self._context.game))

    def unknown(self, word: str) -> str:
        known = dict.fromkeys(one.name for one in scores(self._context.game) if self._is_mine(one))
        advice = (
            f"You can add {listed(known, 'or')}."
            if known
            else "Qualities with a number add by name, as after `pc qualities Wren: DEX +3`."
        )
        return f"No quality or track of yours is called {quote(word)}. {advice}"

    @cached_property
    def _own(self) -> Character | None:
        return own_character(self._context)

    def _is_mine(self, score: Score) -> bool:
        return self._own is None or score.owner in (None, self._own)

    @cached_property
    def _by_name(self) -> dict[str, dict[int, Score]]:
        """Then by the owner's key. Another's must be named, as in `hagar dex`."""
        found: dict[str, dict[int, Score]] = {}
        for score in scores(self._context.game):
            owner = score.owner.name if score.owner else "party"
            spellings = [f"{part} {score.name}" for part in (owner, *owner.split())]
            for spelling in spellings + [score.name] * self._is_mine(score):
                found.setdefault(_key(spelling), {})[score.owner.key if score.owner else 0] = score
        return found

    def _named(self, text: str, at: int) -> tuple[Score, int] | None:
        """The longest name that starts here, and where it ends."""
        words = _WORDS.match(text, at)
        if words is None or not _is_name(words[0]):
            return None
        for word in reversed(list(re.finditer(r"[^ -]+", words[0]))):
            name = words[0][: word.end()]
            if bearers := self._by_name.get(_key(name)):
                return self._only(name, bearers), at + word.end()
        return None

    def _only(self, name: str, bearers: dict[int, Score]) -> Score:
        if self._own and self._own.key in bearers:
            return bearers[self._own.key]
        for one in bearers.values():  # “Ghoul”, though there is a Ghoul King too
            if one.owner and _key(f"{one.owner.name} {one.name}") == _key(name):
                return one
        if len(bearers) > 1:
            whose = [
                f"{one.owner.name if one.owner else 'party'} {one.name}" for one in bearers.values()
            ]
            raise Refusal(f"{quote(name)} could be {listed(whose, 'or')}. Say whose.")
        return next(iter(bearers.values()))


def _is_name(word: str) -> bool:
    return word[0].isalpha() and not _NOT_A_NAME.match(word)


def _key(name: str) -> str:
    return " ".join(re.sub(r"'s\b|[-._]", " ", fold(name)).split())


def _joined(notation: str, value: int) -> str:
    """`d20+` and -1 make `d20-1`."""
    head = notation.rstrip()
    if value < 0 and head.endswith(("+", "-")):
        return f"{head[:-1]}{'-' if head.endswith('+') else '+'}{-value}"
    return f"{notation}{value}"
