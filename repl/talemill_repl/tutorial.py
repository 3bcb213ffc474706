"""One guided scene, from the first question to a rumor and its patron."""

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Venue
from talemill_core.text.reply import Line, Role, line, prose

_STEPS = (
    ("First, someone to play.", "pc add Wren: Ratcatcher, Stubborn"),
    (
        "Say what you expect to happen. The dice say if it does.",
        "scene: Wren is called to Widow Pell's cellar",
    ),
    (
        "Where you would ask a game master, ask the oracle, and say how likely Yes is.",
        "ask likely: are there rats?",
    ),
    (
        "For a question that has no Yes or No, it draws two pictures.",
        "open: what else is down here?",
    ),
    (
        "They mean whatever they first suggest. Write it down, in any words.",
        "=> The widow is hiding something.",
    ),
    (
        "Say that Wren wins. A deed worth telling is an exploit.",
        "exploit add Killed the rats in Widow Pell's cellar",
    ),
    ("Now let people talk.", "rumor spread 1"),
    ("Somebody important believes that.", "rumor hook 1"),
    (
        "That is your next adventure. End the scene: +1 if things got out of hand, -1 if not.",
        "scene end +1",
    ),
)
_WELCOME = (
    "This is a practice campaign, and nothing in it is kept. Type each line as it is, or in your "
    "own words; Enter alone types it for you, and `quit` leaves."
)
_FAREWELL = (
    "That is the whole loop: set a scene, ask, write, and end it. You are back in your own "
    "campaign. Start with `pc add NAME` and `go PLACE`, and hear what the next town says."
)


class Tutorial:
    """Says what to type next, and moves on once a command of that kind has been played."""

    def __init__(self) -> None:
        self._step = -1

    @property
    def is_done(self) -> bool:
        return self._step == len(_STEPS)

    @property
    def suggestion(self) -> str:
        return _STEPS[self._step][1]

    def after(self, played: Command) -> list[Line]:
        lines = []
        if self._step < 0:
            lines, self._step = [prose(_WELCOME)], 0
        else:
            wanted = GRAMMAR.parse(self.suggestion, Venue.TERMINAL).command
            self._step += played is wanted or (played.words, wanted.words) == ("note", "=>")
        if self.is_done:
            return [line(), prose(_FAREWELL, Role.HEADING)]
        advice = line(Role.HEADING(f"{self._step + 1} of {len(_STEPS)}. "), _STEPS[self._step][0])
        return [*lines, line(), advice, line("  ", Role.COMMAND(self.suggestion))]
