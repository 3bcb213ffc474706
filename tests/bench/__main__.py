import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import chat, lines, saves, terminal

PARTS = {"terminal": terminal, "chat": chat, "saves": saves, "lines": lines}

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
missed = 0
for name in sys.argv[1:] or PARTS:
    with TemporaryDirectory(prefix="talemill-") as folder:
        for figure in PARTS[name].measure(Path(folder)):
            print(figure, flush=True)
            missed += not figure.holds
sys.exit(f"{missed} missed" if missed else 0)
