"""Playing one typed line, and showing its reply."""

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.command import Request
from talemill_core.kernel.context import Venue
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Reply, prose
from talemill_repl.output import Output
from talemill_repl.session import Session
from talemill_saves.errors import refusing


def play_line(session: Session, typed: str, output: Output) -> bool:
    """False if it was refused."""
    try:
        with refusing("use the data folder"):
            reply = _reply_to(session, GRAMMAR.parse(typed, Venue.TERMINAL))
        output.reply(reply, session.take_notices(), ok=True)
    except Refusal as refusal:
        lines = map(prose, str(refusal).split("\n"))
        output.reply(Reply(lines, refusal.data), session.take_notices(), ok=False)
        return False
    return True


def _reply_to(session: Session, request: Request) -> Reply:
    if request.command.run:
        return session.play(request)
    from talemill_repl.terminal_commands import carry_out  # exports and repair, which few runs need

    return carry_out(session, request)
