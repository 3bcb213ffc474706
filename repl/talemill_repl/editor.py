"""Writing a long note in the player's own editor."""

import os
import subprocess
from pathlib import Path

from talemill_core.kernel.pages import oldest_first
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import line, prose
from talemill_core.text.strings import quote
from talemill_repl.command_words import command_words
from talemill_repl.dispatch import play_line
from talemill_repl.output import TerminalOutput
from talemill_repl.session import Session
from talemill_saves.campaign import Campaign
from talemill_saves.errors import refusing


def write_in_editor(
    session: Session, output: TerminalOutput, words: str, entry_id: int | None
) -> None:
    """A new note, or an entry's new wording. A refused draft is there again the next time."""
    campaign = session.campaign
    name = "draft.md" if entry_id is None else f"draft-{campaign.name}-{entry_id}.md"
    draft = session.store.folder / name
    try:
        text = _compose(draft, "" if entry_id is None else _wording(campaign, entry_id))
    except Refusal as refusal:
        output.show([prose(str(refusal))])
        return
    command = words if entry_id is None else f"{words} {entry_id}"
    if not text.strip():
        output.show([line("It was empty, so nothing was saved.")])
    elif not play_line(session, f"{command}: {text}", output):
        output.show([prose(f"Your draft is kept: `{command}` opens it again.")])
        return
    draft.unlink()


def _wording(campaign: Campaign, entry_id: int) -> str:
    page = next(oldest_first(campaign.archive, entry_id), None)
    if page is None or page.entry.id != entry_id or not page.entry.event.wording_field:
        raise Refusal(f"There is no note, question or setup #{entry_id} in the `log`.")
    return page.entry.event.wording


def _compose(draft: Path, start: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        raise Refusal("Set $EDITOR to write there, or type `note: TEXT`. Alt-Enter starts a line.")
    try:
        words = command_words(editor)
    except ValueError:
        raise Refusal(f"A quote is left open in $VISUAL or $EDITOR: {quote(editor)}.") from None
    with refusing(f"run the editor {quote(editor)}, which $VISUAL or $EDITOR names"):
        draft.touch(0o600)
        if not draft.stat().st_size:
            draft.write_text(start, "utf-8")
        if subprocess.run([*words, draft], check=False).returncode:
            raise Refusal("The editor gave up, so nothing was saved. Your draft is kept.")
        return draft.read_text("utf-8-sig", errors="surrogateescape")
