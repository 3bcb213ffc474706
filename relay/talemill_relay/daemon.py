"""The running daemon: its networks, and the signals that reload or end it."""

import asyncio
import gc
import logging
import signal
from pathlib import Path
from typing import NamedTuple

from talemill_core.text.strings import printable
from talemill_relay import config_file, reloading, systemd
from talemill_relay.backoff import Backoff
from talemill_relay.config import Config
from talemill_relay.hub import Hub
from talemill_relay.networks import Network, adapter_for, sections
from talemill_relay.publishing.publisher import Publisher, site_of

log = logging.getLogger(__name__)


class _Running(NamedTuple):
    network: Network
    task: asyncio.Task[None]


class Daemon:
    """Runs one adapter for each network in the config, until it is told to stop."""

    def __init__(self, config_path: Path, hub: Hub) -> None:
        self._config_path = config_path
        self._hub = hub
        self._running: dict[str, _Running] = {}
        self._reloads = 0
        self._publisher = Publisher(hub.store, hub.open_campaigns)
        hub.settings.story_link = self._publisher.link
        hub.settings.has_pages = lambda: self._publisher.site is not None

    async def run(self, config: Config) -> None:
        signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
        reloading.write_status(self._hub.store.folder, self._reloads)
        await self._apply(config)
        gc.collect()
        gc.freeze()  # or each full collection would stop every room to search the code just loaded
        async with asyncio.TaskGroup() as group:  # if a chore fails, so must the daemon
            chores = [
                group.create_task(one)
                for one in (self._hub.watch(), self._publisher.run(), systemd.feed_watchdog())
            ]
            log.info("ready; campaigns are in %s", self._hub.store.folder / "campaigns")
            systemd.notify("READY=1")
            while await signals.get() is signal.SIGHUP:
                await self._reload()
            systemd.notify("STOPPING=1")
            for chore in chores:
                chore.cancel()
        await self._stop(list(self._running))
        self._hub.close()
        log.info("stopped")

    async def _reload(self) -> None:
        systemd.notify("RELOADING=1")
        mistake = ""
        try:
            await self._apply(config_file.load(self._config_path))
            log.info("reloaded %s", self._config_path)
        except config_file.ConfigError as error:
            mistake = printable(str(error))
            log.error("not reloaded, so nothing changes. %s", mistake)
        systemd.notify("READY=1")
        self._reloads += 1
        reloading.write_status(self._hub.store.folder, self._reloads, mistake)

    async def _apply(self, config: Config) -> None:
        wanted = sections(config)
        self._publisher.site = site_of(config, self._hub.store)
        self._hub.settings.prefix = config.prefix
        self._hub.settings.commands_per_minute = config.commands_per_minute
        await self._stop(
            [
                name
                for name, running in self._running.items()
                if name not in wanted or not running.network.reconfigure(wanted[name])
            ]
        )
        for name in wanted.keys() - self._running.keys():
            network = adapter_for(wanted[name], self._hub)
            self._running[name] = _Running(network, asyncio.create_task(_keep_up(name, network)))

    async def _stop(self, names: list[str]) -> None:
        tasks = [self._running.pop(name).task for name in names]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_up(name: str, network: Network) -> None:
    """A fault in one adapter must not end it for good, nor touch another."""
    backoff = Backoff(first=5)
    while True:
        try:
            await network.run()
        except Exception:
            log.exception("%s failed, and will start again", name)
        await asyncio.sleep(backoff.delay())
