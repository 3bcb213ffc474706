"""The set of channels that one network serves."""

import logging
from collections.abc import Iterator

from talemill_core.text.errors import Refusal
from talemill_relay.irc.channel import Channel
from talemill_relay.irc.state import NetworkState

log = logging.getLogger(__name__)


class Channels:
    """The channels that the config names."""

    def __init__(self, network: NetworkState) -> None:
        self._network = network
        self._by_setting: dict[tuple[str, str], Channel] = {}
        self._by_name: dict[str, Channel] = {}

    def __iter__(self) -> Iterator[Channel]:
        return iter(self._by_setting.values())

    def named(self, name: str) -> Channel | None:
        return self._by_name.get(self._network.roster.fold(name))

    def set(self, wanted: dict[str, str]) -> None:
        network = self._network
        for setting in self._by_setting.keys() - wanted.items():
            channel = self._by_setting.pop(setting)
            channel.is_wanted = False
            network.hub.detach(channel.room)
            if channel.is_ready:
                network.outbox.command(f"PART {channel.name}")
        for name, campaign in wanted.items():
            if (name, campaign) not in self._by_setting:
                try:
                    self._by_setting[name, campaign] = Channel(network, name, campaign)
                except Refusal as refusal:
                    log.error(
                        "%s: %s is not served: %s", network.config.name, name.split()[0], refusal
                    )
        self.index()

    def index(self) -> None:
        """Call when the roster changes, since servers differ in how they fold letter case."""
        self._by_name = {self._network.roster.fold(one.name): one for one in self}
