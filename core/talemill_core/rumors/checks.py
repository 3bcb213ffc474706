"""Asking whether the party's name has gone before it."""

import re

from talemill_core.command import Access, Command, Turn, choices
from talemill_core.errors import Refusal
from talemill_core.event import Entry, Event
from talemill_core.game import Distortion, Game, OpenRumor, require
from talemill_core.phrasing import around_colon, comma_list, real_faces, take_real_dice
from talemill_core.record import Record
from talemill_core.reply import BY_HAND, Line, Reply, Role, Span, bar, joined, line, prose
from talemill_core.rumors import reputation
from talemill_core.rumors.charter import complete_exploits, find_exploit, require_charter
from talemill_core.rumors.exploits import story
from talemill_core.retelling.gossipers import Gossiper, roll_gossiper
from talemill_core.rumors.retellings import offer
from talemill_core.rumors.tellers import gossiper_fields, gossiper_of, suggest
from talemill_core.text import MAX_NAME, counted, fold, typewriter, within

MAX_FACTORS = 20
# A number that leads the list, stands alone in it, or has a sign.
_FACTOR_COUNT = re.compile(r"(?:^|(?<=[ ,(]))[+-] ?[0-9]+\b|^[0-9]+\b|(?<=,) ?[0-9]+(?= ?,|$)")
_PLAINLY_FACTORS = re.compile(r"(?i)[+-] ?[0-9]|([0-9]+|distance|language|suppression) ?([,:]|$)")
_FACTORS = choices(
    distance="one more GM die", language="one more GM die", suppression="one more GM die"
)


class Fame(Record, frozen=True):
    key: int
    number: int
    told: str


class Distorted(Fame, frozen=True):
    gossiper: Gossiper
    suggestion: str


class RumorChecked(Event, frozen=True, tag="check"):
    party_dice: tuple[int, ...]
    gm_dice: tuple[int, ...]
    by_hand: bool
    reasons: tuple[str, ...]
    place: str
    known_for: Fame | None
    distortion: Distortion
    distorted: Distorted | None

    def apply(self, game: Game, entry: Entry) -> Game:
        if self.distortion is Distortion.NONE:
            return game
        rumor = OpenRumor(self.distortion, None, self.place, None)
        if bent := self.distorted:
            key = require(game.exploits, bent.key).key
            rumor = OpenRumor(
                self.distortion, key, self.place, bent.gossiper, bent.told, (bent.suggestion,)
            )
        others = (
            old
            for old in game.open_rumors
            if (old.kind, old.exploit) != (rumor.kind, rumor.exploit)
        )
        return game.but(open_rumors=(*others, rumor))

    def concerns(self, exploit_key: int) -> bool:
        return any(one and one.key == exploit_key for one in (self.known_for, self.distorted))

    @property
    def verdict(self) -> Line:
        where = line(Role.TEXT(self.place), ": ") if self.place else ()
        if self.known_for is None:
            return line(*where, Role.NO("They have not heard of you."))
        known = line(f" Exploit {self.known_for.number}, ", story(self.known_for.told))
        return line(*where, Role.YES("They have heard of you."), *known)

    def show_dice(self) -> Line:
        factors = counted(len(self.gm_dice) - 1, "factor")
        party = (
            Span(str(face), Role.TWIST_DIE if face in self.gm_dice else Role.DIE)
            for face in self.party_dice
        )
        return line(
            Role.FAINT("party "),
            *joined(party, " "),
            Role.FAINT(" / GM "),
            *joined((Role.DIE(str(face)) for face in self.gm_dice), " "),
            Role.FAINT(f" ({factors}: {', '.join(self.reasons)})") if self.reasons else "",
            BY_HAND if self.by_hand else "",
        )

    def consequence(self) -> list[Line]:
        if self.distortion is Distortion.CONTROL:
            return [line(Role.ALERT("Your dice all match: you control the narrative."))]
        if not (bent := self.distorted):
            return []
        if self.known_for:
            lead = "But they heard it wrong"
        else:
            lead = f"But exploit {bent.number} goes round without your names, and wrong"
        reach = "for good" if self.distortion is Distortion.PERMANENT else "only here"
        culprit = f": {bent.gossiper.who} changed it, {bent.gossiper.why}."
        return [line(Role.ALERT(f"{lead} ({reach})"), culprit)]

    def tell(self) -> list[Line]:
        return [line(*self.verdict, "  ", *self.show_dice()), *self.consequence()]

    def answer(self, game: Game) -> list[Line]:
        if self.distorted:
            return self.tell() + offer(self.distorted.suggestion, self.distorted.number)
        if self.distortion is Distortion.CONTROL:
            how = "Retell one with `rumor retell NUMBER: …`, or reset it: `rumor truth NUMBER`"
            return [*self.tell(), prose(how)]
        return self.tell()

    def fields(self) -> dict[str, object]:
        bent = self.distorted
        return {
            "party_dice": self.party_dice,
            "gm_dice": self.gm_dice,
            "known_for": self.known_for and self.known_for.number,
            "distortion": self.distortion.name.lower(),
            "exploit": bent and bent.number,
            "gossiper": bent and gossiper_fields(bent.gossiper),
            "suggestion": bent and bent.suggestion,
        }

    def again(self) -> str:
        return f"rumor check +{len(self.gm_dice) - 1} {', '.join(self.reasons)}: {self.place}"


class Gossiped(Event, frozen=True, tag="gossip"):
    gossiper: Gossiper

    def tell(self) -> list[Line]:
        teller = self.gossiper
        rolls = Role.FAINT(f"  d12: {teller.who_roll:d}, {teller.why_roll:d}")
        return [line("The gossiper is ", Role.ANSWER(teller.who), f", {teller.why}.", rolls)]

    def fields(self) -> dict[str, object]:
        return {"gossiper": gossiper_fields(self.gossiper)}


@Command(
    "rumor check",
    "[FACTORS][: PLACE]",
    "Find out whether people here have heard of you, and what they heard",
    (
        "rumor check",
        "rumor check +2",
        "rumor check distance, language: the emperor's court",
        "rumor check +1 dice: 3 7 / 3 9",
    ),
    detail="Each mitigating factor (distance, a language barrier, suppression) gives the GM one "
    "more die: you are less likely to be known, and the story is more likely to be wrong. Give "
    "their number, or list them with commas. Real dice go party first, then the GM's.",
    aliases=("reputation", "reputation check", "check rumor"),
    completes=(_FACTORS,),
)
def check(turn: Turn, rest: str) -> RumorChecked:
    charter = require_charter(turn.game)
    rest, real_dice = take_real_dice(rest)
    factor_text, place = around_colon(rest)
    if not factor_text and _PLAINLY_FACTORS.match(typewriter(place)):
        factor_text, place = around_colon(place)
    factors, reasons = _factors(factor_text)
    within(place, MAX_NAME, "A place")
    party, gm = _dice(turn, len(charter), factors + 1, real_dice)
    known_for, distortion, number = reputation.judge(party, gm, capped=bool(turn.game.rules.cap))
    distorted = None
    if number:
        exploit = charter[number - 1]
        gossiper = gossiper_of(turn, exploit)
        suggestion = suggest(turn, exploit, gossiper)
        distorted = Distorted(exploit.key, number, exploit.told, gossiper, suggestion)
    fame = None
    if known_for:
        fame = Fame(charter[known_for - 1].key, known_for, charter[known_for - 1].told)
    by_hand = real_dice is not None
    return RumorChecked(party, gm, by_hand, reasons, place, fame, distortion, distorted)


@Command(
    "rumor odds",
    "[FACTORS]",
    "Show the exact chances of a reputation check",
    ("rumor odds +2",),
    access=Access.LOOK,
    completes=(_FACTORS,),
)
def odds(turn: Turn, rest: str) -> Reply:
    rules = turn.game.rules
    exploits = len(require_charter(turn.game))
    factors, _ = _factors(around_colon(rest)[0])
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
    "[EXPLOIT]",
    "Roll who changed a story, and why",
    ("gossip", "gossip 1"),
    completes=(complete_exploits,),
)
def gossip(turn: Turn, rest: str) -> Gossiped:
    if not rest:
        return Gossiped(roll_gossiper(turn.dice))
    return Gossiped(gossiper_of(turn, find_exploit(turn.game, rest)[0]))


def _factors(text: str) -> tuple[int, tuple[str, ...]]:
    if fold(text) in ("none", "no factors"):
        return 0, ()
    numbers = list(_FACTOR_COUNT.finditer(typewriter(text)))
    if len(numbers) > 1:
        raise Refusal("Give one number of factors, as in `rumor check +2 distance, language`.")
    if numbers:
        text = text[: numbers[0].start()] + text[numbers[0].end() :]
    reasons = tuple(within(one, MAX_NAME, "A factor") for one in comma_list(text.strip(" ()")))
    count = float(numbers[0][0].replace(" ", "")) if numbers else len(reasons)
    if not 0 <= count <= MAX_FACTORS or len(reasons) > MAX_FACTORS:
        raise Refusal(f"A check takes from 0 to {MAX_FACTORS} mitigating factors.")
    return int(count), reasons


def _dice(
    turn: Turn, party: int, gm: int, real_dice: str | None
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    sides = turn.game.rules.die
    if real_dice is None:
        faces = tuple(turn.dice.randint(1, sides) for _ in range(party + gm))
        return faces[:party], faces[party:]
    if real_dice.count("/") != 1:
        raise Refusal(
            f"Give the party's {counted(party, 'die', 'dice')}, a slash, and the GM's {gm} "
            f"(all d{sides})."
        )
    party_faces, gm_faces = real_dice.split("/")
    return (
        real_faces(party_faces, party, sides, "The party"),
        real_faces(gm_faces, gm, sides, "The GM"),
    )
