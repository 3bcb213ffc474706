"""`campaign new`, `open` and `list` in chat: moving a room among its own campaigns."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from talemill_core.features.file_commands import CAMPAIGN_LIST, CAMPAIGN_NEW, CAMPAIGN_OPEN
from talemill_core.kernel.command import Request
from talemill_core.kernel.context import Caller
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon
from talemill_core.text.reply import Line, Role, line, prose
from talemill_relay.adapter import Answer, RoomAdapter
from talemill_relay.campaign_list import CampaignList
from talemill_relay.parts import Part
from talemill_relay.seating import Seat, Seating
from talemill_relay.turn import Turn

_FRESH = " It starts with recording off, and anyone may play. `campaign list` has the others."


def is_about_campaigns(part: Part) -> bool:
    commands = (CAMPAIGN_LIST, CAMPAIGN_NEW, CAMPAIGN_OPEN)
    return isinstance(part, Request) and part.command in commands


class Switcher:
    """Keeps a room seated at whichever campaign its list says is in play."""

    def __init__(self, adapter: RoomAdapter, campaigns: CampaignList, seating: Seating) -> None:
        self.campaigns = campaigns
        self.seat = seating.take(adapter, campaigns.names[campaigns.title])
        self._adapter = adapter
        self._seating = seating
        self._is_served = True

    def close(self) -> None:
        self._is_served = False
        self.seat.linked.save_marks(durable=False)
        self._seating.leave(self.seat)

    def every_seat(self) -> Iterator[Seat]:
        """The one in play, and then a visit to each of the others that is still there."""
        others = self.campaigns.others()
        yield self.seat
        yield from (self._seating.visit(self._adapter, name) for name in others)

    async def obey(
        self, request: Request, turn: Turn, caller: Caller, source: str | None, *, privately: bool
    ) -> Answer | None:
        """It takes a turn at the old campaign, so that what was said before it is played first."""

        def choose() -> Answer:
            caller.require_organiser(f"use `{request.command.words}`")
            if request.command is CAMPAIGN_LIST:
                return turn.tell(self.campaigns.show())
            if privately:
                raise Refusal("Say that in the room, so that everyone knows.")
            if not self.campaigns.was_switched_by(source):
                self._choose(request, source)
            self.seat.linked.save_marks()
            advice = _FRESH if request.command is CAMPAIGN_NEW else " `recap` has the story so far."
            told = line(
                "This room now plays ", Role.NAME(self.campaigns.title), ".", *prose(advice)
            )
            return replace(turn.tell([told]), move=True)

        before = self.campaigns.title
        answer = await self.seat.shared.use(partial(turn.guarded, choose))
        if self.campaigns.title != before and self._is_served:
            self._move()
        return answer if isinstance(answer, Answer) else None

    def _choose(self, request: Request, source: str | None) -> None:
        typed, *force = request.texts(Game())
        if any(force):
            raise Refusal("No campaign can be replaced from chat. Choose another name.")
        if not (title := after_colon(typed)):
            raise Refusal(f"Name it, as in `{request.command.examples[0]}`.")
        if request.command is CAMPAIGN_NEW:
            self.campaigns.start(title, source)
        else:
            self.campaigns.open(title, source)

    def _move(self) -> None:
        title, here = self.campaigns.title, Role.NAME(self._adapter.label)
        self._tell_neighbours(
            line(here, " has left this campaign for ", Role.NAME(title), ". Play here goes on.")
        )
        self._seating.leave(self.seat)
        self.seat = self._seating.take(self._adapter, self.campaigns.names[title])
        self._tell_neighbours(line(here, " is back at this campaign."))
        self.seat.shared.share()

    def _tell_neighbours(self, told: Line) -> None:
        for room in self.seat.neighbours:
            self.seat.shared.announce(room, room.pager.rows([told]))
