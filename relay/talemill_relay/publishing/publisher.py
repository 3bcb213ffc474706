"""Keeping a page up to date for each campaign that is being played.

It goes by the campaigns' files alone, so it takes no turn from the players, and a purge is noticed
whoever made it and whenever.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from talemill_core.features.sharing import ExportOrder
from talemill_core.text.errors import Refusal
from talemill_relay.config import Config
from talemill_relay.config_file import ConfigError
from talemill_relay.publishing.exporter import export
from talemill_relay.publishing.page_folder import PageFolder
from talemill_saves.follower import Stamp
from talemill_saves.store import CampaignStore

log = logging.getLogger(__name__)
Result = TypeVar("Result")

_POLL = 1.0  # seconds
_EXPORTS_AT_ONCE = 2  # so that one long campaign holds up no other's page
# After each writing a page rests, for a multiple of the time that it took, within these seconds.
_REST_FACTOR, _LEAST_REST, _MOST_REST = 4, 2.0, 120.0
_REST_AFTER_FAILURE = 30.0
_CANT_WRITE = "I can't write the story's page just now. The relay's log says why."


class Site(NamedTuple):
    folder: Path
    url: str


def site_of(config: Config, store: CampaignStore) -> Site | None:
    if not config.publish_dir:
        return None
    folder = Path(config.publish_dir)
    if store.folder.resolve().is_relative_to(folder) or store.is_own_file(folder):
        raise ConfigError("publish_dir would serve talemill's own files. Name a new folder.")
    return Site(folder, config.publish_url)


@dataclass
class _Progress:
    written_from: Stamp | None = None
    rests_until: float = 0
    writing: asyncio.Task[None] | None = None
    has_failed: bool = False  # the latest writing
    logged: str = ""  # the latest trouble


class Publisher:
    def __init__(self, store: CampaignStore, played: Callable[[], Collection[str]]) -> None:
        self.site: Site | None = None  # None takes every page down
        self._store = store
        self._played = played
        self._page_folder = PageFolder(store)
        self._disk = ThreadPoolExecutor(1)  # the page folder's one thread
        self._slots = asyncio.Semaphore(_EXPORTS_AT_ONCE)
        self._pages: defaultdict[str, _Progress] = defaultdict(_Progress)

    def link(self, campaign: str) -> str:
        """Empty if publishing is off. It waits for the disk, so call it on a worker thread."""
        if (site := self.site) is None:
            return ""
        page = self._pages[campaign]
        page.rests_until = 0  # someone is about to read it
        try:
            self._disk.submit(
                self._page_folder.review, campaign, site.folder, is_played=True
            ).result()
            name = self._disk.submit(self._page_folder.page_name, campaign).result()
        except OSError:
            raise Refusal(_CANT_WRITE) from None
        if page.has_failed:
            raise Refusal(_CANT_WRITE)
        return f"{site.url}/{name}#latest"

    async def run(self) -> None:
        async with asyncio.TaskGroup() as writers:
            while True:
                played = set(self._played() if self.site else ())
                for campaign in sorted(played | await self._on_disk(self._page_folder.campaigns)):
                    if stamp := await self._due(campaign, is_played=campaign in played):
                        writing = writers.create_task(self._write(campaign, stamp))
                        self._pages[campaign].writing = writing
                await asyncio.sleep(_POLL)

    async def _due(self, campaign: str, *, is_played: bool) -> Stamp | None:
        """The stamp of the campaign's file, if its page should be written now."""
        page, folder = self._pages[campaign], self.site.folder if self.site else None
        try:
            review = partial(self._page_folder.review, campaign, folder, is_played=is_played)
            stamp = await self._on_disk(review)
        except Exception as error:
            self._report(campaign, error)
            return None
        if page.writing:
            return None
        is_rested = time.monotonic() >= page.rests_until
        if not self._page_folder.has_story(campaign):
            return stamp if is_rested or not page.has_failed else None
        return stamp if is_rested and (page.has_failed or stamp != page.written_from) else None

    async def _write(self, campaign: str, stamp: Stamp) -> None:
        page = self._pages[campaign]
        try:
            async with self._slots:
                began = time.monotonic()
                if await self._replace_page(campaign):
                    page.written_from, page.has_failed, page.logged = stamp, False, ""
            took = time.monotonic() - began
            rest = min(max(took * _REST_FACTOR, _LEAST_REST), _MOST_REST)
        except Exception as error:
            self._report(campaign, error)
            page.has_failed, rest = True, _REST_AFTER_FAILURE
        page.rests_until, page.writing = time.monotonic() + rest, None

    async def _replace_page(self, campaign: str) -> bool:
        with ExitStack() as stack:
            if not (
                drafted := await self._on_disk(partial(self._page_folder.draft, campaign, stack))
            ):
                return False
            file, draft = drafted
            order = ExportOrder(story=True)
            try:
                covered = await export(self._store.folder, campaign, order, file, is_unlisted=True)
            except Refusal:
                if await self._on_disk(draft.exists):
                    raise
                return False  # a purge came meanwhile, and took the draft down too
            return await self._on_disk(partial(self._page_folder.put, campaign, draft, covered))

    async def _on_disk(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._disk, work)

    def _report(self, campaign: str, error: Exception) -> None:
        """Once, however often it is tried. No fault here may stop the game."""
        trouble = str(error)
        if isinstance(error, OSError):
            trouble = f"{error.strerror}. See publish_dir in docs/publishing.md."
        if trouble != self._pages[campaign].logged:
            fault = None if isinstance(error, OSError | Refusal) else error
            log.error(
                "campaign %s: can't write its story page: %s", campaign, trouble, exc_info=fault
            )
        self._pages[campaign].logged = trouble
