"""Staying where the config says: in its channels, under its nick, on a link that is alive."""

import logging
from collections.abc import Callable, Iterator
from time import monotonic, time

from talemill_relay.irc.channel import Channel
from talemill_relay.irc.channels import Channels
from talemill_relay.irc.history import HistoryFilter
from talemill_relay.irc.link import Link
from talemill_relay.irc.refusals import REFUSALS, MessageRefusal
from talemill_relay.irc.renames import takes_new_identity
from talemill_relay.irc.state import NetworkState
from talemill_relay.irc.wire import Incoming, LinkLost

log = logging.getLogger(__name__)

_FIRST_ERROR = 400  # servers invent their own refusals of a JOIN, so any error counts as one
_JOINS_IN_LINE = 5
_JOIN_PATIENCE = 120.0
_FORGIVEN_AFTER = 3_600.0  # seconds without a kick, after which the next is a first one again


class Connection:
    """One link to the server: it joins the channels, keeps the nick and passes on what is said."""

    def __init__(
        self, network: NetworkState, channels: Channels, hear: Callable[[Incoming, str, str], None]
    ) -> None:
        self._channels = channels
        self._hear = hear
        self.link = Link(network.config, self._handle, self._begin)
        self.history = HistoryFilter()
        self._network = network
        self._outbox = network.outbox
        self._nick_due = monotonic() + network.config.keepalive
        self._unasked: dict[Channel, None] = {}  # joined, with no WHO sent yet

    def maintain(self) -> None:
        """Call about once a second. Raises LinkLost for a dead link."""
        now, patience = monotonic(), self._network.config.keepalive
        pinged_at, heard_at = self._outbox.pinged_at, self.link.wire.last_heard
        if pinged_at is None and now - heard_at > patience:
            self._outbox.ping()
        elif pinged_at is not None and now - max(pinged_at, heard_at) > patience:
            raise LinkLost(f"the server has not answered for {patience:g} seconds")
        if now >= self._nick_due:
            self._regain_nick()
        for command in self._joins(now):
            self._outbox.command(command)
        self._outbox.pump()
        self.note_presence()

    def note_presence(self) -> None:
        heard_at = time() - (monotonic() - self.link.wire.last_heard)
        labels = (channel.label for channel in self._channels if channel.is_ready)
        self._network.absences.listening(labels, heard_at)

    def _begin(self) -> None:
        """At the very end of the login, since a bouncer sends its JOINs in the same breath."""
        log.info("%s: connected as %s", self._network.config.name, self.link.roster.nick)
        self._network.roster = self.link.roster
        self._channels.index()
        self._outbox.connect(self.link.wire.send)
        self._learn_accounts()

    def _learn_accounts(self) -> None:
        """Whichever comes last, the capabilities or a channel's names, brings on the WHO."""
        link, network = self.link, self._network
        network.has_accounts = link.knows_accounts
        network.tags_accounts = "account-tag" in link.login.capabilities
        if link.login.is_negotiating:
            return
        for channel in list(self._unasked):
            if link.knows_accounts and "WHOX" in link.roster.features:
                del self._unasked[channel]
                channel.knows_everyone.clear()
                self._outbox.command(f"WHO {channel.name} %na")
            else:
                channel.knows_everyone.set()
        self._outbox.pump()

    def _joins(self, now: float) -> Iterator[str]:
        due = [one for one in self._channels if not one.is_ready and now >= one.join_due]
        for channel in due:
            if channel.is_joining:
                log.warning("%s: can't join: the server has not answered", channel.label)
            channel.is_joining, channel.join_due = True, now + _JOIN_PATIENCE
        yield from (f"JOIN {one.name} {one.key}" for one in due if one.key)
        names = [one.name for one in due if not one.key]
        for start in range(0, len(names), _JOINS_IN_LINE):
            yield f"JOIN {','.join(names[start : start + _JOINS_IN_LINE])}"

    def _regain_nick(self) -> None:
        config = self._network.config
        self._nick_due = monotonic() + config.keepalive
        if not self.link.roster.is_me(config.nick):
            self._outbox.command(f"NICK {config.nick}")

    def _handle(self, message: Incoming) -> None:
        roster, wanted = self.link.roster, self._network.config.nick
        if message.command == "nick":
            self._follow_rename("".join(message.arguments[:1]))
        match message.command, message.arguments:
            case "privmsg", [target, text]:
                where = "" if roster.is_me(target) else roster.fold(target)
                if not self.history.is_replay(where, message):
                    self._hear(message, target, text)
            case "pong", _:
                self._outbox.ponged()
                if self._outbox.pinged_at is None:
                    self.history.ponged()
            case "cap", _:
                self._learn_accounts()
            case "batch", [reference, *kind]:
                self.history.batch(reference, "".join(kind[:1]))
            case "notice", [target, text] if "!" not in message.source and "Replaying" in text:
                self.history.announced(roster.fold(target))
                self._outbox.ping()
            case (("quit" | "nick"), _) if roster.fold(message.nick) == roster.fold(wanted):
                if not roster.is_me("".join(message.arguments[:1])):
                    self._regain_nick()
            case _:
                self._handle_about_target(message)

    def _follow_rename(self, nick: str) -> None:
        if user := self.link.roster.user(nick):
            theirs = (channel for channel in self._channels if channel.has(user))
            if takes_new_identity(user, theirs):
                self.link.roster.identify_by_nick(user)

    def _handle_about_target(self, message: Incoming) -> None:
        command, is_numeric = message.command, message.command.isdigit()
        name = "".join(message.arguments[is_numeric:][:1])  # a numeric names the bot first
        channel = self._channels.named(name)
        refusal = MessageRefusal(command, name)
        if channel and channel.is_joining and is_numeric and int(command) >= _FIRST_ERROR:
            self._try_later(channel, f"can't join: {message.arguments[-1]} ({command})")
        elif command in REFUSALS and (refusal.will_pass or not channel):
            self._outbox.refused(refusal, self.link.roster.fold)
        elif channel:
            self._handle_in(channel, message)

    def _handle_in(self, channel: Channel, message: Incoming) -> None:
        roster = self.link.roster
        match message.command, message.arguments:
            case "join", _ if roster.is_me(message.nick):
                channel.is_joining = False
                self.history.joined(roster.fold(channel.name), message)
            case "366", _ if not channel.is_ready:  # the end of the names
                self._arrive(channel)
            case "315", _:  # the end of the WHO
                channel.knows_everyone.set()
                self._outbox.pump()
            case "kick", [_, nick, *_] if roster.is_me(nick):
                self._try_later(channel, f"kicked by {message.nick}")
            case "part", _ if roster.is_me(message.nick):
                self._try_later(channel, "made to leave")
            case (("404" | "477"), [*_, reason]):
                log.warning("%s: the server refused a reply: %s", channel.label, reason)

    def _arrive(self, channel: Channel) -> None:
        log.info("%s: joined", channel.label)
        config, members = self._network.config, self.link.roster.members(channel.name)
        if not (members or config.organisers or config.organiser_password_file):
            log.warning(
                "%s: nobody is here yet, so there may be no operator to organise. "
                "Set organiser_password_file",
                channel.label,
            )
        channel.joined()
        self._unasked[channel] = None
        self._learn_accounts()

    def _try_later(self, channel: Channel, why: str) -> None:
        now = monotonic()
        if now - channel.last_trouble > _FORGIVEN_AFTER:
            channel.rejoin.reset()
        delay = channel.rejoin.delay()
        self.note_presence()
        channel.left(rejoin_at=now + delay)
        channel.last_trouble = now
        log.warning("%s: %s; trying again in %.0f s", channel.label, why, delay)
