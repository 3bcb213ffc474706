"""The relay on IRC: speed and size beside other bots, many channels, a slow disk, idling, pace."""

import os
import socket
import sys
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import median

from tests.bench import peers
from tests.bench.figures import Figure, milliseconds
from tests.servers.irc import Ngircd
from tests.servers.process import resident_mib
from tests.servers.relay import Relay, irc_section

BLOCK, BLOCKS = 100, 15
HUNDRED = [f"#c{number}" for number in range(100)]
SLOW_DISK = """import os, time
flush = os.fsync
os.fsync = lambda descriptor: time.sleep(0.05) or flush(descriptor)
from talemill_relay.main import main
main()"""


class Asker:
    """A bare socket, so that the client adds as little as it can."""

    def __init__(self, port, channels, nick="asker"):
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._socket.makefile("rb")
        self.send(f"NICK {nick}\r\nUSER asker 0 * :asker")
        self.await_line(" 001 ")
        for channel in channels:
            self.send(f"JOIN {channel}")
            self.await_line(" 366 ")

    def send(self, line):
        self._socket.sendall(line.encode() + b"\r\n")

    def await_line(self, words):
        while words.encode() not in (line := self._lines.readline()):
            if not line:
                raise ConnectionError("the server closed the link")
            if line.startswith(b"PING"):
                self.send("PONG" + line[4:].decode().strip())

    def time(self, channel, command="!roll 2d6"):
        def exchange():
            self.send(f"PRIVMSG {channel} :{command}")
            self.await_line(f" PRIVMSG {channel} ")

        return milliseconds(exchange)


def start_relay(folder, port, nick, channels, program=None, **settings):
    (folder / nick).mkdir()
    section = irc_section(port, {name: name[1:] for name in channels}, nick=nick, **settings)
    relay = Relay(folder / nick, irc=[section])
    if program:
        relay.command[:3] = [sys.executable, "-c", program]
    relay.start().await_log("joined", len(channels))
    return relay


def flush_time(folder):
    with (folder / "flush").open("ab", buffering=0) as file:
        return median(
            milliseconds(lambda: file.write(bytes(80)) and os.fsync(file.fileno()))
            for _ in range(500)
        )


def cpu_seconds(process):
    fields = Path(f"/proc/{process.popen.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(folder):
    folder.chmod(0o755)
    (folder / "server").mkdir()
    with ExitStack() as stack:

        def running(process):
            stack.callback(process.kill)
            return process

        port = running(Ngircd(folder / "server").start()).port
        asker = Asker(port, ["#one", "#sopel", "#limnoria", "#slow", "#quick", *HUNDRED])
        bots = {}
        for name in ("sopel", "limnoria"):
            bots[name] = running(peers.start(name, port, folder))
            asker.await_line(f"JOIN :#{name}")
        bots["one"] = running(start_relay(folder, port, "one", ["#one"]))
        bots["hundred"] = running(start_relay(folder, port, "hundred", HUNDRED))
        yield Figure("The disk's own append and flush", flush_time(folder), "ms")
        yield from _side_by_side(asker, bots)
        yield from _idle(bots)
        running(start_relay(folder, port, "slow", ["#slow", "#quick"], SLOW_DISK))
        yield from _slow_disk(asker)
        yield from measure_pace(folder, port, running)


def _side_by_side(asker, bots):
    channels = cycle(HUNDRED)
    requests = {
        "one": lambda: asker.time("#one"),
        "sopel": lambda: asker.time("#sopel"),
        "limnoria": lambda: asker.time("#limnoria", "!dice 2d6"),
        "hundred": lambda: asker.time(next(channels)),
    }
    times = {name: [] for name in requests}
    for _ in range(BLOCKS):  # alternating single requests would measure delayed acknowledgements
        for name, request in requests.items():
            times[name] += [request() for _ in range(BLOCK)]
    reply = {name: median(taken[BLOCK:]) for name, taken in times.items()}
    memory = {name: resident_mib(bot) for name, bot in bots.items()}
    yield Figure("IRC command to reply, median", reply["one"], "ms")
    for peer in ("sopel", "limnoria"):
        yield Figure(f"  {peer.title()}", reply[peer], "ms")
        yield Figure("  ratio", reply["one"] / reply[peer], "x", 1.5)
    yield Figure("Resident memory, IRC only", memory["one"], "MiB")
    yield Figure("  Sopel", memory["sopel"], "MiB")
    yield Figure("  ratio", memory["one"] / memory["sopel"], "x", 0.8)
    yield Figure(
        "100 channels: reply, as a ratio to one channel's",
        reply["hundred"] / reply["one"],
        "x",
        1.5,
    )
    for _ in range(120 * len(HUNDRED)):  # until every campaign holds all that undo can reach
        requests["hundred"]()
    yield Figure("  resident memory", resident_mib(bots["hundred"]), "MiB", 60)


def _idle(bots, seconds=20):
    time.sleep(2)
    before = {name: cpu_seconds(bots[name]) for name in ("one", "hundred")}
    time.sleep(seconds)
    for name, used in before.items():
        share = 100 * (cpu_seconds(bots[name]) - used) / seconds
        yield Figure(f"Idle CPU, {name} channel{'s' * (name != 'one')}", share, "%", 1)


def measure_pace(folder, port, running):
    """At the default pacing, each move comes in the midst of its own player's long reply."""
    asker = Asker(port, ["#paced"], "reader")
    relay = running(start_relay(folder, port, "paced", ["#paced"], send_interval=1.0))
    relay.terminal("paced", *[f"note: {'word ' * 70}"] * 30)

    def slowest(command, last_words):
        def exchange():
            asker.send(f"PRIVMSG #paced :{command}")
            asker.await_line(last_words)

        times = []
        for step in range(5):
            asker.send("PRIVMSG #paced :!log 20")
            time.sleep(5 + step / 5)  # so that each meets the pacing at another point
            times.append(milliseconds(exchange) / 1_000)
        return max(times)

    roll, secret = (
        slowest("!roll 2d6 stealth", "stealth"),
        slowest("!secret roll d6", "reconnected"),
    )
    yield Figure("During a long reply, at default pacing: slowest roll", roll, "s", 2)
    yield Figure("  slowest secret, to its last line", secret, "s", 2)


def _slow_disk(asker):
    """A look is answered on the loop that answers PINGs, while another channel's flushes queue."""
    for _ in range(100):
        asker.send("PRIVMSG #slow :!roll 2d6")
    looks = [asker.time("#quick", "!chaos") for _ in range(100)]
    rolls = [asker.time("#quick") for _ in range(21)]
    yield Figure("With a 50 ms flush and a busy channel: another's look", median(looks), "ms", 10)
    yield Figure("  another's roll", median(rolls), "ms", 100)
