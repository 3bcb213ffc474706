"""Sopel and Limnoria, each with only its dice, unpaced, and talking only to the loopback server."""

from tests.bench.figures import PEERS
from tests.servers.process import Process, unprivileged

SOPEL = """[core]
nick = sopel
host = 127.0.0.1
port = {port}
use_ssl = false
owner = nobody
channels = "#sopel"
prefix = !
enable = dice
homedir = {folder}
logging_level = WARNING
flood_burst_lines = 1000000
flood_empty_wait = 0
flood_max_wait = 0
antiloop_threshold = 0
"""
LIMNORIA = """supybot.nick: limnoria
supybot.ident: limnoria
supybot.networks: home
supybot.networks.home.servers: 127.0.0.1:{port}
supybot.networks.home.ssl: False
supybot.networks.home.channels: #limnoria
supybot.reply.whenAddressedBy.chars: !
supybot.plugins: Games
supybot.plugins.Games: True
supybot.protocols.irc.throttleTime: 0.0
supybot.abuse.flood.command: False
supybot.log.level: WARNING
supybot.log.stdout.level: WARNING
supybot.directories.conf: {folder}/conf
supybot.directories.data: {folder}/data
supybot.directories.data.tmp: {folder}/tmp
supybot.directories.data.web: {folder}/web
supybot.directories.backup: {folder}/backup
supybot.directories.log: {folder}/logs
"""


def start(name, port, parent):
    folder = parent / name
    folder.mkdir()
    config = folder / "bot.cfg"
    config.write_text((SOPEL if name == "sopel" else LIMNORIA).format(port=port, folder=folder))
    command = [PEERS / "sopel", "start", "-c"] if name == "sopel" else [PEERS / "supybot"]
    options = {"cwd": folder, "env": {"HOME": str(folder)}} | unprivileged(folder)
    return Process([*command, config], folder / "log", **options).start()
