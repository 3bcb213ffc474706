"""The adapters that a config calls for. Each library is imported only if it is needed."""

from importlib.util import find_spec
from typing import Protocol

from talemill_relay.adapter import Finding
from talemill_relay.config import Config, IrcConfig, MatrixConfig
from talemill_relay.config_file import ConfigError
from talemill_relay.hub import Hub

NetworkConfig = IrcConfig | MatrixConfig


class Network(Protocol):
    """Making one does nothing yet."""

    async def run(self) -> None:
        """Serve, through any outage, until cancelled. Then say goodbye within a few seconds."""

    async def check(self) -> list[Finding]:
        """Log in and report, without posting."""

    def reconfigure(self, config: NetworkConfig) -> bool:
        """Take up new rooms or organisers. False if the change needs a fresh start."""


def sections(config: Config) -> dict[str, NetworkConfig]:
    found: dict[str, NetworkConfig] = {f"irc {network.name}": network for network in config.irc}
    if config.matrix:
        if not (find_spec("nio") and find_spec("vodozemac")):
            raise ConfigError(
                "The [matrix] section needs talemill's matrix extra. In talemill's folder, run: "
                'pipx install --force ".[matrix]" (or pip install ".[matrix]")'
            )
        found["matrix"] = config.matrix
    return found


def adapter_for(config: NetworkConfig, hub: Hub) -> Network:
    if isinstance(config, IrcConfig):
        from talemill_relay.irc.network import IrcNetwork

        return IrcNetwork(config, hub)
    from talemill_relay.matrix.network import MatrixNetwork

    return MatrixNetwork(config, hub)
