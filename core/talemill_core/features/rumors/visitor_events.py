"""A visitor's coming, staying and going."""

from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.places.events import place_refs
from talemill_core.features.rumors.exploits import quoted
from talemill_core.features.threads.events import ThreadAdded
from talemill_core.kernel.event import Entry, Event, EventKind, Importance, Ref
from talemill_core.kernel.game import Game, Visitor, VisitorOffer, require
from talemill_core.text.lonelog import Notation
from talemill_core.text.reply import Line, Role, line, prose

_HOW = "`visitor accept`, `visitor another`, `visitor drop`"


class VisitorEvent(Event, frozen=True):
    kind = EventKind.RUMOR
    gossip_fields = ("told", "wants", "thread", "way_out")

    visitor: Visitor

    def needs(self) -> list[Ref]:
        return [Ref("exploit", self.visitor.exploit), *place_refs(self.visitor.place), self._offer]

    @property
    def _offer(self) -> Ref:
        return Ref("visitor", self.visitor.name)

    def fields(self) -> dict[str, object]:
        one = self.visitor
        described = {"kind": one.role, "name": one.name, "from": one.place_name, "told": one.told}
        return {"visitor": described | {"wants": one.wants, "way_out": one.way_out}}


class VisitorRedrawn(VisitorEvent, frozen=True, tag="visitor.another"):
    importance = Importance.LANDMARK
    in_story = False

    def creates(self) -> list[Ref]:
        return [self._offer]

    def needs(self) -> list[Ref]:
        return super().needs()[:-1]

    def apply(self, game: Game, entry: Entry) -> Game:
        require(game.places, self.visitor.place)
        if require(game.exploits, self.visitor.exploit).retired:
            return game
        scene = game.visitor.scene if game.visitor else game.scene.number
        return game.but(visitor=VisitorOffer(self.visitor, scene, entry.id), last_visit=scene)

    def tell(self) -> list[Line]:
        return show_visitor(self.visitor)

    def answer(self, game: Game) -> list[Line]:
        who, wants = self.tell()
        return [who, line(*wants, *prose(f"  {_HOW}", Role.FAINT))]


class VisitorCame(VisitorRedrawn, frozen=True, tag="visitor"):
    is_aftermath = True


class VisitorWelcomed(VisitorEvent, frozen=True, tag="visitor.accept"):
    importance = Importance.LANDMARK

    character: CharacterAdded | None  # None for someone who was in the cast already
    thread: ThreadAdded

    def creates(self) -> list[Ref]:
        return [ref for part in (self.character, self.thread) if part for ref in part.creates()]

    def apply(self, game: Game, entry: Entry) -> Game:
        game = self.character.apply(game, entry) if self.character else game
        return self.thread.apply(game, entry).but(visitor=None)

    def tell(self) -> list[Line]:
        newcomer = line(". New NPC: ", Role.NAME(self.character.name)) if self.character else ()
        way_out = line(Role.FAINT("A way out: "), self.visitor.way_out)
        return [line(*self.thread.tell()[0], *newcomer), way_out]

    def story(self) -> list[Line]:
        return show_visitor(self.visitor)

    def lonelog(self) -> list[Notation]:
        return [*(self.character.lonelog() if self.character else ()), *self.thread.lonelog()]


class VisitorDropped(VisitorEvent, frozen=True, tag="visitor.drop"):
    kind = EventKind.MOVE
    in_story = False

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(visitor=None)

    def tell(self) -> list[Line]:
        return [line(Role.NAME(self.visitor.name), " goes home to ", self.visitor.place_name, ".")]

    def fields(self) -> dict[str, object]:
        return {}


class VisitorLapsed(VisitorDropped, frozen=True, tag="visitor.lapse"):
    is_aftermath = True


def show_visitor(visitor: Visitor) -> list[Line]:
    who = line(
        Role.ALERT("A visitor: "),
        Role.NAME(visitor.name),
        f", {'an' if visitor.role[:1] in 'aeiou' else 'a'} {visitor.role}, heard in ",
        Role.NAME(visitor.place_name),
        ": ",
        quoted(visitor.told),
    )
    return [who, line(Role.ANSWER(visitor.wants))]
