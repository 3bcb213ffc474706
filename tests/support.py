"""Playing lines without a file, as a player would type them."""

import json
from pathlib import Path
from random import Random

import pytest

from talemill_core.catalogue import FEATURES, GRAMMAR
from talemill_core.features.group import recording
from talemill_core.kernel import play
from talemill_core.kernel.context import Caller, Context, PeopleNearby, Venue
from talemill_core.kernel.event import Actor, Entry
from talemill_core.kernel.game import Person
from talemill_core.kernel.ledger import Ledger
from talemill_core.kernel.table import Row, Table
from talemill_core.text.errors import Orphaned, Refusal
from talemill_core.text.reply import plain

PEOPLE = [Person(f"home/{name}", name) for name in ("alice", "bob", "carol")]


def cases(name):
    return json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text())["cases"]


def chat_caller(name, organiser=False, network="home", **more):
    actor = Actor(f"{network}/{name}", name.lstrip("~"), "home #hall")
    return Caller(
        actor, Venue.CHAT, organiser, nearby=PeopleNearby([PEOPLE], lambda _: None), **more
    )


OWNER = Caller()
ALICE, BOB, CAROL = chat_caller("alice", organiser=True), chat_caller("bob"), chat_caller("carol")


class ListArchive(list):
    def forward(self, first_id=1):
        return iter(self[first_id - 1 :])

    def backward(self):
        return reversed(self)

    def amendments(self, first_id=1):
        return reversed(self[first_id - 1 :])

    def played_from(self, source):
        return next((entry for entry in self if entry.source == source), None)


class DictLibrary(dict):
    def names(self):
        return list(self)


def library():
    rows = {"weather": ("Rain", "Fog"), "omens": ("A crow", "A comet")}
    return DictLibrary(
        (name, Table(name, "d2", (Row(1, 1, first), Row(2, 2, second))))
        for name, (first, second) in rows.items()
    )


class Result(dict):
    def __init__(self, reply):
        self.lines = [plain(told) for told in reply.lines]
        self.text = "\n".join(self.lines)
        super().__init__(json.loads(json.dumps(dict(reply.data), default=list)))


class Campaign:
    def __init__(self, *lines, seed=1):
        self.ledger, self.entries, self.library = Ledger(), ListArchive(), library()
        self.dice, self.now = Random(seed), 1_800_000_000
        for line in lines:
            self(line)

    @property
    def game(self):
        return self.ledger.game

    def __call__(self, line, caller=OWNER):
        return self.carry_out(GRAMMAR.parse(line, caller.venue), caller)

    def carry_out(self, request, caller):
        context = Context(
            self.ledger,
            self.entries,
            self.library,
            caller,
            self.dice,
            self.now,
            GRAMMAR.command_words,
        )
        outcome = play.decide(request, context, FEATURES)
        if not isinstance(outcome, Entry):
            return Result(outcome)
        self.entries.append(outcome)
        try:
            self.ledger.add(outcome)
        except Orphaned:
            self.ledger = Ledger.replay(self.entries.forward)
        return Result(play.answer(outcome, self.game, caller.venue))

    def post(self, text, caller, is_action=False):
        request = recording.post(text, is_action=is_action)
        if request and recording.is_recorded(self.game, caller):
            self.carry_out(request, caller)

    def refusal(self, line, caller=OWNER):
        """Also checks that it changed nothing and rolled nothing."""
        before = (self.ledger.last_id, self.game, self.dice.getstate())
        with pytest.raises(Refusal) as caught:
            self(line, caller)
        assert (self.ledger.last_id, self.game, self.dice.getstate()) == before
        return str(caught.value)


# Enough of a campaign for every example in the help to make sense.
SETTING = (
    "scene: Strold comes home",
    "pc add Strold: Honorable, Hunter [+4]",
    "pc add Brenna",
    "pc retire brenna",
    "npc add Prince Hagar",
    "npc add Idraf",
    "npc retire idraf",
    "thread add Find Eohric",
    "thread add Escape the legion",
    "thread close escape",
    "exploit add Slew two wolves at the ford",
    "exploit add Freed the slave train",
    "rumor check dice: 1 5 / 1",
    "roll d6",
)
# What is played after it for the examples that need places.
WORLD = (
    "go Saltmere",
    "place add Highfell",
    "go Carrow",
    "rumor check dice: 1 5 / 1",
    "rumor accept",
)

# Lines that go well together in any order, for properties and stress.
MOVES = (
    "ask: is it so?",
    "ask no way: is it not?",
    "open: why?",
    "twist",
    "scene: a hall",
    "scene end +1",
    "scene end -1: done",
    "chaos +1",
    "chaos 0",
    "pc add Strold: Bold",
    "npc add Hagar",
    "npc add Idraf",
    "npc rename hagar: King Hagar",
    "npc note hagar: proud",
    "npc retire idraf",
    "npc return idraf",
    "hook",
    "thread add Find Eohric",
    "thread close eohric",
    "thread reopen eohric",
    "exploit add Slew two wolves",
    "exploit giver 1: Hagar",
    "exploit edit 1: Slew a wolf",
    "exploit retire 1",
    "rumor check +9",
    "rumor check dice: 1 / 1",
    "rumor check dice: 2 2 / 1",
    "rumor accept",
    "rumor another",
    "rumor drop",
    "rumor retell 1: Slew a god",
    "rumor truth 1",
    "rumor spread 1 1",
    "rumor hook 1",
    "boast I can outdrink a whale",
    "go Carrow",
    "go Saltmere",
    "go Highfell",
    "place retire highfell",
    "rumor check: Saltmere dice: 1 / 1",
    "rumor deny 1",
    "visitor accept",
    "visitor another",
    "rules die d6",
    "rules cap 2",
    "rules cap off",
    "rules focus off",
    "note: rain",
    "edit 1: reworded",
    "roll 2d6+1",
    "track supply 3/5",
    "supply -1",
    "track remove supply",
    "clock add Siege 2: it falls",
    "clock auto siege",
    "tick siege",
    "clock remove siege",
    "macro add forage: d6+supply vs 2d10",
    "roll forage",
    "table add fen: fog, mud",
    "table fen",
    "npc random",
    "place random",
    "pc add Hagar",
    "secret clock add Doom 2",
    "secret tick doom",
    "again",
)
