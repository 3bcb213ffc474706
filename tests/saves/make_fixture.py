"""Write the coming release's fixture: `python -m tests.saves.make_fixture`.

Each fixture is evidence of what a release wrote, and is never touched once that is out. The next
starts as a copy of the last, and plays on until it has used every event.
"""

import shutil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest import mock

from talemill_core.catalogue import GRAMMAR
from talemill_core.features.group import amendments, recording
from talemill_saves import history_json
from talemill_saves.campaign import Campaign
from tests.support import ALICE, BOB, OWNER, chat_caller, library

VERSION_1 = Path(__file__).with_name("version-1.msgpack")
FIXTURE = Path(__file__).with_name("release-0.2.msgpack")
VISITOR = chat_caller("~dana", nick_token="token")
SCRIPT = (
    (OWNER, "exploit return crown"),
    (ALICE, "players anyone"),
    (BOB, "pc share strold: carol"),
    (BOB, recording.post("bars the door", is_action=True)),
    (BOB, amendments.revision(bytes([65]), "bars the window", None)),
    (VISITOR, "note: my door code is 4711"),
    (VISITOR, "roll d6"),
    (VISITOR, "purge 68"),
    (ALICE, "undo all by dana"),
    (ALICE, "redo"),
    (OWNER, "undo 18"),
)


def main():
    with TemporaryDirectory() as folder, mock.patch("time.time", return_value=1_800_000_000):
        path = Path(shutil.copyfile(VERSION_1, Path(folder) / "saga.msgpack"))
        campaign = Campaign(path, path.parent, library())
        campaign.refresh()
        for caller, line in SCRIPT:
            request = GRAMMAR.parse(line, caller.venue) if isinstance(line, str) else line
            number = campaign.ledger.last_id
            campaign.play(
                request, caller, Random(number), None if caller is OWNER else bytes([number])
            )
        FIXTURE.write_bytes(path.read_bytes())
        named = "".join(history_json.write(campaign.archive, campaign.name, secrets=True))
        FIXTURE.with_suffix(".json").write_text(named, "utf-8")


if __name__ == "__main__":
    main()
