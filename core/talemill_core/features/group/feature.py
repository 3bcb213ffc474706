"""The group's commands, as the catalogue lists them, and how its state is shown."""

from talemill_core.features.group import characters, players, recording, secrets, turns, voices
from talemill_core.features.group.secret_events import Revealed, Secret
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Venue
from talemill_core.kernel.feature import Feature, Summary
from talemill_core.kernel.game import Game
from talemill_core.text.reply import Role, line

# The room carries this one out, since it holds the rest of the reply.
MORE = Command(
    "more",
    (),
    "Get the next part of a long reply",
    ("more",),
    access=Access.LOOK,
    only_in=Venue.CHAT,
)


def _summary(game: Game, now: int) -> Summary:
    wait = [turns.show_wait(game.group.wait, now)] if game.group.wait else []
    warning = line(Role.ALERT("  recording is on")) if game.group.recording else ()
    return Summary(wait, warning=warning, pressing=wait)


GROUP = Feature(
    area="Group",
    commands=(
        MORE,
        recording.record,
        players.show_players,
        players.add_players,
        players.remove_players,
        players.open_table,
        characters.iam,
        characters.who_am_i,
        characters.share,
        voices.speak,
        characters.call_me,
        turns.turn_of,
        turns.end_turn,
        turns.waiting,
        secrets.secret,
        secrets.own_secrets,
        secrets.reveal,
        secrets.ORGANISE,
    ),
    events=(
        recording.Posted,
        recording.PostedWithDice,
        recording.PostEdited,
        voices.Spoke,
        characters.TerminalNamed,
        recording.RecordingSet,
        players.PlayersSet,
        characters.CharacterTaken,
        characters.CharacterShared,
        turns.TurnSet,
        turns.TurnEnded,
        Secret,
        Revealed,
    ),
    summary=_summary,
    recap=lambda game, pages: (),
)
