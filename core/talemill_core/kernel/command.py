"""A command, and a line that asks for one."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.kernel.arguments import Argument, ArgumentKind
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Game
from talemill_core.text.reply import Reply


class Access(Enum):
    LOOK = auto()  # anyone; never recorded
    OWN = auto()  # anyone, as it acts only on their own entries
    PLAY = auto()  # the players
    ORGANISE = auto()  # a room's organisers


Outcome = Reply | Event | Sequence[Event]
Handler = Callable[..., Outcome]  # it takes a Context, and a value for each argument


class Command(Struct, frozen=True, eq=False):
    """A row of the table that drives parsing, permissions, completion, help and the manual.

    Two rows may share their words if one takes no arguments, as `chaos` and `chaos LEVEL` do.
    """

    words: str
    arguments: tuple[Argument, ...]
    summary: str
    examples: tuple[str, ...] = ()
    detail: str = ""
    aliases: tuple[str, ...] = ()
    access: Access = Access.PLAY
    only_in: Venue | None = None
    is_private: bool = False  # in chat, its reply goes to the player alone
    needs_colon: bool = False  # with no prefix, its word starts too many sentences to count alone
    run: Handler | None = None  # None: the front end carries it out, as when it opens a file

    def __call__(self, run: Handler) -> "Command":
        """Decorate the function that decides this command."""
        return replace(self, run=run)

    @property
    def usage(self) -> str:
        return self.words + "".join(argument.usage for argument in self.arguments)

    @property
    def takes_prose(self) -> bool:
        return any(argument.is_prose for argument in self.arguments)

    def takes(self, kind: ArgumentKind) -> bool:
        return any(argument.kind is kind for argument in self.arguments)


class Request(Struct, frozen=True):
    """A command, and what was typed after its words."""

    command: Command
    rest: str

    def texts(self, game: Game) -> list[str]:
        """The text of each argument."""
        arguments, rest = self.command.arguments, self.rest
        first = [at for at, argument in enumerate(arguments) if argument.split_first]
        texts = [""] * len(arguments)
        for at in [*reversed(first), *(at for at in range(len(arguments)) if at not in first)]:
            texts[at], rest = arguments[at].split(game, rest)
        return texts

    def decide(self, context: Context) -> Outcome:
        command = self.command
        assert command.run is not None, "the front end carries this one out"
        values = (
            argument.value(context, text, command.examples[0])
            for argument, text in zip(command.arguments, self.texts(context.game), strict=True)
        )
        return command.run(context, *values)
