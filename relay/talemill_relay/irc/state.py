"""What an IRC network's channels share. It outlasts each connection."""

from dataclasses import dataclass, field

from talemill_relay.config import IrcConfig
from talemill_relay.hub import Hub
from talemill_relay.irc.absences import Absences
from talemill_relay.irc.outbox import IrcOutbox
from talemill_relay.irc.roster import Roster


@dataclass
class NetworkState:
    config: IrcConfig
    hub: Hub
    outbox: IrcOutbox
    absences: Absences
    roster: Roster = field(default_factory=Roster)  # the latest connection's
    has_accounts: bool = False
    tags_accounts: bool = False  # each message names its sender's
