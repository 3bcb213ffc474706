"""Writing a long note in the player's own editor."""

import os
import shlex
import subprocess
from pathlib import Path

from talemill_core.errors import Refusal
from talemill_saves.errors import refusing


def compose(draft: Path) -> str:
    """The draft stays until its note is saved, so a refused one is there the next time."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        raise Refusal("Set $EDITOR to write there, or type `note: TEXT`. Alt-Enter starts a line.")
    with refusing("run your editor"):
        draft.touch(0o600)
        if subprocess.run([*shlex.split(editor), draft], check=False).returncode:
            raise Refusal("The editor gave up, so nothing was noted. `note` opens the draft again.")
        return draft.read_text("utf-8-sig", errors="replace")
