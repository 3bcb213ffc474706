"""The program that writes one export. It reads a job, and prints what the export covers."""

import os
import sys
from pathlib import Path

import msgspec

from talemill_core.features.sharing import ExportOrder
from talemill_core.text.errors import Refusal
from talemill_saves import files, frames
from talemill_saves.cache import Position
from talemill_saves.errors import refusing
from talemill_saves.store import CampaignStore


class ExportJob(msgspec.Struct, frozen=True):
    data_folder: str
    campaign: str
    order: ExportOrder
    is_unlisted: bool
    descriptor: int  # of the open file to write to


def _write(job: ExportJob) -> Position:
    from talemill_saves import exports  # the daemon imports this module, but never runs this

    campaign = CampaignStore(Path(job.data_folder)).get(job.campaign)
    campaign.refresh()
    archive, order = campaign.archive, job.order
    with archive.opened() as file:
        covered = Position(archive.end, frames.checksum(file, archive.end))
    book = exports.Book(
        campaign.name,
        campaign.ledger.game,
        archive,
        order.story,
        secrets=False,
        scenes=order.scenes,
        is_unlisted=job.is_unlisted,
    )
    with refusing("write the export"), os.fdopen(job.descriptor, "wb") as file:
        files.write_steadily(file, map(str.encode, exports.write(order.form, book)))
    return covered


def main() -> None:
    outcome: Position | str
    try:
        outcome = _write(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=ExportJob))
    except Refusal as refusal:
        outcome = str(refusal)
    sys.stdout.buffer.write(msgspec.msgpack.encode(outcome))


if __name__ == "__main__":
    main()
