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
from talemill_core.features.group import recording
from talemill_core.kernel.command import Command, Request
from talemill_saves import history_json
from talemill_saves.campaign import Campaign
from tests.support import ALICE, BOB, OWNER, chat_caller, library

VERSION_1 = Path(__file__).with_name("version-1.msgpack")
FIXTURE = Path(__file__).with_name("release-0.2.msgpack")
VISITOR = chat_caller("~dana", nick_token="token")
LATER = """
    rules cap off
    rules genre fantasy
    go Carrow
    boast I can outdrink a whale
    exploit correct 4: grave no
    place add Fen: wet
    place link Carrow, Fen
    place note fen: leeches
    place factors fen: distance
    place rename fen: Eelfen
    rumor check: eelfen dice: 1 2 3 4 / 4 4
    rumor another
    rumor accept
    rumor spread 4
    rumor hook 4
    rumor another
    VISITOR
    visitor another
    visitor accept
    go Eelfen
    rumor deny 4
    VISITOR
    visitor drop
    VISITOR
    scene: waiting
    scene: waiting
    scene: waiting
    place retire carrow
    track strold hp 12/12
    hp -d4 arrow
    track supply 5
    track remove supply
    clock add Siege 2: the walls fall
    clock auto siege
    tick siege
    scene end
    scene: the breach
    clock remove siege
    macro add knife: d20+hp vs 12; d6 vs 2d10
    roll knife
    table add fen: leeches, fog
    pick left, right
    name
    thread add Ford the river
    thread weight ford 3
    thread close ford: it froze
    npc add Tobb
    npc weight tobb 2
    as Tobb: Mind the ice.
    pc add Tobb
    callme Erin
    turn terminal
    turn done
"""
SCRIPT = (
    (OWNER, "exploit return crown"),
    (ALICE, "players anyone"),
    (BOB, "pc share strold: carol"),
    (BOB, recording.post("bars the door", is_action=True)),
    (
        BOB,
        Request(
            Command("edit", (), "", run=lambda _: recording.PostEdited(66, "bars the window")), ""
        ),
    ),
    (VISITOR, "note: my door code is 4711"),
    (VISITOR, "roll d6"),
    (VISITOR, "purge 68"),
    (ALICE, "undo all by dana"),
    (ALICE, "redo"),
    (OWNER, "undo 18"),
    (ALICE, recording.post("climbs [[2d6]] feet", is_action=True)),
    *((OWNER, line.strip()) for line in LATER.strip().splitlines()),
)


def play(campaign, caller, line):
    request = GRAMMAR.parse(line, caller.venue) if isinstance(line, str) else line
    number = campaign.ledger.last_id
    campaign.play(request, caller, Random(number), None if caller is OWNER else bytes([number]))


def main():
    with TemporaryDirectory() as folder, mock.patch("time.time", return_value=1_800_000_000):
        path = Path(shutil.copyfile(VERSION_1, Path(folder) / "saga.msgpack"))
        campaign = Campaign(path, path.parent, library())
        campaign.refresh()
        for caller, line in SCRIPT:
            if line != "VISITOR":
                play(campaign, caller, line)
            while line == "VISITOR" and not campaign.ledger.game.visitor:
                play(campaign, caller, "scene: a day passes")
        FIXTURE.write_bytes(path.read_bytes())
        named = "".join(history_json.write(campaign.archive, campaign.name, secrets=True))
        FIXTURE.with_suffix(".json").write_text(named, "utf-8")


if __name__ == "__main__":
    main()
