"""Picks, names, and people and places made up on the spot."""

import re

from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.cast.names import cast_by_name
from talemill_core.features.genre import genre_of
from talemill_core.features.inventing.words import draw_words, invent_name, invent_place_name
from talemill_core.features.places.events import PlaceAdded
from talemill_core.features.places.names import new_place, places_by_name
from talemill_core.kernel.arguments import PROSE, Argument, ArgumentKind, choices
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event, EventKind, RollContext
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Game, Side, next_key
from talemill_core.text.errors import Refusal
from talemill_core.text.lonelog import Notation, notation
from talemill_core.text.parsing import comma_list, distinct
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import MAX_NAME, fold, listed, shorten, within

MAX_OPTIONS = 100


class Picked(Event, frozen=True, tag="pick"):
    kind = EventKind.MOVE
    is_roll = True
    in_story = False
    typed_fields = ("options", "result")

    options: tuple[str, ...]
    result: str

    def is_possible(self) -> bool:
        return bool(self.options)

    def tell(self) -> list[Line]:
        among = shorten(listed(self.options, "or"), 200)
        return [line(Role.ANSWER(self.result), Role.FAINT(f"  picked from {among}"))]

    def lonelog(self) -> list[Notation]:
        return [
            notation(
                "gen: Pick [{}] -> {}", ", ".join(self.options).replace("[", "［"), self.result
            )
        ]

    def fields(self) -> dict[str, object]:
        return {"result": self.result}

    def repeat(self, context: RollContext) -> "Picked":
        return Picked(self.options, context.dice.choice(self.options))


class NameDrawn(Event, frozen=True, tag="name"):
    kind = EventKind.MOVE
    is_roll = True
    in_story = False

    result: str
    is_place: bool = False

    def tell(self) -> list[Line]:
        return [line("A name: ", Role.ANSWER(self.result))]

    def answer(self, game: Game) -> list[Line]:
        keep = f"{'place' if self.is_place else 'npc'} add {self.result}"
        return [line(Role.ANSWER(self.result), Role.FAINT("  To keep it: "), Role.COMMAND(keep))]

    def lonelog(self) -> list[Notation]:
        return [notation("gen: Name -> {}", self.result)]

    def fields(self) -> dict[str, object]:
        return {"result": self.result}

    def repeat(self, context: RollContext) -> "NameDrawn":
        return _name(context, is_place=self.is_place)


def options_in(text: str, most: int, example: str) -> tuple[str, ...]:
    """`a, b or c`. Semicolons divide instead, where the options have commas of their own."""
    if ";" in text:
        items = [item.strip() for item in text.split(";")]
    else:  # the comma of 1,000 divides nothing
        kept = comma_list(re.sub(r"(?<![0-9,])([0-9]{1,3}),(?=000)", "\\1\0", text))
        items = [item.replace("\0", ",") for item in kept] or [""]
        items[-1:] = re.split(r"(?:^| )or |^and ", items[-1])
    if not 2 <= len(items := list(filter(None, items))) <= most:
        raise Refusal(f"Give 2 to {most} options, with commas between them, as in `{example}`.")
    return tuple(within(item, MAX_NAME, "An option") for item in items)


@Command(
    "pick",
    (PROSE.but(label="THIS, THAT ..."),),
    "Pick one of these at random",
    ("pick Maud, the rider, a hound",),
    aliases=("choose", "pick from", "pick one of"),
)
def pick_one(context: Context, text: str) -> Picked:
    if re.match(r"(?i)([2-9]|two|three) (of|from) ", text):
        raise Refusal("`pick` takes one at a time. For another from the same options: `again`")
    text = re.sub(r"^[^,;:]*[:?] (?=[^:]*$)", "", text)  # `pick who dies: Maud, Orrin`
    options = options_in(text.rstrip("?"), MAX_OPTIONS, "pick Maud, the rider, a hound")
    return Picked(options, context.dice.choice(options))


def _name(context: RollContext, *, is_place: bool) -> NameDrawn:
    return NameDrawn(invent_place_name(context) if is_place else invent_name(context), is_place)


@Command(
    "name",
    (Argument("place", ArgumentKind.WORD, choices=choices(place="a town's name"), optional=True),),
    "Invent a name that suits the genre, for a person or a place",
    ("name", "name place"),
)
def name(context: Context, what: str) -> NameDrawn:
    if (word := fold(what).removeprefix("a ").strip("?")) not in (
        "",
        "npc",
        "person",
        "place",
        "town",
    ):
        raise Refusal("Say `name` for a person, or `name place`. To add someone: `npc add NAME`")
    return _name(context, is_place=word in ("place", "town"))


@Command(
    "npc random",
    (),
    "Invent an NPC with a name, a trait and a want",
    ("npc random",),
    aliases=("random npc",),
)
def random_npc(context: Context) -> CharacterAdded:
    game, genre = context.game, genre_of(context)
    used = {quality for one in game.cast.values() for quality in one.qualities}
    role, trait = (draw_words(context, genre, part, used) for part in ("role", "trait"))
    want = draw_words(context, genre, "want", {one.removeprefix("wants ") for one in used})
    name = distinct(invent_name(context), list(cast_by_name(game)))
    return CharacterAdded(next_key(game.cast), name, Side.NPC, (role, trait, f"wants {want}"))


@Command(
    "place random",
    (),
    "Invent a place, with what is wrong there",
    ("place random",),
    aliases=("random place",),
)
def random_place(context: Context) -> PlaceAdded:
    game, genre = context.game, genre_of(context)
    used = {quality for one in game.places.values() for quality in one.qualities}
    qualities = tuple(
        draw_words(context, genre, part, used) for part in ("site", "feature", "trouble")
    )
    return new_place(
        game, distinct(invent_place_name(context), list(places_by_name(game, None))), qualities
    )


INVENTING = Feature(
    area="Inventing",
    commands=(pick_one, name, random_npc, random_place),
    events=(Picked, NameDrawn),
)
