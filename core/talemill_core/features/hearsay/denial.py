"""Fighting a lie, at the risk of feeding it."""

import re
from collections.abc import Iterator

from talemill_core.features.hearsay.travel import Hop, HopsEvent
from talemill_core.features.oracle.fate import Answer
from talemill_core.features.oracle.fate_roll import FateRoll, roll_fate
from talemill_core.features.oracle.odds_words import ODDS_ALONE, known_odds, speaks_of_odds
from talemill_core.features.oracle.questions import Asked
from talemill_core.features.places.roads import neighbours
from talemill_core.features.rumors.exploits import quoted
from talemill_core.features.rumors.naming import EXPLOIT, require_charter
from talemill_core.features.rumors.tellers import Gossip
from talemill_core.kernel.arguments import REAL_DICE
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Importance, Ref
from talemill_core.kernel.game import Exploit, Game, Place, Story
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, around_colon, unquoted
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import MAX_NAME, fold, listed, quote, within

_DEEP_ROOTED = 3  # mouths, after which a denial is unlikely to be believed
_OUTCOMES = {
    Answer.YES_AND: "They believe you, and pass the truth on.",
    Answer.YES: "They believe you, and the truth is restored.",
    Answer.YES_BUT: "They believe you, but the lie is still told elsewhere.",
    Answer.NO_BUT: "They don't believe you, all but one, who tells you so afterwards.",
    Answer.NO: "They don't believe you.",
    Answer.NO_AND: "They don't believe you, and your denial proves it. Now they say: ",
}


class Denied(HopsEvent, frozen=True, tag="deny"):
    importance = Importance.LANDMARK
    typed_fields = ("words",)

    key: int
    number: int
    place: str
    roll: FateRoll
    words: str = ""  # what the player said in denying it

    def needs(self) -> list[Ref]:
        return [Ref("exploit", self.key), *super().needs()]

    def tell(self) -> list[Line]:
        where = f" in {self.place}" if self.place else ""
        verdict = Asked("", self.roll).verdict
        asked = line(
            f"You deny exploit {self.number}{where}",
            *self._said(),
            verdict,
            "  ",
            *self.roll.show_dice(),
        )
        return [asked, self._outcome(), *([self.roll.twist.tell()] if self.roll.twist else [])]

    def _said(self) -> Line:
        return line(": ", quoted(self.words), " ") if self.words else line(". ")

    def _outcome(self) -> Line:
        answer, words = self.roll.answer, _OUTCOMES[self.roll.answer]
        if answer is Answer.NO_AND and self.hops:
            return line(words, quoted(self.hops[0].story.told))
        if answer is Answer.YES_BUT and len(self.hops) > 1:
            return line(
                "They believe you, but the lie has left for ",
                Role.NAME(self.hops[1].place_name),
                ".",
            )
        return line(words)

    def story(self) -> list[Line]:
        where = f" in {self.place}" if self.place else ""
        return [line(f"You deny the story{where}", *self._said(), *self._outcome())]

    def fields(self) -> dict[str, object]:
        told = self.hops[0].story.told if self.hops else None
        return self.roll.fields() | {"answer": self.roll.answer.words, "told": told}


def _split_odds(game: Game, rest: str) -> tuple[str, str]:
    if numbered := re.fullmatch(r"(#?[0-9]+),? ([^:]+)", rest):
        return numbered[1], numbered[2]
    name, odds = around_colon(rest) if after_colon(rest) == rest else ("", rest)
    return "" if fold(name) in ("it", "that", "this") else name, odds


def _story_here(game: Game, exploit: Exploit) -> Story | None:
    return game.place.stories.get(exploit.key) if game.place else exploit.story


def _only_lie(game: Game) -> Exploit:
    told = ((one, _story_here(game, one)) for one in require_charter(game))
    lies = [one for one, story in told if story and story.told != one.truth]
    if not lies:
        raise Refusal(f"No lie is told{' here' * bool(game.place)}, so there is nothing to deny.")
    if len(lies) > 1:
        numbers = [str(game.number_of(one.key)) for one in lies]
        raise Refusal(
            f"Which exploit? Lies are told of {listed(numbers)}: `rumor deny {numbers[0]}`"
        )
    return lies[0]


def _odds_or_words(text: str) -> tuple[int | None, str]:
    """A word or two may be odds that we don't know, and must not be rolled at 50/50."""
    if not text or known_odds(text) is not None:
        return known_odds(text), ""
    if len(text.split()) < 3 or speaks_of_odds(text):
        raise Refusal(
            f"{quote(text)} is unclear. Give either odds, as in `rumor deny 1: very likely`, or a "
            "sentence that you say, as in `rumor deny 1: I was never there`."
        )
    return None, within(unquoted(text), MAX_NAME, "A denial")


@Command(
    "rumor deny",
    (
        EXPLOIT.but(split=_split_odds, optional=True),
        ODDS_ALONE.but(label="ODDS|WORDS", read=None, after_colon=True),
        REAL_DICE,
    ),
    "Deny what is said here, and ask the oracle whether they believe you",
    ("rumor deny 1", "rumor deny 1: likely", "rumor deny 1: I was never there"),
    detail="The answers run from the truth restored here and next door, to a bigger lie. It is "
    "50/50, or unlikely once a lie has passed three mouths, unless you give odds. Where just one "
    "lie is told, it needs no number.",
    aliases=("deny",),
)
def deny(context: Context, named: Exploit | None, text: str, real_dice: str | None) -> Denied:
    game, place = context.game, context.game.place
    exploit = named or _only_lie(game)
    odds, words = _odds_or_words(text)
    story = _story_here(game, exploit)
    number = game.number_of(exploit.key)
    if story is None:
        raise Refusal(f"Nobody here tells of exploit {number}. `listen` gives the talk.")
    if story.told == exploit.truth:
        raise Refusal(
            f"Exploit {number} is told truly{' here' * bool(place)}, so there is nothing to deny."
        )
    roll = roll_fate(context, -(story.size >= _DEEP_ROOTED) if odds is None else odds, real_dice)
    hops = tuple(_changes(context, exploit, story, roll.answer))
    return Denied(hops, exploit.key, number, place.name if place else "", roll, words)


def _changes(context: Context, exploit: Exploit, lie: Story, answer: Answer) -> Iterator[Hop]:
    game, here = context.game, context.game.place
    next_door = neighbours(game, here) if here else []

    def hop(place: Place | None, story: Story, source: str) -> Hop:
        key, name = (place.key, place.name) if place else (None, "")
        return Hop(exploit.key, key, name, game.here if place is not here else None, story, source)

    truth = Story(exploit.truth)
    if answer is Answer.NO_AND:
        gossip = Gossip(context, exploit)
        gossiper = gossip.gossiper(lie)
        bigger, _ = gossip.retell(lie, gossiper, last=True)
        yield hop(here, bigger, f"{gossiper.who}, {gossiper.why}, after a denial")
    elif answer.is_yes:
        yield hop(here, truth, "the party's denial")
    if answer is Answer.YES_AND and here:
        at_large = [None] * (exploit.told != exploit.truth)
        yield from (hop(place, truth, "the party's denial") for place in [*next_door, *at_large])
    elif answer is Answer.YES_BUT:
        untold = [place for place in next_door if exploit.key not in place.stories]
        if untold:
            yield hop(context.dice.choice(untold), lie, "one who left before the denial")
