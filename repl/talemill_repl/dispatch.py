"""Playing one typed line, and showing its reply."""

from itertools import chain

from talemill_core.catalogue import GRAMMAR
from talemill_core.features.file_commands import QUIT
from talemill_core.kernel.command import Request
from talemill_core.kernel.context import Venue
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Reply, Role, line, prose
from talemill_repl.output import Output
from talemill_repl.session import Session
from talemill_saves.errors import refusing


def play_line(session: Session, typed: str, output: Output, remark: str = "") -> bool:
    """False if it was refused. A `remark` follows the reply."""
    try:
        with refusing("use the data folder"):
            request = GRAMMAR.parse(typed, Venue.TERMINAL, session.game_if_any)
            reply = _reply_to(session, request)
            closing = [prose(remark, Role.FAINT)] if remark else []
            if session.tutorial:
                reply = Reply(list(reply.lines), reply.data)  # its campaign may be about to go
                closing += session.tutorial.after(request.command)
                session.end_tutorial(only_if_done=True)
            reply = Reply(chain(reply.lines, closing), reply.data)
        output.reply(reply, session.take_notices(), ok=True)
    except Refusal as refusal:
        lines = map(prose, str(refusal).split("\n"))
        output.reply(Reply(lines, refusal.data), session.take_notices(), ok=False)
        return False
    return True


def _reply_to(session: Session, request: Request) -> Reply:
    if session.tutorial and request.command is QUIT:
        session.end_tutorial()
        return Reply([line("The tutorial is over. Nothing from it was kept.")])
    if session.tutorial and not request.command.run:
        raise Refusal("That is for your own campaigns. `quit` leaves the tutorial.")
    if request.command.run:
        return session.play(request)
    from talemill_repl.terminal_commands import carry_out  # exports and repair, which few runs need

    return carry_out(session, request)
