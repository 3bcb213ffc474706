"""What a room answers to `story` and `export`."""

from collections.abc import Callable

from talemill_core.features.sharing import STORY, order_in
from talemill_core.kernel.command import Request
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Span, line, prose
from talemill_relay.adapter import Answer
from talemill_relay.paging import Pager
from talemill_relay.room_settings import RoomSettings
from talemill_saves.campaign import Campaign

_NO_PAGE = (
    "There is no story page until the relay's host sets publish_dir and publish_url. "
    "On Matrix, `export html story` sends it as a file."
)
_NO_PAGE_EITHER = "`log all` has the whole journal, and the relay's host can export it."


def answer(
    request: Request,
    campaign: Campaign,
    settings: RoomSettings,
    pager: Pager,
    name: Span,
    *,
    privately: bool,
) -> Callable[[], Answer]:
    """What makes the answer, once the campaign's turn is over."""

    def saying(*spans: str | Span) -> Answer:
        if privately:
            return Answer(private=pager.rows([line(*spans)]))
        return Answer(pager.rows([line(name, ": ", *spans)]))

    def give_link() -> Answer:
        if link := settings.story_link(campaign.name):
            return saying("The story so far: ", link)
        raise Refusal(_NO_PAGE)

    if request.command is STORY:
        return give_link
    instead = "`story` gives the link to a page." if settings.has_pages() else _NO_PAGE_EITHER
    if privately:
        raise Refusal(f"On Matrix, ask for that in the room. {instead}")
    campaign.refresh()
    order = order_in(request, campaign.ledger.game)
    no_files = prose(f"I can't send a file here. {instead}")
    return lambda: Answer(saying(*no_files).public, export=(campaign.name, order))
