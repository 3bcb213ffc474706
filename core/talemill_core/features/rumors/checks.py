"""Asking whether the party's name has gone before it."""

import re

from talemill_core.features.cast.names import cast_by_name
from talemill_core.features.genre import genre_of
from talemill_core.features.places.commands import MAX_FACTORS
from talemill_core.features.places.events import PlaceAdded
from talemill_core.features.places.names import complete_places, known_or_new, places_by_name
from talemill_core.features.rumors import reputation
from talemill_core.features.rumors.check_events import roll_check
from talemill_core.features.rumors.naming import (
    EXPLOIT,
    require_charter,
)
from talemill_core.features.rumors.tellers import Gossip, gossiper_fields
from talemill_core.kernel.arguments import REAL_DICE, Argument, ArgumentKind, choices
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event, EventKind
from talemill_core.kernel.game import Exploit, Game, Place
from talemill_core.kernel.gossip import Gossiper
from talemill_core.retelling.gossipers import roll_gossiper
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import around_colon, comma_list, matches, whole_number
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, Reply, Role, bar, line
from talemill_core.text.strings import (
    MAX_NAME,
    ascii_punctuation,
    counted,
    fold,
    quote,
    to_type,
    within,
)

# A number that leads the list, stands alone in it, or has a sign.
_FACTOR_COUNT = Regex(r"(?:^|(?<=[ ,(]))[+-] ?[0-9]+\b|^[0-9]+\b|(?<=,) ?[0-9]+(?= ?,|$)")
_PLAINLY_FACTORS = Regex(r"(?i)[+-] ?[0-9]|([0-9]+|distance|language|suppression) ?([,:]|$)")
_USUAL_WORDS = ("distance", "language", "suppression", "none", "no factors")
_SOUNDS_LIKE_FACTOR = Regex(r"(?i)\b(distan|languag|suppress|barrier|far\b|remote|foreign|isolat)")
_USUAL_FACTORS = choices(
    distance="one more GM die", language="one more GM die", suppression="one more GM die"
)


class Gossiped(Event, frozen=True, tag="gossip"):
    kind = EventKind.MOVE
    in_story = False

    gossiper: Gossiper

    def tell(self) -> list[Line]:
        teller = self.gossiper
        rolls = Role.FAINT(f"  d12: {teller.who_roll:d}, {teller.why_roll:d}")
        return [line("The gossiper is ", Role.ANSWER(teller.who), f", {teller.why}.", rolls)]

    def fields(self) -> dict[str, object]:
        return {"gossiper": gossiper_fields(self.gossiper)}


def _split_factors(game: Game, rest: str) -> tuple[str, str]:
    factors, place = around_colon(rest)
    if not factors and _PLAINLY_FACTORS.match(ascii_punctuation(place)):
        return around_colon(place)
    return (factors, place) if ":" in rest else _place_among_factors(game, factors)


def _place_among_factors(game: Game, text: str) -> tuple[str, str]:
    """With no colon, a known place or a capitalised name is where it is, and costs no die."""
    places = places_by_name(game)
    if located := re.fullmatch(r"(?i)(?:(.*?),? )??(?:in|at) (.+)", text):
        place, *later = (
            [located[2]] if matches(located[2], places) else comma_list(located[2]) or [""]
        )
        return ", ".join(filter(None, [located[1], *later])), place
    counted_last = re.fullmatch(r"(\D+?),? ([+-]?[0-9]+)", ascii_punctuation(text))
    if counted_last and (counted_last[2][0] == "+" or matches(counted_last[1], places)):
        text = f"{counted_last[2]} {counted_last[1]}"
    counted_first = re.fullmatch(r"([+-]? ?[0-9]+),? (.+)", ascii_punctuation(text))
    items = [counted_first[1], *comma_list(counted_first[2])] if counted_first else comma_list(text)
    for item in items:
        if fold(item) not in _USUAL_WORDS and len(item) > 2 and whole_number(item) is None:
            is_name = item.removeprefix("the ")[0].isupper()
            is_place = any(f" {fold(item)} " in f" {fold(one)} " for one in places)
            if not (is_place or counted_first) and _says_for_whom(game, item):
                raise Refusal(
                    f"{quote(item)} is no place or factor. Plain `rumor check` is for the whole "
                    f"party. If it should cost a die: `rumor check +1 {to_type(item)}`"
                )
            if not is_place and (
                re.match("(?i)(with|among) ", item)
                or (is_name and matches(item, cast_by_name(game)))
            ):
                raise Refusal(
                    f"{quote(item)} is no place or factor. Plain `rumor check` is for anyone here; "
                    "to name a place, put it after a colon."
                )
            if is_place or (is_name and not _SOUNDS_LIKE_FACTOR.search(item)):
                return ", ".join(other for other in items if other is not item), item
    return text, ""


def _says_for_whom(game: Game, item: str) -> bool:
    first, _, others = fold(item).partition(" ")
    if first == "for":
        return not _SOUNDS_LIKE_FACTOR.search(others)
    is_someone = others in ("me", "us") or bool(matches(others, cast_by_name(game)))
    return first in ("of", "on", "about", "as", "by") and is_someone


_FACTORS = Argument(
    "FACTORS", ArgumentKind.WORD, _split_factors, choices=_USUAL_FACTORS, optional=True
)
_PLACE = Argument(
    "PLACE", ArgumentKind.NEW_NAME, choices=complete_places(), optional=True, after_colon=True
)


@Command(
    "rumor check",
    (_FACTORS, _PLACE, REAL_DICE),
    "Find out whether people here have heard of you, and what they heard",
    (
        "rumor check",
        "rumor check +2",
        "rumor check distance, language: the emperor's court",
        "rumor check +1 dice: 3 7 / 3 9",
    ),
    detail="Each mitigating factor (distance, a language barrier, suppression) gives the GM one "
    "more die: you are less likely to be known, and the story is more likely to be wrong. Give "
    "their number, or list them with commas. Real dice go party first, then the GM's. It is made "
    "where the party stands, with that place's factors, unless you give others.",
    aliases=("reputation", "reputation check", "check rumor"),
)
def check(context: Context, factors: str, where: str, real_dice: str | None) -> list[Event]:
    game = context.game
    require_charter(game)
    place = known_or_new(game, where) if where else game.place or Place(0, "")
    founding: list[Event] = []
    if isinstance(place, PlaceAdded):
        founding, place = [place], Place(place.key, place.name)
    return [*founding, roll_check(context, *_factors(factors, place), place, real_dice)]


@Command(
    "rumor odds",
    (_FACTORS,),
    "Show the exact chances of a reputation check",
    ("rumor odds +2",),
    access=Access.LOOK,
)
def odds(context: Context, text: str) -> Reply:
    rules = context.game.rules
    exploits = len(require_charter(context.game))
    factors, _ = _factors(text, context.game.place)
    known = float(reputation.chance_known(exploits, factors, rules))
    chances = {
        kind.name.lower(): float(chance)
        for kind, chance in reputation.distortion_chances(exploits, factors, rules).items()
    }
    heading = line(
        Role.HEADING(f"{known:.1%} to be known"),
        f" with {counted(exploits, 'exploit')} and {counted(factors, 'factor')}, on a d{rules.die}."
        " Distortion:",
    )
    bars = [bar(kind.capitalize(), chance) for kind, chance in chances.items()]
    return Reply([heading, *bars], {"known_chance": known, "chances": chances})


@Command(
    "gossip",
    (EXPLOIT.but(optional=True),),
    "Roll who changed a story, and why",
    ("gossip", "gossip 1"),
)
def gossip(context: Context, exploit: Exploit | None) -> Gossiped:
    if exploit:
        return Gossiped(Gossip(context, exploit).gossiper())
    return Gossiped(roll_gossiper(context.dice, genre=genre_of(context)))


def _factors(text: str, place: Place | None) -> tuple[int, tuple[str, ...]]:
    if place and not text:
        return len(place.factors), place.factors
    if fold(text) in ("none", "no factors"):
        return 0, ()
    numbers = list(_FACTOR_COUNT.finditer(ascii_punctuation(text)))
    if len(numbers) > 1:
        raise Refusal("Give one number of factors, as in `rumor check +2 distance, language`.")
    if numbers:
        text = text[: numbers[0].start()] + text[numbers[0].end() :]
    reasons = tuple(within(one, MAX_NAME, "A factor") for one in comma_list(text.strip(" ()")))
    count = float(numbers[0][0].replace(" ", "")) if numbers else len(reasons)
    if not 0 <= count <= MAX_FACTORS or len(reasons) > MAX_FACTORS:
        raise Refusal(f"A check takes from 0 to {MAX_FACTORS} mitigating factors.")
    return int(count), reasons
