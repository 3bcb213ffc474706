"""What a room answers to `story` and `export`."""

from collections.abc import Callable

from talemill_core.features.sharing import STORY, order_in
from talemill_core.kernel.command import Request
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Span, line, prose
from talemill_relay.adapter import Answer
from talemill_relay.paging import Pager
from talemill_saves.campaign import Campaign

StoryLink = Callable[[str], str]  # from a campaign's name; empty while publishing is off

_NO_PAGE = (
    "There is no story page until the relay's host sets publish_dir and publish_url. "
    "On Matrix, `export html story` sends it as a file."
)
_NO_FILES = "I can't send a file here. `story` gives the link to a page instead."


def answer(
    request: Request,
    campaign: Campaign,
    story_link: StoryLink,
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
        if link := story_link(campaign.name):
            return saying("The story so far: ", link)
        raise Refusal(_NO_PAGE)

    if request.command is STORY:
        return give_link
    if privately:
        raise Refusal("On Matrix, ask for that in the room. Or `story` gives the link to a page.")
    campaign.refresh()
    order = order_in(request, campaign.ledger.game)
    return lambda: Answer(saying(*prose(_NO_FILES)).public, export=(campaign.name, order))
