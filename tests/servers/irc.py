"""ngIRCd, InspIRCd with Atheme, ZNC, and a person at an IRC client."""

import base64
import hashlib
import re
import signal
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import trustme

from tests.servers.process import (
    Process,
    fill_in,
    free_port,
    is_listening,
    program,
    unprivileged,
    wait_for,
)

BOT = "talemill"


class Ngircd(Process):
    def __init__(self, folder):
        self.port = free_port()
        config = fill_in("ngircd.conf", folder, PORT=self.port)
        command = [program("ngircd", "ngircd"), "--nodaemon", "--passive", "--config", config]
        super().__init__(command, Path(folder) / "log", **unprivileged(folder))

    def start(self):
        super().start()
        wait_for(lambda: is_listening(self.port), lambda: f"ngircd: {self.log}")
        return self


class Znc(Process):
    """It keeps the user `talemill` in #hall, on another server."""

    PASSWORD = "bouncers-word"

    def __init__(self, folder, upstream_port):
        self.port = free_port()
        (configs := Path(folder) / "configs").mkdir()
        fields = {"PORT": self.port, "UPSTREAM_PORT": upstream_port, "PASSWORD": self.PASSWORD}
        fill_in("znc.conf", configs, **fields)
        command = [program("znc", "znc"), "--foreground", "--datadir", folder]
        super().__init__(command, Path(folder) / "log", **unprivileged(folder))

    def start(self):
        super().start()
        wait_for(lambda: is_listening(self.port), lambda: f"znc: {self.log}")
        return self


class Inspircd(Process):
    def __init__(self, folder):
        folder = Path(folder)
        ports = {name: free_port() for name in ("PORT", "STRICT_PORT", "TLS_PORT", "LINK_PORT")}
        self.port, self.strict_port, self.tls_port, _ = ports.values()
        self.ca_file = _issue_certificate(folder)
        self._config = config = fill_in("inspircd.conf", folder, **ports)
        services = [program("atheme-services", "atheme-services"), "-n", "-D", folder]
        services += ["-c", fill_in("atheme.conf", folder, **ports)]
        services += ["-l", folder / "atheme.log", "-p", folder / "atheme.pid"]
        (folder / "services.db").touch()
        options = unprivileged(folder)
        command = [program("inspircd", "inspircd"), "--nofork", "--nopid", "--config", config]
        super().__init__(command, folder / "log", **options)
        self.services = Process(services, folder / "services.log", **options)

    def start(self):
        super().start()
        wait_for(lambda: is_listening(self.port), lambda: f"inspircd: {self.log}")
        self.services.start()
        wait_for(self._offers_sasl, lambda: f"atheme: {self.services.log}")
        return self

    def kill(self):
        self.services.kill()
        return super().kill()

    def register(self, account, password, certificate=None):
        client = Client(self.port, account)
        client.say("NickServ", f"REGISTER {password} x@example.invalid")
        client.expect("is now registered")
        if certificate:
            fingerprint = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).hexdigest()
            client.say("NickServ", f"CERT ADD {fingerprint}")
            client.expect("Added fingerprint")
        client.quit()

    def stop_offering_sasl(self):
        self._config.write_text(self._config.read_text().replace('<module name="sasl">', ""))
        self.send_signal(signal.SIGHUP)
        wait_for(lambda: not self._offers_sasl(), lambda: f"inspircd: {self.log}")

    def _offers_sasl(self):
        with socket.create_connection(("127.0.0.1", self.port)) as probe:
            probe.sendall(b"CAP LS 302\r\n")
            return b"sasl" in next(line for line in probe.makefile("rb") if b" LS " in line)


def _issue_certificate(folder):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    named_group = ["-algorithm", "DH", "-pkeyopt", "group:ffdhe2048", "-out", folder / "dh.pem"]
    subprocess.run(
        [program("openssl", "openssl"), "genpkey", "-genparam", *named_group], check=True
    )
    return folder / "ca.pem"


class Client:
    """All that the server sends is kept in `lines`. Each `expect` uses up what it matches."""

    def __init__(self, port, nick, account=None, password=None):
        self.nick, self.lines, self._used, self._fences = nick, [], set(), 0
        self._socket = socket.create_connection(("127.0.0.1", port))
        threading.Thread(target=self._listen, daemon=True).start()
        if password:
            self.send(f"PASS {password}")
        if account:
            self.send("CAP REQ :sasl")
        self.send(f"NICK {nick}")
        self.send(f"USER player 0 * :{nick}")
        if account:
            self.send("AUTHENTICATE PLAIN")
            self.expect("AUTHENTICATE")
            self.send(
                "AUTHENTICATE " + base64.b64encode("\0".join(["", *account]).encode()).decode()
            )
            self.expect(" 903 ")
            self.send("CAP END")
        self.expect(" 001 ")

    def _listen(self):
        with suppress(OSError), self._socket.makefile("rb") as stream:
            for raw in stream:
                line = raw.decode(errors="replace").removesuffix("\r\n")
                if line.startswith("PING"):
                    self.send("PONG" + line[4:])
                self.lines.append(line)

    def send(self, line):
        self._socket.sendall((line if isinstance(line, bytes) else line.encode()) + b"\r\n")

    def join(self, channel):
        self.send(f"JOIN {channel}")
        self.expect(f" 366 \\S+ {re.escape(channel)} ")
        return self

    def say(self, target, text):
        self.send(f"PRIVMSG {target} :{text}")

    def rename(self, nick):
        self.send(f"NICK {nick}")
        self.expect(f" NICK :?{re.escape(nick)}$")
        self.nick = nick

    def expect(self, pattern):
        def unused_match():
            for at, line in enumerate(self.lines):
                if at not in self._used and re.search(pattern, line):
                    self._used.add(at)
                    return line
            return None

        return wait_for(unused_match, lambda: f"{pattern!r} after {self.lines[-12:]}")

    def hear(self, target, pattern=""):
        """The bot's next line to a channel or a nick that matches."""
        line = self.expect(f"^:{BOT}\\S* PRIVMSG {re.escape(target)} :.*(?:{pattern})")
        return line.partition(" :")[2]

    def heard(self, target):
        """All that the bot has said to a channel or a nick."""
        lead = re.compile(f":{BOT}\\S* PRIVMSG {re.escape(target)} :")
        return [line[match.end() :] for line in self.lines if (match := lead.match(line))]

    def play(self, channel, text):
        """Say a line, and return the first line of the bot's answer."""
        self.say(channel, text)
        return self.hear(channel, f"(?<= :)([^:|#]*\\()?{re.escape(self.nick)}\\)?: ")

    def settle(self, channel):
        """Return once the bot has answered all that this client said before."""
        self._fences += 1
        self.say(channel, f"!find fence{self._fences}.")
        self.hear(channel, f"fence{self._fences}\\.")
        self.hear(channel, "None")

    def await_bot(self, channel):
        def present():
            self.send(f"NAMES {channel}")
            self.expect(" 366 ")
            names = next(line for line in reversed(self.lines) if " 353 " in line)
            return BOT in names.partition(" :")[2]

        wait_for(present, f"the bot in {channel}")
        return self

    def quit(self):
        with suppress(OSError):
            self.send("QUIT")
            self.expect("^ERROR")
        self.close()

    def close(self):
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
