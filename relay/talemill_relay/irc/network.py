"""An IRC network: reconnecting for ever, and carrying messages between its channels and the hub."""

import asyncio
import logging
import re
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from talemill_core.text.reply import prose
from talemill_core.text.strings import printable
from talemill_relay.adapter import Answer, Finding, Message
from talemill_relay.addressing import command_in
from talemill_relay.backoff import Backoff
from talemill_relay.config import IrcConfig
from talemill_relay.hub import Hub, Membership
from talemill_relay.irc.absences import Absences
from talemill_relay.irc.channel import Channel
from talemill_relay.irc.channels import Channels
from talemill_relay.irc.connection import Connection
from talemill_relay.irc.long_lines import LineJoiner
from talemill_relay.irc.organisers import PasswordCheck, password_in
from talemill_relay.irc.outbox import IrcOutbox
from talemill_relay.irc.roster import User
from talemill_relay.irc.state import NetworkState
from talemill_relay.irc.wire import Incoming, LinkLost
from talemill_relay.rate_limit import RateLimit, Verdict

log = logging.getLogger(__name__)

_COLOUR = re.compile(r"\x03(\d\d?(,\d\d?)?)?|\x04([0-9a-f]{6}(,[0-9a-f]{6})?)?", re.IGNORECASE)
_FLOODED = re.compile(r"excess flood|recvq", re.IGNORECASE)
_ACTION = "\x01ACTION "
_NEED_NO_RECONNECTING = ("channels", "organisers", "organiser_password_file")
_GUESSES_ANSWERED = 10  # a minute
_STEADY = 60.0  # seconds; a link that lasted this long resets the back-off
_FAREWELL = 4.0  # seconds in which to finish replying, when told to stop

_Hearing = Coroutine[Any, Any, None]


class IrcNetwork:
    """The adapter for one `[[irc]]` section."""

    def __init__(self, config: IrcConfig, hub: Hub) -> None:
        dropped = f"Some replies could not be sent. {hub.prefix}log has them."
        outbox = IrcOutbox(config.send_interval, dropped)
        self.state = NetworkState(config, hub, outbox, Absences(hub.store.folder, config.name))
        self.channels = Channels(self.state)
        self._hearings: set[asyncio.Task[None]] = set()
        self._listening = True
        self._long_lines = LineJoiner()
        self._passwords = PasswordCheck()
        self._guesses = RateLimit()

    async def check(self) -> list[Finding]:
        from talemill_relay.irc.check import check  # which the daemon need not hold in memory

        return await check(self.state.config)

    def reconfigure(self, config: object) -> bool:
        if not isinstance(config, IrcConfig):
            return False
        changes = {name: getattr(config, name) for name in _NEED_NO_RECONNECTING}
        if replace(self.state.config, **changes) != config:
            return False
        self.state.config = config
        self.channels.set(config.channels)
        return True

    async def run(self) -> None:
        backoff = Backoff(longest=120)
        try:
            while True:
                self.channels.set(self.state.config.channels)
                started = time.monotonic()
                reason = await self._connect_once()
                # The server's reason is lost if it hangs up in the midst of a write.
                if _FLOODED.search(reason) or self.state.outbox.seems_to_flood:
                    pacing = self.state.outbox.pacing
                    pacing.slow_down()
                    reason += f", so it will send a line every {pacing.interval:g} s"
                if time.monotonic() - started > _STEADY:
                    backoff.reset()
                delay = backoff.delay()
                log.warning("%s: %s; trying again in %.0f s", self.state.config.name, reason, delay)
                await asyncio.sleep(delay)
        finally:
            self.channels.set({})

    def hear(self, incoming: Incoming, target: str, text: str) -> None:
        """Only people who share a channel with the bot are heard: campaigns are for members."""
        user = self.state.roster.user(incoming.nick)
        is_action = text.startswith(_ACTION)
        if not user or not self._listening or self.state.roster.is_me(user.nick):
            return
        if text.startswith("\x01") and not is_action:
            return
        if self.state.tags_accounts:
            user.account = incoming.tags.get("account")
        text = printable(_COLOUR.sub("", text.removeprefix(_ACTION)))
        if self.state.roster.is_me(target):
            channels = [channel for channel in self.channels if channel.has(user)]
            if channels and not is_action:
                self._join(
                    user, None, text, lambda whole: self._hear_privately(channels, user, whole)
                )
        elif (channel := self.channels.named(target)) and channel.has(user):
            message = Message(channel.player(user), text, time.time(), is_action=is_action)
            self._join(
                user,
                channel,
                text,
                lambda whole: self._hear_aloud(channel, user, replace(message, text=whole)),
            )

    def _join(
        self, user: User, channel: Channel | None, text: str, hear: Callable[[str], _Hearing]
    ) -> None:
        is_command = command_in(text, self.state.hub.prefix, [self.state.roster.nick]) is not None
        user.has_given_command |= is_command
        self._long_lines.hear(
            (user, channel), text, lambda whole: self._start(hear(whole)), starts_anew=is_command
        )

    async def _hear_aloud(self, channel: Channel, user: User, message: Message) -> None:
        if channel.awaits_accounts:
            await channel.learn_accounts()
            message = replace(message, player=channel.player(user))
        if answer := await channel.room.hear(message):
            channel.deliver(answer, user)

    async def _hear_privately(self, channels: list[Channel], user: User, text: str) -> None:
        if (guess := password_in(text.strip().removeprefix(self.state.hub.prefix))) is not None:
            if (
                self._guesses.judge(user.nick_token, time.time(), _GUESSES_ANSWERED)
                is Verdict.ALLOW
            ):
                verdict = prose(await self._passwords.judge(self.state.config, user, guess))
                channels[0].deliver(Answer(private=channels[0].rows(verdict), secret=True), user)
            return
        for channel in channels:
            if channel.awaits_accounts:
                await channel.learn_accounts()
        memberships = [Membership(channel.room, channel.player(user)) for channel in channels]
        message = Message(memberships[0].player, text, time.time())
        room, answer = await self.state.hub.hear_privately(message, memberships)
        if answer:
            next((one for one in channels if one.room is room), channels[0]).deliver(answer, user)

    def _start(self, hearing: _Hearing) -> None:
        task = asyncio.create_task(hearing)
        self._hearings.add(task)
        task.add_done_callback(self._hearings.discard)

    async def _connect_once(self) -> str:
        """One connection, from the attempt to its end. Returns why it ended."""
        connection = Connection(self.state, self.channels, self.hear)
        link, absences = connection.link, self.state.absences
        try:
            await link.open()
            while not link.wire.ended.done():
                connection.maintain()
                if absences.needs_saving:
                    await self.state.hub.aside(absences.save)
                await asyncio.wait([link.wire.ended], timeout=1)
            return link.wire.ended.result()
        except LinkLost as lost:
            return str(lost)
        except asyncio.CancelledError:
            await self._finish_replying()
            await link.leave()
            raise
        finally:
            link.wire.end("closed")
            link.roster.forget_everyone()
            self.state.outbox.disconnect()
            connection.note_presence()
            for channel in self.channels:
                channel.left()
            if link.login.is_registered:
                await self.state.hub.aside(absences.save)

    async def _finish_replying(self) -> None:
        self._listening = False
        self._long_lines.release_all()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL):
                while self._hearings or self.state.outbox.is_busy:  # noqa: ASYNC110
                    await asyncio.sleep(0.02)
