"""A room with no network behind it, which has as little space as an IRC channel."""

import asyncio

from talemill_core.kernel.game import Person
from talemill_core.text.reply import line, plain
from talemill_relay.adapter import Message, Player
from talemill_relay.hub import Hub
from talemill_relay.splitting import split_text
from talemill_saves.store import CampaignStore


class Hall:
    """Alice organises. `say` returns what the room sees, and `private` is what went with it."""

    label, is_ready, answers_in_order = "home #hall", True, True

    def __init__(self, folder):
        self._runner = asyncio.Runner()
        self.hub = Hub(CampaignStore(folder), "!", 0)
        self.room = self.hub.attach(self, "saga")
        self.private = ""
        self.now = 0

    def close(self):
        self.hub.close()
        self._runner.close()

    def say(self, who, text, privately=False):
        player = Player(f"home/{who}", who, organiser=who == "alice")
        hear = self.room.hear_privately if privately else self.room.hear
        answer = self._runner.run(hear(Message(player, text, self.now)))
        self.private = "\n".join(map(plain, answer.private if answer else ()))
        return "\n".join(map(plain, answer.public if answer else ()))

    @property
    def ledger(self):
        return self.room.shared.campaign.ledger

    def bot_names(self):
        return ["talemill"]

    def members(self):
        return [Person(f"home/{name}", name) for name in ("alice", "bob", "carol")]

    def absent(self, name):
        return None

    def rows(self, told):
        return [line(row) for row in split_text(plain(told, "!"), 350)]

    def fits_in_room(self, rows):
        return len(rows) <= 4

    def page_length(self, rows):
        return len(rows) if len(rows) <= 21 else 20

    def announce(self, rows):
        pass
