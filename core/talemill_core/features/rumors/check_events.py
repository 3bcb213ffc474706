"""A reputation check: rolling it, and how it reads."""

from talemill_core.features.places.commands import MAX_FACTORS
from talemill_core.features.places.events import place_refs, with_story
from talemill_core.features.rumors import reputation
from talemill_core.features.rumors.exploits import open_rumor, quoted
from talemill_core.features.rumors.naming import require_charter
from talemill_core.features.rumors.retelling_events import offer
from talemill_core.features.rumors.tellers import Gossip, gossiper_fields, version_near
from talemill_core.kernel.claims import Claim
from talemill_core.kernel.event import Entry, Event, EventKind, Ref, RollContext, Tip
from talemill_core.kernel.game import Distortion, Game, OpenRumor, Place, Story, require
from talemill_core.kernel.gossip import Gossiper
from talemill_core.kernel.record import Record
from talemill_core.text.errors import Refusal
from talemill_core.text.lonelog import Notation, consequences, notation
from talemill_core.text.parsing import real_faces
from talemill_core.text.reply import BY_HAND, Line, Role, Span, joined, line, prose
from talemill_core.text.strings import counted

_TIP = Tip(
    "reputation",
    "You are known if the GM's highest die is an exploit's number. If one of the party's dice "
    "matches the GM's, the story has changed.",
)


class Fame(Record, frozen=True):
    key: int
    number: int
    told: str
    claim: Claim | None = None


class Distorted(Record, frozen=True):
    key: int
    number: int
    told: str
    gossiper: Gossiper
    suggestion: str
    claim: Claim | None = None  # behind the suggestion
    changed: str = ""


class RumorChecked(Event, frozen=True, tag="check"):
    kind = EventKind.RUMOR
    is_roll = True
    typed_fields = ("reasons", "place")
    gossip_fields = ("suggestion", "claim")

    party_dice: tuple[int, ...]
    gm_dice: tuple[int, ...]
    by_hand: bool
    reasons: tuple[str, ...]
    place: str
    known_for: Fame | None
    distortion: Distortion
    distorted: Distorted | None
    place_key: int | None = None

    def apply(self, game: Game, entry: Entry) -> Game:
        if self.place_key and (fame := self.known_for):
            game = with_story(game, self.place_key, fame.key, Story(fame.told, fame.claim))
        if self.distortion is Distortion.NONE:
            return game
        rumor = OpenRumor(self.distortion, None, self.place, None, place_key=self.place_key)
        if bent := self.distorted:
            if require(game.exploits, bent.key).retired:  # as a repair may leave it
                return game
            rumor = rumor.but(
                exploit=bent.key,
                gossiper=bent.gossiper,
                source=bent.told,
                suggestions=(bent.suggestion,),
                claim=bent.claim,
                nameless=self.known_for is None,
            )
        rumor = rumor.but(scene=game.scene.number, entry=entry.id)
        others = (old for old in game.open_rumors if old.identity != rumor.identity)
        return game.but(open_rumors=(*others, rumor))

    def is_possible(self) -> bool:
        has_dice = self.party_dice and 1 <= len(self.gm_dice) <= MAX_FACTORS + 1
        is_bent = self.distortion in (Distortion.PASSING, Distortion.PERMANENT)
        faces = {*self.party_dice, *self.gm_dice}
        return bool(has_dice) and faces <= set(range(1, 21)) and is_bent == bool(self.distorted)

    def creates(self) -> list[Ref]:
        key = self.distorted.key if self.distorted else None
        return [open_rumor(self.distortion, key, self.place_key)] if self.distortion else []

    def needs(self) -> list[Ref]:
        exploits = [Ref("exploit", one.key) for one in (self.known_for, self.distorted) if one]
        return exploits + place_refs(self.place_key)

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
        reach = "everywhere" if self.distortion is Distortion.PERMANENT else "only here"
        culprit = f": {bent.gossiper.who} changed it, {bent.gossiper.why}."
        return [line(Role.ALERT(f"{lead} ({reach})"), culprit)]

    def tell(self) -> list[Line]:
        return [line(*self.verdict, "  ", *self.show_dice()), *self.consequence()]

    def answer(self, game: Game) -> list[Line]:
        if bent := self.distorted:
            return self.tell() + offer(bent.suggestion, bent.changed, bent.number)
        if self.distortion is Distortion.CONTROL:
            how = "Retell one with `rumor retell NUMBER: …`, or reset it: `rumor truth NUMBER`"
            return [*self.tell(), prose(how)]
        stories = game.places[self.place_key].stories if self.place_key else {}
        if not self.known_for and (
            talk := [one for key, one in stories.items() if not game.exploits[key].retired]
        ):
            lead = "They tell this story, but don't know your faces: "
            return [*self.tell(), line(Role.FAINT(lead), quoted(talk[-1].told))]
        return self.tell()

    def tips(self, game: Game) -> list[Tip]:
        return [_TIP]

    def fields(self) -> dict[str, object]:
        bent = self.distorted
        return {
            "party_dice": self.party_dice,
            "gm_dice": self.gm_dice,
            "place": self.place or None,
            "told": self.known_for and self.known_for.told,
            "known_for": self.known_for and self.known_for.number,
            "distortion": self.distortion.name.lower(),
            "exploit": bent and bent.number,
            "gossiper": bent and gossiper_fields(bent.gossiper),
            "suggestion": bent and bent.suggestion,
        }

    def story(self) -> list[Line]:
        # Not "they have not heard of you", which would belie the tales that are told there.
        heard = line("Nobody", f" in {self.place}" * bool(self.place), " knows who you are.")
        if self.known_for:
            where = line(Role.TEXT(self.place), ": ") if self.place else ()
            heard = line(*where, Role.YES("They have heard of you: "), quoted(self.known_for.told))
        if self.distortion is Distortion.CONTROL:
            return [heard, line("For once, the story is yours to tell.")]
        return [heard]  # a distortion is told once it has been put into words

    def lonelog(self) -> list[Notation]:
        check = notation("d: Reputation {} -> {}", self.show_dice(), self.verdict)
        return [check, *consequences(self.consequence())]

    def repeat(self, context: RollContext) -> "RumorChecked":
        place = context.game.places.get(self.place_key or 0) or Place(0, self.place)
        return roll_check(context, len(self.gm_dice) - 1, self.reasons, place, None)


def roll_check(
    context: RollContext,
    factors: int,
    reasons: tuple[str, ...],
    place: Place,
    real_dice: str | None,
) -> RumorChecked:
    """`place` has the key 0 if it is none of the campaign's."""
    game = context.game
    charter = require_charter(game)
    party, gm = _dice(context, len(charter), factors + 1, real_dice)
    known_for, distortion, number = reputation.judge(party, gm, capped=bool(context.game.rules.cap))
    distorted = fame = None
    if known_for:
        exploit = charter[known_for - 1]
        story = version_near(game, place, exploit)
        fame = Fame(exploit.key, known_for, story.told, story.claim)
    if number:
        exploit = charter[number - 1]
        gossip, heard = Gossip(context, exploit), version_near(game, place, exploit)
        gossiper = gossip.gossiper(heard)
        story, changed = gossip.retell(heard, gossiper, nameless=not known_for)
        distorted = Distorted(
            exploit.key, number, heard.told, gossiper, story.told, story.claim, changed
        )
    by_hand = real_dice is not None
    return RumorChecked(
        party, gm, by_hand, reasons, place.name, fame, distortion, distorted, place.key or None
    )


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
