"""`talemill-relay check`: a line for each thing that was tried, on each network and campaign."""

import asyncio
import os
import stat

from talemill_core.text.errors import Refusal
from talemill_core.text.strings import counted, printable
from talemill_relay.adapter import Finding
from talemill_relay.config import Config
from talemill_relay.hub import Hub
from talemill_relay.marks import has_served
from talemill_relay.networks import adapter_for, sections
from talemill_relay.publishing.publisher import Site, site_of
from talemill_saves import repair
from talemill_saves.errors import Gone
from talemill_saves.progress import silent
from talemill_saves.store import CampaignStore


async def check(config: Config, hub: Hub) -> int:
    site = site_of(config, hub.store)
    networks = {name: adapter_for(section, hub) for name, section in sections(config).items()}
    reports = await asyncio.gather(*(network.check() for network in networks.values()))
    places = [network.channels for network in config.irc] + (
        [config.matrix.rooms] if config.matrix else []
    )
    campaigns = sorted({name for place in places for name in place.values()})
    found = dict(zip(networks, reports, strict=True))
    found["campaigns"] = [_check_campaign(hub.store, name) for name in campaigns]
    found["story pages"] = [_check_site(site)] if site else []
    for name, findings in found.items():
        for finding in findings:
            print(printable(f"{'ok  ' if finding.ok else 'FAIL'} {name}: {finding.text}"))
    return int(not all(finding.ok for findings in found.values() for finding in findings))


def _check_site(site: Site) -> Finding:
    folder = site.folder
    nearest = folder if os.access(folder, os.F_OK) else folder.parent
    if not (os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()):
        return Finding(False, f"can't write in {folder}. Make that folder, for the relay's user.")
    text = f"{folder} is to be served at {site.url}/"
    for one in (nearest, *nearest.parents):
        if not one.stat().st_mode & (stat.S_IXGRP | stat.S_IXOTH):
            return Finding(True, f"{text}, but only a web server run by its owner can enter {one}")
    return Finding(True, text)


def _check_campaign(store: CampaignStore, name: str) -> Finding:
    try:
        path = store.path_of(name)
        folder = next(one for one in path.parents if os.access(one, os.F_OK))
        if not os.access(folder, os.W_OK):
            return Finding(False, f"{name}: can't write in {folder}. Choose another --data-dir.")
        if not store.has(name):
            if has_served(store.folder, name):
                raise Gone(is_link=False)
            return Finding(True, f"{name} will be created")
        report = repair.check(store.get(name), silent)
    except Refusal as refusal:
        return Finding(False, f"{name}: {refusal}")
    if report.findings:
        return Finding(False, f"{name} is damaged. In the terminal: campaign check {name}")
    return Finding(True, f"{name} has {counted(report.entries, 'entry', 'entries')}")
