"""One player's rolls, while another reads or exports a long campaign."""

import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from statistics import median

from talemill_saves.store import CampaignStore
from tests.bench import campaigns
from tests.bench.chat import Asker, irc_server, running, start_relay
from tests.bench.figures import Figure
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
    """Only a terminal exports, so this is another process on the same file."""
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


def every_reading(look, roll, campaign, folder):
    def exporting(form, begun):
        begun.set()
        export(campaign, form, folder)

    readings = {line: partial(look, line) for line in LOOKS}
    readings |= {f"export {form}": partial(exporting, form) for form in EXPORTS}
    return {line: rolls_during(reading, roll) for line, reading in readings.items()}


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


def on_matrix(folder):
    """The homeserver alone takes longer than the target, so this counts what a reading adds."""
    campaign = campaigns.grow(CampaignStore(folder / "data"), ENTRIES, "long")
    (folder / "synapse").mkdir()
    with ExitStack() as stack:
        synapse = running(stack, Synapse(folder / "synapse").start())
        bot = synapse.register("talemill")
        roller, reader = synapse.person("roller", bot), synapse.person("reader", bot)
        room = roller.create_room(invite=[bot, reader.id])
        reader.join(room)
        section = matrix_section(synapse.url, bot, folder, rooms={room: "long"})
        running(stack, Relay(folder, matrix=section).start())
        roller.await_bot(room)

        def roll():
            """By the homeserver's clock, which leaves out this client's polling."""
            asked = roller.say(room, "!roll 2d6")
            answer = roller.hear(room, answering=asked)
            question = next(one for one in roller.timelines[room] if one["event_id"] == asked)
            return answer["origin_server_ts"] - question["origin_server_ts"]

        def look(line, begun):
            asked = reader.say(room, f"!{line}")
            begun.set()
            reader.hear(room, answering=asked, timeout=120)

        quiet = [roll() for _ in range(41)][1:]
        times = every_reading(look, roll, campaign, folder)
    yield Figure("Matrix: a roll with nobody reading, median", median(quiet), "ms")
    yield Figure("  slowest", max(quiet), "ms")
    for line, taken in times.items():
        added = max(taken) - max(quiet)
        yield Figure(f"  added to the slowest during `{line}`", added, "ms", TARGET)
