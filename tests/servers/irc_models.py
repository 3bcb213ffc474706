"""The limits of two servers that can't be run here, each as a proxy in front of a real server.

Debian has no Solanum. Its ircu removes ngIRCd, and won't start unless it may open a million files.
"""

import re
import select
import socket
from contextlib import suppress
from time import monotonic

from tests.servers.process import Proxy

TARGET_CHANGE = "707", "Targets changing too fast, message dropped"


class IrcuModel(Proxy):
    """As in ircd/parse.c and ircd/s_bsd.c: a line costs 2 s and 1 more for each 120 bytes, lines
    are read while under 10 s is owed, and a client with over 1,024 bytes unread is dropped.
    """

    SPEED = 10  # of its clock

    def _carry(self, source, sink):
        if all(source is not near for near, _ in self.links):
            super()._carry(source, sink)
            return
        unread, paid_until = b"", 0
        with suppress(OSError, ValueError):
            while len(unread) <= 1_024:
                now = monotonic() * self.SPEED
                while b"\n" in unread and paid_until - now < 10:
                    line, _, unread = unread.partition(b"\n")
                    paid_until = max(paid_until, now) + 2 + len(line) // 120
                    sink.sendall(line + b"\n")
                if select.select([source], [], [], 0.02)[0]:
                    if not (data := source.recv(8_192)):
                        return
                    unread += data
            source.sendall(b"ERROR :Closing Link: talemill by ircu.test (Excess Flood)\r\n")
            sink.shutdown(socket.SHUT_RDWR)


class SolanumModel(Proxy):
    """As in ircd/tgchange.c and modules/core/m_message.c: a message to a new target takes a slot, a
    refused one takes none, and a known target stays free. Solanum gives a slot back each minute;
    here the test does.
    """

    def __init__(self, upstream_port):
        self.free_slots, self.targets = 10, set()
        self.refusals = {}  # by the nick or channel that is refused: a numeric and its text
        super().__init__(upstream_port)

    def _carry(self, source, sink):
        from_bot = any(source is near for near, _ in self.links)
        with suppress(OSError), source.makefile("rb") as lines:
            for line in lines:
                if from_bot and (refusal := self._refusal(line.decode())):
                    source.sendall(refusal.encode())
                else:
                    sink.sendall(line)

    def _refusal(self, line):
        if not (sent := re.match(r"(?:PRIVMSG|JOIN) (\S+)", line)):
            return None
        target = sent[1]
        refusal = self.refusals.get(target)
        if not (refusal or target.startswith("#") or target in self.targets):
            if self.free_slots:
                self.free_slots -= 1
                self.targets.add(target)
            else:
                refusal = TARGET_CHANGE
        return refusal and f":solanum.test {refusal[0]} talemill {target} :{refusal[1]}\r\n"
