"""The relay on IRC: speed and size beside other bots, many channels, a slow disk, idling, pace."""

import os
import socket
import sys
import time
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from tests.bench import peers
from tests.bench.figures import Figure, milliseconds
from tests.servers.irc import Ngircd
from tests.servers.process import resident_mib
from tests.servers.relay import Relay, irc_section

BLOCK, BLOCKS, RUNS = 100, 15, 5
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

    def time(self, channel, command="!roll 2d6", answer=""):
        def exchange():
            self.send(f"PRIVMSG {channel} :{command}")
            self.await_line(f" PRIVMSG {channel} {answer}")

        return milliseconds(exchange)


def start_relay(folder, port, nick, channels, program=None, **settings):
    (folder / nick).mkdir(exist_ok=True)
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


def running(stack, process):
    stack.callback(process.kill)
    return process


def irc_server(stack, folder):
    """Returns its port."""
    folder.chmod(0o755)
    (folder / "server").mkdir()
    return running(stack, Ngircd(folder / "server").start()).port


def reply_times(requests):
    times = {name: [] for name in requests}
    for _ in range(BLOCKS):  # alternating single requests would measure delayed acknowledgements
        for name, request in requests.items():
            times[name] += [request() for _ in range(BLOCK)]
    return {name: median(taken[BLOCK:]) for name, taken in times.items()}


def reply(folder):
    folder.chmod(0o755)
    yield Figure("The disk's own append and flush", flush_time(folder), "ms")
    runs = [_beside_peers(folder / str(run)) for run in range(RUNS)]
    times, sizes = zip(*runs, strict=True)
    ours = median(run["one"] for run in times)
    yield Figure("IRC command to reply, median of five runs", ours, "ms")
    for peer, target in (("sopel", 1.25), ("limnoria", 1.5)):
        ratios = [run["one"] / run[peer] for run in times]
        yield Figure(f"  {peer.title()}", median(run[peer] for run in times), "ms")
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        yield Figure(f"  ratio, of runs from {spread}", median(ratios), "x", target)
    ours, sopel = (median(run[name] for run in sizes) for name in ("one", "sopel"))
    yield Figure("Resident memory, IRC only", ours, "MiB")
    yield Figure("  Sopel", sopel, "MiB")
    yield Figure("  ratio", ours / sopel, "x", 0.78)


def _beside_peers(folder):
    """One run, with a new server and new bots: each bot's reply time, and then its memory."""
    folder.mkdir()
    with ExitStack() as stack:
        port = irc_server(stack, folder)
        asker = Asker(port, ["#one", "#sopel", "#limnoria"])
        bots = {}
        for name in ("sopel", "limnoria"):
            bots[name] = running(stack, peers.start(name, port, folder))
            asker.await_line(f"JOIN :#{name}")
        bots["one"] = running(stack, start_relay(folder, port, "one", ["#one"]))
        requests = {
            "one": partial(asker.time, "#one"),
            "sopel": partial(asker.time, "#sopel"),
            "limnoria": partial(asker.time, "#limnoria", "!dice 2d6"),
        }
        return reply_times(requests), {name: resident_mib(bot) for name, bot in bots.items()}


def channels(folder):
    with ExitStack() as stack:
        port = irc_server(stack, folder)
        asker, each = Asker(port, ["#one", "#slow", "#quick", *HUNDRED]), cycle(HUNDRED)
        bots = {
            "one": running(stack, start_relay(folder, port, "one", ["#one"])),
            "hundred": running(stack, start_relay(folder, port, "hundred", HUNDRED)),
        }
        requests = {"one": lambda: asker.time("#one"), "hundred": lambda: asker.time(next(each))}
        times = reply_times(requests)
        ratio = times["hundred"] / times["one"]
        yield Figure("100 channels: reply, as a ratio to one channel's", ratio, "x", 1.5)
        for _ in range(120 * len(HUNDRED)):  # until every campaign holds all that undo can reach
            requests["hundred"]()
        yield Figure("  resident memory", resident_mib(bots["hundred"]), "MiB", 60)
        yield from _idle(bots)
        running(stack, start_relay(folder, port, "slow", ["#slow", "#quick"], SLOW_DISK))
        yield from _slow_disk(asker)


def _idle(bots, seconds=20):
    time.sleep(2)
    before = {name: cpu_seconds(bots[name]) for name in ("one", "hundred")}
    time.sleep(seconds)
    for name, used in before.items():
        share = 100 * (cpu_seconds(bots[name]) - used) / seconds
        yield Figure(f"Idle CPU, {name} channel{'s' * (name != 'one')}", share, "%", 1)


def pace(folder):
    with ExitStack() as stack:
        yield from _during_a_long_reply(stack, folder)


def _during_a_long_reply(stack, folder):
    """At the default pacing, each move comes in the midst of its own player's long reply."""
    port = irc_server(stack, folder)
    asker = Asker(port, ["#paced"], "reader")
    relay = running(stack, start_relay(folder, port, "paced", ["#paced"], send_interval=1.0))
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
