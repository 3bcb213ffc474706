"""Telling systemd that the daemon is ready, and still alive. Outside systemd, this does nothing."""

import asyncio
import os
import socket
from contextlib import suppress


def notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(state.encode(), "\0" + address[1:] if address[0] == "@" else address)


async def feed_watchdog() -> None:
    """From the event loop, so that a stuck loop starves it."""
    while microseconds := int(os.environ.get("WATCHDOG_USEC", 0)):
        notify("WATCHDOG=1")
        await asyncio.sleep(microseconds / 3e6)
