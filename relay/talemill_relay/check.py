"""`talemill-relay check`: a line for each thing that was tried, on each network and campaign."""

import asyncio
import os

from talemill_core.text.errors import Refusal
from talemill_core.text.strings import counted, printable
from talemill_relay.adapter import Finding
from talemill_relay.config import Config
from talemill_relay.hub import Hub
from talemill_relay.marks import has_served
from talemill_relay.networks import adapter_for, sections
from talemill_saves import repair
from talemill_saves.errors import Gone
from talemill_saves.progress import silent
from talemill_saves.store import CampaignStore


async def check(config: Config, hub: Hub) -> int:
    networks = {name: adapter_for(section, hub) for name, section in sections(config).items()}
    reports = await asyncio.gather(*(network.check() for network in networks.values()))
    places = [network.channels for network in config.irc] + (
        [config.matrix.rooms] if config.matrix else []
    )
    campaigns = sorted({name for place in places for name in place.values()})
    found = dict(zip(networks, reports, strict=True))
    found["campaigns"] = [_check_campaign(hub.store, name) for name in campaigns]
    for name, findings in found.items():
        for finding in findings:
            print(printable(f"{'ok  ' if finding.ok else 'FAIL'} {name}: {finding.text}"))
    return int(not all(finding.ok for findings in found.values() for finding in findings))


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
