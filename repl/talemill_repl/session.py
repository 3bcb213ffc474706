"""One run of the terminal program: which campaign is open, and playing a line in it."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.command import Request
from talemill_core.kernel.context import Caller, Venue
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Reply, prose
from talemill_core.text.strings import quote
from talemill_core.views.news import news
from talemill_repl.tutorial import Tutorial
from talemill_saves.campaign import Campaign
from talemill_saves.store import CampaignStore

_MOST_NEWS = 20


class Session:
    """Which campaign is open, and what the player has yet to be told of it."""

    def __init__(self, store: CampaignStore, wanted: str | None, dice: Random) -> None:
        self.store = store
        self.finished = False
        self.watching = False  # whether someone is there to be shown what others do
        self._wanted = wanted
        self._dice = dice
        self._campaign: Campaign | None = None
        self._seen: tuple[int, int] | None = None  # how many replacements, and the last id
        self._remarks: list[str] = []
        self.tutorial: Tutorial | None = None
        self._on_leaving_tutorial = ExitStack()

    @property
    def campaign(self) -> Campaign:
        """Opened only when needed, so that `campaign import` on a new machine makes no other."""
        if self._campaign:
            return self._campaign
        name = self.campaign_name
        similar = [] if self.store.has(name) else self.store.similar_to(name)
        campaign = self.switch_to(name)
        if similar:
            self._remarks.append(
                f"This is a new campaign, {quote(name)}, and not {quote(similar[0])}."
            )
        return campaign

    def game_if_any(self) -> Game:
        """A line that is no command must not make a campaign."""
        exists = self._campaign or self.store.has(self.campaign_name)
        return self.campaign.ledger.game if exists else Game()

    def campaign_to_copy(self) -> Campaign:
        """A nightly backup must neither make a campaign nor change which one was last played."""
        name = self.campaign_name
        if not self._campaign and not self.store.has(name):
            raise Refusal(
                f"There is no campaign {quote(name)} in {self.store.folder}. `campaign list` shows "
                "them, and --data-dir names another folder."
            )
        self._campaign = self._campaign or self.store.get(name)
        return self._campaign

    @property
    def campaign_name(self) -> str:
        if self._campaign:
            return self._campaign.name
        return self.store.last_played() if self._wanted is None else self._wanted

    def switch_to(self, name: str) -> Campaign:
        return self.take_up(self.store.open(name))

    def take_up(self, campaign: Campaign) -> Campaign:
        self._campaign, self._seen = campaign, None
        self.store.remember(campaign.name)
        return campaign

    def start_tutorial(self) -> None:
        from tempfile import TemporaryDirectory  # not needed to start

        leaving = self._on_leaving_tutorial
        leaving.callback(self._resume, self._campaign)
        scratch = CampaignStore(Path(leaving.enter_context(TemporaryDirectory(prefix="talemill-"))))
        self._campaign, self._seen, self.tutorial = scratch.open("tutorial"), None, Tutorial()
        self.play(GRAMMAR.parse("rules genre fantasy", Venue.TERMINAL))

    def end_tutorial(self, *, only_if_done: bool = False) -> None:
        if self.tutorial and (self.tutorial.is_done or not only_if_done):
            self._on_leaving_tutorial.close()

    def _resume(self, campaign: Campaign | None) -> None:
        self._campaign, self._seen, self.tutorial = campaign, None, None

    def play(self, request: Request) -> Reply:
        reply, entry = self.campaign.play(request, Caller(), self._dice)
        if not self.watching or entry is None:
            return reply
        return Reply([*self._unseen(own_id=entry.id), *reply.lines], reply.data)

    def news(self) -> list[Line]:
        """What others have done since the last call."""
        self.campaign.refresh()
        return [*map(prose, self.take_notices()), *self._unseen()]

    def _unseen(self, own_id: int | None = None) -> Iterator[Line]:
        campaign = self.campaign
        last_id = campaign.ledger.last_id
        seen, self._seen = self._seen, (campaign.replacements, last_id)
        if seen is None or seen[0] != campaign.replacements:
            return
        if last_id - seen[1] > bool(own_id):
            others = news(campaign.archive, seen[1], lambda one: one.id != own_id, _MOST_NEWS)
            yield from (told for item in others for told in item.lines)

    def take_notices(self) -> list[str]:
        remarks, self._remarks = self._remarks, []
        return [*remarks, *map(str, self._campaign.take_notices() if self._campaign else ())]
