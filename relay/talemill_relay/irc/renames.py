"""Who a player without an account is, after a change of nick."""

from collections.abc import Iterable

from talemill_core.kernel.game import Game
from talemill_relay.irc.channel import Channel
from talemill_relay.irc.roster import User


def takes_new_identity(user: User, channels: Iterable[Channel]) -> bool:
    """A player stays who they were. But a newcomer may still be settling on a name, and someone
    who came back as `bob_` is `bob` again once they have that nick.
    """
    if user.account:
        return True
    was_seated = would_be_seated = False
    has_played = user.has_given_command
    for channel in channels:
        ledger = channel.room.shared.campaign.ledger
        seated, old_id = _seated(ledger.game), channel.player(user).id
        was_seated |= old_id in seated
        would_be_seated |= channel.player(User(user.nick)).id in seated
        has_played |= old_id in ledger.people
    return not was_seated and (would_be_seated or not has_played)


def _seated(game: Game) -> set[str]:
    """Those who have a character, a place among the players or a turn."""
    group = game.group
    named = [*group.players, *(group.wait.people if group.wait else ())]
    return {*group.characters, *group.shared_with, *(person.id for person in named)}
