"""Exporting in another process. On a thread, seconds of Python would slow every roll."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from talemill_core.features.sharing import ExportOrder
from talemill_core.text.errors import Refusal
from talemill_relay.publishing import export_job
from talemill_saves.cache import Position

_LOWEST_PRIORITY = 19
_OUTCOME: msgspec.msgpack.Decoder[Position | str] = msgspec.msgpack.Decoder(Position | str)


async def export(
    data_folder: Path,
    campaign: str,
    order: ExportOrder,
    file: IO[bytes],
    *,
    is_unlisted: bool = False,
) -> Position:
    """Returns how much of the campaign's file it covers, or raises Refusal."""
    job = export_job.ExportJob(str(data_folder), campaign, order, is_unlisted, file.fileno())
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", export_job.__name__),
        stdin=PIPE,
        stdout=PIPE,
        pass_fds=[job.descriptor],
        process_group=0,  # Ctrl-C is for the daemon, which then ends this
    )
    try:
        with suppress(OSError):  # a sandbox may forbid it
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
        printed, _ = await process.communicate(msgspec.msgpack.encode(job))
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if process.returncode:
        raise Refusal(f"The export stopped with status {process.returncode}.")
    if isinstance(outcome := _OUTCOME.decode(printed), str):
        raise Refusal(outcome)
    return outcome


def still_holds(campaign_file: Path, covered: Position) -> bool:
    """False once a purge or a restore has changed what was exported, or the file has gone."""
    with suppress(OSError), campaign_file.open("rb") as file:
        return covered.holds_for(file, os.fstat(file.fileno()).st_size)
    return False
