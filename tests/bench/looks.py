"""One player's rolls, while another reads or exports a long campaign."""

import math
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from statistics import median

from talemill_saves.store import CampaignStore
from tests.bench import campaigns
from tests.bench.chat import Asker, irc_server, running, start_relay
from tests.bench.figures import Figure
from tests.matrix.proxy import HttpProxy
from tests.servers.matrix import Synapse, matrix_section
from tests.servers.relay import Relay

ENTRIES = 100_000
LOOKS = ("find zebra", "about hagar", "log scene 4000", "log all", "scenes", "recap")
LOOKS += ("rumor history 1", "catchup")
EXPORTS = ("markdown", "html", "lonelog", "obsidian", "json")
TARGET = 25  # ms


class PromptAsker(Asker):
    def await_line(self, words):
        # ngIRCd holds a line back until the last is acknowledged, which Linux puts off for 40 ms.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        super().await_line(words)


def export(campaign, form, folder):
    """From a terminal, which is another process on the same file."""
    line = f"export {form} {folder}/{form} --force"
    subprocess.run(campaigns.command(campaign, line), stdout=subprocess.DEVNULL, check=True)


def rolls_during(reading, roll):
    """`reading` sets its event once it is under way, and the first roll follows at once."""
    begun = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(reading, begun)
        begun.wait()
        times = [roll()]
        while not read.done():
            time.sleep(0.05)
            times.append(roll())
        read.result()
    return times


def rolls_during_each(readings, roll):
    return {line: rolls_during(reading, roll) for line, reading in readings.items()}


def terminal_exports(campaign, folder):
    def exporting(form, begun):
        begun.set()
        export(campaign, form, folder)

    return {f"export {form}": partial(exporting, form) for form in EXPORTS}


def every_reading(look, roll, campaign, folder):
    looks = {line: partial(look, line) for line in LOOKS}
    return rolls_during_each(looks | terminal_exports(campaign, folder), roll)


def on_irc(folder):
    campaign = campaigns.grow(CampaignStore(folder / "bot" / "data"), ENTRIES, "long")
    with ExitStack() as stack:
        port = irc_server(stack, folder)
        roller, reader = PromptAsker(port, ["#long"], "roller"), Asker(port, ["#long"], "reader")
        running(stack, start_relay(folder, port, "bot", ["#long"]))

        def roll():
            return roller.time("#long", answer=":roller: ")

        def look(line, begun):
            reader.send(f"PRIVMSG #long :!{line}")
            begun.set()
            reader.send("PRIVMSG #long :!find")  # refused at once, but answered in its turn
            reader.await_line(":reader: That needs more")

        roll()  # which waits for the replay
        times = every_reading(look, roll, campaign, folder)
    for line, taken in times.items():
        yield Figure(f"IRC: another's slowest roll during `{line}`", max(taken), "ms", TARGET)


@dataclass
class Exchange:
    is_sync: bool
    body: bytes  # never decoded: an export's would stall this process, and every roll with it
    start: float
    end: float = math.inf
    answer: object = None


class Stopwatch:
    """Stands between the relay and Synapse, and tells the relay's time from the homeserver's."""

    def __init__(self):
        self._exchanges = []

    def __call__(self, forward, path, body):
        exchange = Exchange("/sync?" in path, body, time.monotonic())
        self._exchanges.append(exchange)
        status, exchange.answer = forward(path, body)
        exchange.end = time.monotonic()
        return status, exchange.answer

    def held(self, event_id):
        """From being handed a message to sending its reply, but for waits on the homeserver."""
        syncs = [one for one in self._exchanges if one.is_sync]
        requests = [one for one in self._exchanges if not one.is_sync]
        now = next(one.end for one in syncs if event_id in str(one.answer))
        replied = next(one.start for one in requests if event_id.encode() in one.body)
        held = 0
        for request in (one for one in requests if one.start <= replied):
            held += max(0, request.start - now)
            now = max(now, request.end)
        return held * 1_000


def matrix_roll(roller, room):
    """The command's id, and its time by the homeserver's clock, which leaves out any polling."""
    asked = roller.say(room, "!roll 2d6")
    answer = roller.hear(room, answering=asked)
    question = next(one for one in roller.timelines[room] if one["event_id"] == asked)
    return asked, answer["origin_server_ts"] - question["origin_server_ts"]


def bare_bot_times(synapse, campaign, folder):
    """The least that any bot could take: it answers at once, while a terminal makes each export."""
    bot = synapse.person("bare", encrypts=False)
    roller = synapse.person("roller", bot.id, encrypts=False)
    room = roller.create_room(invite=[bot.id])
    bot.join(room).sync()
    ended = threading.Event()

    def answer():
        while not ended.is_set():
            bot.sync(wait=1_000)
            for event in bot.timelines.pop(room, ()):
                if event["sender"] == roller.id:
                    reply = {"m.in_reply_to": {"event_id": event["event_id"]}}
                    bot.say(room, "7", **{"m.relates_to": reply})

    with ThreadPoolExecutor(1) as pool, ExitStack() as stack:
        pool.submit(answer)
        stack.callback(ended.set)
        roll = partial(matrix_roll, roller, room)
        roll()
        rolls = rolls_during_each(terminal_exports(campaign, folder), roll)
    return [whole for taken in rolls.values() for _, whole in taken]


def on_matrix(folder):
    """Synapse alone takes longer than the target, so that is for the relay's own part."""
    campaign = campaigns.grow(CampaignStore(folder / "data"), ENTRIES, "long")
    (folder / "synapse").mkdir()
    with ExitStack() as stack:
        synapse = running(stack, Synapse(folder / "synapse", enable_media_repo=True).start())
        proxy = stack.enter_context(closing(HttpProxy(synapse.port)))
        proxy.rewrite = stopwatch = Stopwatch()
        bot = synapse.register("talemill")
        roller, reader = synapse.person("roller", bot), synapse.person("reader", bot)
        room = roller.create_room(invite=[bot, reader.id])
        reader.join(room)
        section = matrix_section(proxy.url, bot, folder, rooms={room: "long"})
        running(stack, Relay(folder, matrix=section).start())
        roller.await_bot(room)
        roll = partial(matrix_roll, roller, room)

        def look(line, begun):
            asked = reader.say(room, f"!{line}")
            begun.set()
            reader.hear(room, answering=asked, timeout=120)

        quiet = [roll()[1] for _ in range(41)][1:]
        rolls = every_reading(look, roll, campaign, folder)
        rolls["!export html"] = rolls_during(partial(look, "export html"), roll)
        bare = bare_bot_times(synapse, campaign, folder)
    busy = [whole for taken in rolls.values() for _, whole in taken]
    for what, times in (
        ("a bare bot's answer during an export", bare),
        ("a whole roll with nobody reading", quiet),
        ("a whole roll during a look or an export", busy),
    ):
        yield Figure(f"Matrix: {what}, median", median(times), "ms")
        yield Figure("  slowest", max(times), "ms")
    for line, taken in rolls.items():
        slowest = max(stopwatch.held(asked) for asked, _ in taken)
        yield Figure(f"  the relay's part, at most, during `{line}`", slowest, "ms", TARGET)
