"""Append to version-1.msgpack, so that it uses every event: `python -m tests.saves.make_fixture`.

The file is evidence of what earlier releases wrote. Add lines at the end; never write it afresh.
"""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from talemill_core.catalogue import GRAMMAR
from talemill_core.group import recording
from talemill_saves import repair
from talemill_saves.campaign import Campaign
from talemill_saves.progress import silent
from tests.saves.conftest import flip
from tests.support import ALICE, BOB, OWNER, SETTING, library

FIXTURE = Path(__file__).with_name("version-1.msgpack")
LOST = ("npc add Ghost", "npc note ghost: never was")
IN_TERMINAL = """
    ask likely: is the gate guarded? dice: 2 4 6 3 1 1
    open: by whom?
    => By Hagar’s men.
    twist
    chaos 2
    pc qualities strold: Honorable, Scarred
    npc rename hagar: King Hagar
    npc note hagar: owes a debt
    npc pick
    hook strold
    thread rename eohric: Rescue Eohric
    thread pick
    exploit giver 1: Hagar
    exploit npc 1: Dykhor
    rumor another
    rumor retell 1: Slew two puppies
    rumor check dice: 3 3 / 9
    rumor drop
    exploit edit 2: Freed the captives
    rumor spread 2
    rumor hook 2
    rumor retell 2: Freed a nation
    exploit add Stole a crown
    exploit retire 3
    gossip
    note: [[2d6]] riders approach.
    edit 3: Strold returns
    table weather
    roll 2#4d6dl1! stats
    rules die d8
    rules cap 5
    rules meaning weather, omens
    undo
    redo
    scene end +1: The gate holds.
    scene: The long night
    chaos 0
    undo
"""
IN_CHAT = (
    (ALICE, "record on"),
    (ALICE, "players add alice bob"),
    (BOB, "iam Strold"),
    (BOB, "secret roll d20"),
    (BOB, "secret ask: is Dykhor lying?"),
    (BOB, "reveal 58"),
    (BOB, None),
    (ALICE, "turn bob 48h"),
)


def main():
    script = [(OWNER, line) for line in (*LOST, *SETTING, *IN_TERMINAL.strip().splitlines())]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "fixture.msgpack"
        path.write_bytes(FIXTURE.read_bytes() if FIXTURE.exists() else b"")
        campaign = Campaign(path, path.with_suffix(".cache"), library())
        campaign.refresh()
        for seat, line in [*script, *IN_CHAT][campaign.ledger.last_id :]:
            post = recording.post("bars the gate", is_action=True)
            request = GRAMMAR.parse(line, seat.venue) if line else post
            number = campaign.ledger.last_id
            campaign.play(request, seat, Random(number), None if seat is OWNER else bytes([number]))
            if line == LOST[-1]:
                flip(path, 35)
                repair.repair(path, silent)
        FIXTURE.write_bytes(path.read_bytes())


if __name__ == "__main__":
    main()
