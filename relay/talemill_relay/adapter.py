"""What the room logic and a network's adapter say to each other."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple, Protocol

from msgspec import Struct

from talemill_core.features.sharing import ExportOrder
from talemill_core.kernel.game import Person
from talemill_core.text.reply import Line


class Player(Struct, frozen=True):
    id: str  # `@alice:example.org`, `home/alice` for an IRC account, `home/~alice` for a bare nick
    name: str
    organiser: bool = False
    nick_token: str | None = None  # for a bare nick: a token that lasts while one person holds it
    provisional: bool = False  # an organiser only by being a channel's operator


class Message(Struct, frozen=True):
    player: Player
    text: str
    sent_at: float  # seconds since the epoch; the rate limit goes by it
    source: str | None = None  # its id, where a network may deliver it twice
    is_action: bool = False  # /me
    amends: str | None = None  # the source of one that it rewords or, with no text, deletes


def digest_of(source: str) -> bytes:
    return blake2b(source.encode(), digest_size=8).digest()


class Answer(Struct, frozen=True):
    """Each part is in rows, with at most one page of the room for each command."""

    public: Sequence[Line] = ()
    private: Sequence[Line] = ()
    secret: bool = False  # the private part is for this very person, not a later bearer of the name
    move: bool = False  # it tells of a move, and so goes ahead of long replies
    on_refusal: Callable[[], None] | None = None  # for when the private part can't be delivered
    export: tuple[str, ExportOrder] | None = None  # of a campaign, sent instead where files can be


def as_one(answers: Iterable[Answer | None]) -> Answer | None:
    """The answers to the parts of one message."""
    given = [answer for answer in answers if answer]
    if len(given) < 2:
        return next(iter(given), None)
    secrecy = [answer.secret for answer in given if answer.private]
    return Answer(
        [row for answer in given for row in answer.public],
        [row for answer in given for row in answer.private],
        secret=bool(secrecy) and all(secrecy),
        move=any(answer.move for answer in given),
        on_refusal=next((answer.on_refusal for answer in given if answer.on_refusal), None),
    )


class RoomAdapter(Protocol):
    """A channel or a room. All but `rows`, `fits_in_room`, `page_length` and `absent` are called on
    the event loop; those four must be safe on a worker thread.
    """

    @property
    def label(self) -> str:
        """Short, unique and lasting: it is saved with each entry, and shown in linked rooms."""

    @property
    def is_ready(self) -> bool:
        """Whether the bot is there now, and knows who else is."""

    @property
    def answers_in_order(self) -> bool:
        """Whether a move's answer must wait for its player's earlier searches. Where an answer
        names the message that it answers, it need not.
        """

    def bot_names(self) -> Iterable[str]:
        """What may stand before a colon to address the bot."""

    def is_called(self, word: str) -> bool:
        """Whether a player means this room, as in `secret #ravenhall ask …`."""

    def members(self) -> Sequence[Person]: ...

    def absent(self, name: str) -> Person | None:
        """Whom a name would mean, if nobody here bears it."""

    def rows(self, told: Line, /) -> list[Line]:
        """The line, split if it is too long to send."""

    def fits_in_room(self, rows: Sequence[Line]) -> bool:
        """If not, the reply goes privately."""

    def page_length(self, rows: Sequence[Line]) -> int:
        """How many of them to send at once, leaving space for one row more. At least 1."""

    def announce(self, rows: Sequence[Line]) -> None:
        """Queue something that answers nobody, and pings nobody."""

    def ping(self, people: Sequence[Person], rows: Sequence[Line]) -> None:
        """Queue something that must get these members' attention."""


class Finding(NamedTuple):
    """One line of `talemill-relay check`."""

    ok: bool
    text: str
