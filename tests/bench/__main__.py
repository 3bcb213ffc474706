import compileall
import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import chat, crowds, lines, looks, saves, terminal, world

PARTS = {
    "start": terminal.start,
    "completion": terminal.completion,
    "reply": chat.reply,
    "channels": chat.channels,
    "pace": chat.pace,
    "irc-looks": looks.on_irc,
    "matrix-looks": looks.on_matrix,
    "saves": saves.growth,
    "find": saves.reading,
    "replay": crowds.replay,
    "recap": crowds.recap,
    "world": world.measure,
    "lines": lines.measure,
}

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"There is no part {unknown.pop()}. Choose from: {' '.join(PARTS)}")
for package in Path(__file__).parents[2].glob("*/talemill_*"):
    compileall.compile_dir(package, quiet=1)  # as pip has done for the peers

machine = f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
print(f"Python {platform.python_version()}, {machine}")
missed = 0
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}", flush=True)
    with TemporaryDirectory(prefix="talemill-") as folder:
        for figure in PARTS[name](Path(folder)):
            print(figure, flush=True)
            missed += not figure.holds
sys.exit(f"{missed} missed" if missed else 0)
