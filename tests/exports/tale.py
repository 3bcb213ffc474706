"""A real campaign to play in and export, and ways to read what comes out."""

from collections import Counter
from html.parser import HTMLParser
from pathlib import Path
from random import Random

from markdown_it import MarkdownIt

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.context import Caller, Venue
from talemill_core.kernel.event import Actor, Entry
from talemill_core.kernel.game import Game
from talemill_saves import exports
from talemill_saves.store import CampaignStore

SALTMERE = Path(__file__).with_name("saltmere.txt").read_text("utf-8").splitlines()[1:]
FORMS = ("markdown", "lonelog", "html")
ALICE = Actor("home/alice", "alice", "home #ravenhall")
BOB = Actor("home/bob", "bob", "home #ravenhall")
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Tale:
    def __init__(self, folder):
        self.campaign = CampaignStore(folder).open("Ravenhall")
        self.dice = Random(1)

    def play(self, *lines, by=None):
        caller = Caller(by, Venue.CHAT) if by else Caller()
        for typed in lines:
            self.campaign.play(GRAMMAR.parse(typed, caller.venue), caller, self.dice)

    def book(self, *, story=False, secrets=False, scenes=None):
        campaign = self.campaign
        campaign.refresh()
        game = campaign.ledger.game
        return exports.Book(campaign.name, game, campaign.archive, story, secrets, scenes)

    def export(self, form, **options):
        return "".join(exports.write(form, self.book(**options)))

    def read(self, form, **options):
        return Document(form, self.export(form, **options)).text


class Memory(list):
    """An archive of any entries at all."""

    def forward(self, first_id=1):
        return iter(self[first_id - 1 :])

    def amendments(self, first_id=1):
        return self.backward()

    def backward(self):
        return reversed(self)


def export_events(form, events, *, actor=ALICE, title="Ravenhall", story=False):
    archive, game = Memory(), Game()
    for event in events:
        archive.append(Entry(len(archive) + 1, 0, actor, (event,)))
        game = event.apply(game, archive[-1])
    return "".join(exports.write(form, exports.Book(title, game, archive, story, False)))


class Document(HTMLParser):
    """An export as a browser gets it, once any Markdown is rendered."""

    def __init__(self, form, source):
        super().__init__()
        self.elements = []
        self._texts = []
        self._open = Counter()
        self.feed(source if form == "html" else MARKDOWN.render(source))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self._open[tag] += 1

    def handle_endtag(self, tag):
        self._open[tag] -= 1

    def handle_data(self, data):
        if not self._open["style"]:
            self._texts.append((data, set(+self._open)))

    def within(self, *tags):
        return " ".join("".join(data for data, around in self._texts if around & {*tags}).split())

    @property
    def text(self):
        return " ".join("".join(data for data, _ in self._texts).split())

    def values(self, attribute):
        return [attrs[attribute] for _, attrs in self.elements if attribute in attrs]


def fenced(source):
    fences = (token for token in MARKDOWN.parse(source) if token.type == "fence")
    return [written for fence in fences for written in fence.content.splitlines() if written]


def in_order(text, *parts):
    for part in parts:
        assert part in text
        text = text.partition(part)[2]
    return True
