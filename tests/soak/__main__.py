import asyncio
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.servers.irc import Ngircd
from tests.servers.matrix import Synapse, matrix_section
from tests.servers.process import resident_mib
from tests.servers.relay import Relay, irc_section
from tests.soak.players import TOKEN, TOWNS, Tally, play_on_irc, play_on_matrix

COMMANDS = int(sys.argv[1]) if sys.argv[1:] else 100_000
PLAYERS = 20
CAMPAIGNS = ("north", "south", "east", "west")
SETTING = ("npc add Hagar", "track supply 5/10", "record on", *(f"go {town}" for town in TOWNS))
SETTING += ("exploit add Slew two wolves", "exploit add Won a bet")
LONGEST = 1_800  # seconds


def make_trouble(tally, relay, ngircd, synapse):
    """The daemon is killed in the first half only, so that a leak can show in the second."""
    victims = [relay, ngircd, relay, synapse, relay, relay, ngircd, relay, relay]
    victims += [None, ngircd, None, synapse, None, ngircd, None, None, None, None]
    samples = []
    for step, victim in enumerate(victims, 1):
        while tally.progress < step / (len(victims) + 1):
            time.sleep(0.05)
        files = len(list(Path(f"/proc/{relay.popen.pid}/fd").iterdir()))
        samples.append((resident_mib(relay), files))
        name = f"; killing {type(victim).__name__}" if victim else ""
        print(f"{tally.sent:>7,} sent; {samples[-1][0]:.1f} MiB, {files} files{name}", flush=True)
        if victim:
            victim.kill()
            victim.start()
    return samples[-9:]


async def soak(tally, relay, ngircd, synapse, person, room):
    try:
        async with asyncio.timeout(LONGEST):
            return await asyncio.gather(
                asyncio.to_thread(make_trouble, tally, relay, ngircd, synapse),
                asyncio.to_thread(play_on_matrix, person, room, CAMPAIGNS[0], tally),
                *(
                    play_on_irc(number, ngircd.port, CAMPAIGNS[number % len(CAMPAIGNS)], tally)
                    for number in range(PLAYERS)
                ),
            )
    finally:
        tally.goal = 1  # which stops the threads


def audit(relay, tally, samples):
    saved = {name: relay.entries(name) for name in CAMPAIGNS}
    for token, (name, entry_id) in tally.acknowledged.items():
        if token not in tally.purged:
            assert token in saved[name][entry_id - 1]["text"], f"{token} is not entry {entry_id}"
    on_disk = b"".join(path.read_bytes() for path in relay.data_dir.rglob("*") if path.is_file())
    for token, is_acknowledged in tally.purged.items():
        assert not (is_acknowledged and token.encode() in on_disk), f"{token} outlived its purge"
    texts = (entry["text"] for entries in saved.values() for entry in entries)
    copies = Counter(
        token for text in texts if "Undid" not in text for token in set(TOKEN.findall(text))
    )
    assert max(copies.values()) == 1, copies.most_common(3)
    assert all(relay.terminal(name, "campaign check")[0]["ok"] for name in CAMPAIGNS)
    assert "Traceback" not in relay.log, relay.log
    memory, files = zip(*samples, strict=True)
    assert median(memory[-3:]) <= 1.05 * median(memory[:3]), f"memory grew: {memory}"
    assert median(files[-3:]) <= median(files[:3]) + 8, f"open files grew: {files}"
    return sum(map(len, saved.values()))


def main(folder, stack):
    folder.chmod(0o755)
    for name in ("ngircd", "synapse"):
        (folder / name).mkdir()
    ngircd, synapse = Ngircd(folder / "ngircd"), Synapse(folder / "synapse")
    for server in (ngircd, synapse):
        stack.callback(server.kill)
        server.start()
    bot = synapse.register("talemill")
    person = synapse.person("alice", bot)
    room = person.create_room(encrypted=True, invite=[bot])
    relay = Relay(
        folder,
        irc=[irc_section(ngircd.port, {f"#{name}": name for name in CAMPAIGNS})],
        matrix=matrix_section(synapse.url, bot, folder, rooms={room: CAMPAIGNS[0]}),
    )
    for name in CAMPAIGNS:
        assert all(reply["ok"] for reply in relay.terminal(name, *SETTING))
    stack.callback(relay.kill)
    relay.start()
    person.await_bot(room)
    tally = Tally(COMMANDS)
    samples, on_matrix, *_ = asyncio.run(soak(tally, relay, ngircd, synapse, person, room))
    assert relay.stop() == 0
    entries = audit(relay, tally, samples)
    print(
        f"{tally.sent:,} commands on IRC and {on_matrix:,} on Matrix made {entries:,} entries. "
        f"Each of the {len(tally.acknowledged):,} marked and acknowledged is in the saves once, "
        f"but for {len(tally.purged):,} sent to be purged. The {sum(tally.purged.values()):,} "
        "whose purge was acknowledged are in no file."
    )


with TemporaryDirectory(prefix="talemill-") as scratch, ExitStack() as processes:
    main(Path(scratch), processes)
