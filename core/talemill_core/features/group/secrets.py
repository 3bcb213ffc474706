"""Making, rereading and revealing secret rolls, notes and clocks."""

from itertools import islice

from msgspec.structs import replace

from talemill_core.features.cast.feature import CAST
from talemill_core.features.clocks.commands import describe as describe_clock
from talemill_core.features.clocks.feature import CLOCKS
from talemill_core.features.group.secret_events import (
    Hidden,
    Revealed,
    Secret,
    headed,
    with_secret_clocks,
)
from talemill_core.features.inventing.feature import INVENTING
from talemill_core.features.journal.feature import JOURNAL
from talemill_core.features.oracle.feature import ORACLE
from talemill_core.features.places.commands import PLACES
from talemill_core.features.rolls.commands import ROLLS
from talemill_core.features.table_rolls import TABLE_ROLLS
from talemill_core.kernel.arguments import LINES, Argument, ArgumentKind, entry_id
from talemill_core.kernel.command import Access, Command, Request
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.event import Entry
from talemill_core.kernel.game import Game
from talemill_core.kernel.grammar import BARE_DICE, Grammar
from talemill_core.kernel.pages import newest_first
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon
from talemill_core.text.reply import Reply, Role, line, prose
from talemill_core.text.strings import tidy, to_type

_COMMANDS = Grammar([ORACLE, ROLLS, TABLE_ROLLS, INVENTING, JOURNAL, CAST, PLACES, CLOCKS])
_CAN_BE_SECRET = {"roll", "ask", "open", "table", "pick", "name", "note", "npc note", "pc note"}
_CAN_BE_SECRET |= {"place note", "clock add", "tick", "clock remove"}
_MOST_LISTED = 100


def _password(nick_token: str, number: int) -> str:
    from hashlib import blake2s  # loads OpenSSL, which the terminal never needs

    return blake2s(f"{nick_token} {number}".encode(), digest_size=5).hexdigest()


@Command(
    "secret",
    (LINES.but(label="LINE"),),
    "Roll, ask, write a note or run a clock so that only you see it",
    (
        "secret roll d20",
        "secret ask likely: is the priest lying?",
        "secret note: the priest did it",
        "secret clock add Doom 6",
    ),
    detail="The table sees that a secret roll was made, and its id; a note or a clock is announced "
    "in the same words, so that nobody can tell which it was. To hide the question too, send "
    "the line to me privately, with the room after the word secret if you are in several. "
    "It takes roll, ask, open, table, pick, name, note, npc note, place note, clock add and tick.",
)
def secret(context: Context, rest: str) -> Secret:
    request = _COMMANDS.recognise(f"roll {rest}" if BARE_DICE.match(rest) else rest)
    if request is None or request.command.words not in _CAN_BE_SECRET:
        raise Refusal(
            "To keep words secret: `secret note: TEXT`. Any other secret is a roll, ask, open, "
            "table or clock, as in `secret roll d20` or `secret tick doom`."
        )
    if not request.command.takes(ArgumentKind.LINES):
        request = replace(request, rest=tidy(request.rest))
    hidden = request.decide(
        replace(context, pending=with_secret_clocks(context.game, context.caller.author))
    )
    assert isinstance(hidden, Hidden)
    nick_token = context.caller.nick_token
    return Secret(hidden, _password(nick_token, context.ledger.last_id + 1) if nick_token else "")


def advice_in_private(request: Request) -> str:
    """For a move that was sent to the bot alone."""
    words = request.command.words
    if words not in _CAN_BE_SECRET:
        return (
            "Play that in the room, where the table can see it. In private I take only `secret`, "
            "and commands that change nothing, such as `log` and `status`."
        )
    typed = f"{words}{'' if request.rest.startswith(':') else ' '}{to_type(request.rest)}".strip()
    return f"Play that in the room, or to keep it to yourself, send me `secret {typed}`"


@Command(
    "secrets",
    (),
    "Reread your own secrets that are not revealed, in private",
    ("secrets",),
    access=Access.LOOK,
    is_private=True,
)
def own_secrets(context: Context) -> Reply:
    caller = context.caller
    is_trusted = caller.organiser and not caller.provisional
    sealed = (
        page.entry
        for page in newest_first(context.archive)
        if page.stands and page.entry.event.is_sealed
    )
    mine = (
        one
        for one in sealed
        if caller.is_author(one.author) or (is_trusted and one.actor.id == caller.actor.id)
    )
    lines = [
        describe_clock(one)
        for one in with_secret_clocks(context.game, caller.author).clocks.values()
    ]
    for entry in reversed(list(islice(mine, _MOST_LISTED))):
        secret = next(context.archive.forward(entry.id)).event
        if isinstance(secret, Secret) and secret.hidden:
            lines += headed(f"#{entry.id} ", secret.hidden)
    heading = prose("Your secrets. To show the table one: `reveal ID`", Role.HEADING)
    return Reply([heading, *lines] if lines else [line("You have no secrets here.")])


def _split_first_word(game: Game, rest: str) -> tuple[str, str]:
    word, _, others = after_colon(rest).partition(" ")
    return word, others


@Command(
    "reveal",
    (
        entry_id("reveal 12").but(split=_split_first_word),
        Argument("PASSWORD", ArgumentKind.WORD, optional=True),
    ),
    "Show the table a secret, as it was rolled",
    ("reveal 1",),
    detail="The roller or an organiser may, but not a mere channel operator. It can't be undone.",
)
def reveal(context: Context, entry: Entry, password: str) -> Revealed:
    event, caller = entry.event, context.caller
    if not isinstance(event, Secret):
        raise Refusal(f"#{entry.id} is not a secret.")
    if event.password:
        mine = event.password in (password.lower(), _password(caller.nick_token or "", entry.id))
        how = "reveal it without the password that its roller was sent"
    else:
        mine, how = caller.is_author(entry.author), "reveal another's secret"
    if not mine:
        caller.require_trusted(how)
    if event.hidden is None:
        raise Refusal(f"#{entry.id} came from an export that left its secrets out.")
    return Revealed(entry.id, entry.actor.label, event.hidden)


# The network carries this one out, so that the password never comes near the journal.
ORGANISE = Command(
    "organise",
    (Argument("PASSWORD", ArgumentKind.WORD),),
    "Become an organiser on IRC, for as long as you stay connected",
    ("organise correct horse",),
    detail="Send it to me privately. Whoever runs the relay sets the password.",
    aliases=("organize",),
    access=Access.LOOK,
    only_in=Venue.CHAT,
)
