"""Putting a room's posts in the journal, while recording is on."""

from collections.abc import Callable
from contextlib import suppress

from talemill_core.features.group.recording import is_recorded
from talemill_core.features.group.turns import is_waited_on
from talemill_core.kernel.context import Caller
from talemill_core.text.errors import Refusal
from talemill_relay.rate_limit import RateLimit, Verdict
from talemill_relay.room_settings import RoomSettings
from talemill_saves.campaign import Campaign

_POSTS_PER_COMMAND = 4  # a pasted paragraph arrives on IRC as many lines


class Recorder:
    def __init__(self, campaign: Campaign, settings: RoomSettings) -> None:
        self._settings = settings
        self._campaign = campaign
        self._game = campaign.ledger.game  # as last read whole; a damaged file stops part-way
        self._posts = RateLimit()
        self._complaints = RateLimit()

    def record(self, caller: Caller, sent_at: float, keep: Callable[[], object]) -> bool:
        """Whether it ended their turn. A lost post raises Refusal, at most once a minute."""
        with suppress(Refusal):  # `keep` is then refused likewise
            self._campaign.refresh()
            self._game = self._campaign.ledger.game
        if not is_recorded(self._game, caller):
            return False
        allowance = self._settings.commands_per_minute * _POSTS_PER_COMMAND
        try:
            if self._posts.judge(caller.actor.id, sent_at, allowance) is not Verdict.ALLOW:
                raise Refusal(f"The limit is {allowance} a minute.")
            keep()
        except Refusal as refusal:
            if self._complaints.judge(caller.actor.id, sent_at, 1) is Verdict.ALLOW:
                raise Refusal(f"That post was not recorded. {refusal}") from None
        who, now = caller.actor.id, self._campaign.ledger.game
        return is_waited_on(self._game, who) and not is_waited_on(now, who)
