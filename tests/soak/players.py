"""Players who never stop. Each of their moves carries a token, by which the save is audited."""

import asyncio
import http.client
import re
import time
from contextlib import suppress
from random import Random

from tests.servers.matrix import Refused

TOKEN = re.compile(r"\b[im]\d+x\b")
_ID = re.compile(r"  #(\d+)")
_MARKED = (
    *["ask likely: is {} here?"] * 4,
    *["roll 2d6+1 {}"] * 3,
    "open: why {}?",
    "note: [[d6]] riders pass {}",
    "npc note hagar: saw {}",
    "scene: at {}",
    "place note carrow: {} passed through",
    "supply -1 {}",
    "supply +1 {}",
)
_POST = "I leap the ditch [[2d6 {}]] and run."
_PURGE_CHANCE = 0.002  # each one rewrites its campaign
TOWNS = ("Carrow", "Saltmere", "Highfell", "Eelmarket")
_UNMARKED = ("status", "log 3", "odds likely", "undo", "rumor check +1", "rumor accept")
_UNMARKED += ("rumor spread 1 1", "scene end +1", "chaos 1", "catchup", "secret roll d20", "aks it")
_UNMARKED += ("listen", "map", "sheet", "visitor accept", *(f"go {town}" for town in TOWNS))


class Tally:
    def __init__(self, goal):
        self.goal, self.sent = goal, 0
        self.acknowledged = {}  # token to campaign and id
        self.purged = {}  # token to whether its purge was acknowledged

    @property
    def progress(self):
        return self.sent / self.goal


async def play_on_irc(number, port, channel, tally):
    chance = Random(number)
    while tally.progress < 1:
        with suppress(OSError, EOFError):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            try:
                writer.write(f"NICK p{number}\r\nUSER p 0 * :p\r\nJOIN #{channel}\r\n".encode())
                await _await_line(reader, writer, " 366 ")
                await _converse(reader, writer, channel, chance, tally)
            finally:
                writer.close()
        await asyncio.sleep(0.2)


async def _converse(reader, writer, channel, chance, tally):
    while tally.progress < 1:
        lines = [f"!{chance.choice(_UNMARKED)}"] if chance.random() < 0.25 else []
        tally.sent += len(lines) + 1
        token = f"i{tally.sent}x"
        marked = _POST if chance.random() < 0.1 else f"!{chance.choice(_MARKED)}"
        lines.append(marked.format(token))
        writer.write("".join(f"PRIVMSG #{channel} :{line}\r\n" for line in lines).encode())
        with suppress(TimeoutError):  # the daemon was away, and IRC keeps nothing for it
            async with asyncio.timeout(3):
                reply = await _await_line(reader, writer, rf"^:talemill\S* PRIVMSG #.*\b{token}")
                if found := _ID.search(reply):
                    tally.acknowledged[token] = (channel, int(found[1]))
                    if chance.random() < _PURGE_CHANCE:
                        await _purge(reader, writer, token, tally)


async def _purge(reader, writer, token, tally):
    channel, entry_id = tally.acknowledged[token]
    tally.sent += 1
    tally.purged[token] = False
    writer.write(f"PRIVMSG #{channel} :!purge {entry_id}\r\n".encode())
    await _await_line(reader, writer, f"Purged the words of #{entry_id}.")
    tally.purged[token] = True


async def _await_line(reader, writer, pattern):
    wanted = pattern.rpartition("\\b")[2]
    while line := (await reader.readline()).decode():
        if line.startswith("PING"):
            writer.write(b"PONG" + line[4:].encode())
        elif wanted in line and re.search(pattern, line):
            return line
    raise EOFError


def play_on_matrix(person, room, campaign, tally):
    """Every command that the server took must get one answer, however long the daemon was away."""
    taken = {}
    for number in range(tally.goal):
        if tally.progress >= 1:
            break
        with suppress(OSError, http.client.HTTPException, Refused):
            taken[person.say(room, f"!roll d6 m{number}x")] = f"m{number}x"
            person.sync()
        time.sleep(0.1)
    for event_id, token in taken.items():
        reply = person.hear(room, answering=event_id, timeout=180)
        tally.acknowledged[token] = (campaign, int(_ID.search(reply.body)[1]))
    answered = [event.answers for event in person.heard(room) if event.answers in taken]
    assert len(answered) == len(taken), "a Matrix command was answered twice"
    return len(taken)
