"""A reputation check: rolling it, and how it reads."""

from talemill_core.features.rumors import reputation
from talemill_core.features.rumors.exploits import open_rumor, quoted
from talemill_core.features.rumors.naming import require_charter
from talemill_core.features.rumors.retelling_events import offer
from talemill_core.features.rumors.tellers import gossiper_fields, gossiper_of, suggest
from talemill_core.kernel.event import Entry, Event, EventKind, Ref, RollContext
from talemill_core.kernel.game import Distortion, Game, OpenRumor, require
from talemill_core.kernel.gossip import Gossiper
from talemill_core.kernel.record import Record
from talemill_core.text.errors import Refusal
from talemill_core.text.lonelog import Notation, consequences, notation
from talemill_core.text.parsing import real_faces
from talemill_core.text.reply import BY_HAND, Line, Role, Span, joined, line, prose
from talemill_core.text.strings import counted

MAX_FACTORS = 20


class Fame(Record, frozen=True):
    key: int
    number: int
    told: str


class Distorted(Fame, frozen=True):
    gossiper: Gossiper
    suggestion: str


class RumorChecked(Event, frozen=True, tag="check"):
    kind = EventKind.RUMOR
    is_roll = True
    typed_fields = ("reasons", "place")
    gossip_fields = ("suggestion",)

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
            if require(game.exploits, key := bent.key).retired:  # as a repair may leave it
                return game
            rumor = OpenRumor(
                self.distortion, key, self.place, bent.gossiper, bent.told, (bent.suggestion,)
            )
        others = (
            old
            for old in game.open_rumors
            if (old.kind, old.exploit) != (rumor.kind, rumor.exploit)
        )
        return game.but(open_rumors=(*others, rumor))

    def is_possible(self) -> bool:
        has_dice = self.party_dice and 1 <= len(self.gm_dice) <= MAX_FACTORS + 1
        is_bent = self.distortion in (Distortion.PASSING, Distortion.PERMANENT)
        faces = {*self.party_dice, *self.gm_dice}
        return bool(has_dice) and faces <= set(range(1, 21)) and is_bent == bool(self.distorted)

    def creates(self) -> list[Ref]:
        key = self.distorted.key if self.distorted else None
        return [open_rumor(self.distortion, key)] if self.distortion else []

    def needs(self) -> list[Ref]:
        return [Ref("exploit", one.key) for one in (self.known_for, self.distorted) if one]

    @property
    def verdict(self) -> Line:
        where = line(Role.TEXT(self.place), ": ") if self.place else ()
        if self.known_for is None:
            return line(*where, Role.NO("They have not heard of you."))
        known = line(f" Exploit {self.known_for.number}, ", quoted(self.known_for.told))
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

    def story(self) -> list[Line]:
        heard = self.verdict
        if self.known_for:
            where = line(Role.TEXT(self.place), ": ") if self.place else ()
            heard = line(*where, Role.YES("They have heard of you: "), quoted(self.known_for.told))
        if self.distortion is Distortion.CONTROL:
            return [heard, line("For once, the story is yours to tell.")]
        if not self.distorted:
            return [heard]
        lead = (
            "But they heard it wrong" if self.known_for else "But the story goes round, and wrong"
        )
        gossiper = self.distorted.gossiper
        return [heard, line(f"{lead}: {gossiper.who} changed it, {gossiper.why}.")]

    def lonelog(self) -> list[Notation]:
        check = notation("d: Reputation {} -> {}", self.show_dice(), self.verdict)
        return [check, *consequences(self.consequence())]

    def repeat(self, context: RollContext) -> "RumorChecked":
        return roll_check(context, len(self.gm_dice) - 1, self.reasons, self.place, None)


def roll_check(
    context: RollContext, factors: int, reasons: tuple[str, ...], place: str, real_dice: str | None
) -> RumorChecked:
    charter = require_charter(context.game)
    party, gm = _dice(context, len(charter), factors + 1, real_dice)
    known_for, distortion, number = reputation.judge(party, gm, capped=bool(context.game.rules.cap))
    distorted = None
    if number:
        exploit = charter[number - 1]
        gossiper = gossiper_of(context, exploit)
        suggestion = suggest(context, exploit, gossiper)
        distorted = Distorted(exploit.key, number, exploit.told, gossiper, suggestion)
    fame = None
    if known_for:
        fame = Fame(charter[known_for - 1].key, known_for, charter[known_for - 1].told)
    by_hand = real_dice is not None
    return RumorChecked(party, gm, by_hand, reasons, place, fame, distortion, distorted)


def _dice(
    context: RollContext, party: int, gm: int, real_dice: str | None
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    sides = context.game.rules.die
    if real_dice is None:
        faces = tuple(context.dice.randint(1, sides) for _ in range(party + gm))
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
