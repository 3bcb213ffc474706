"""The `export` command: which format, how much of the journal, and where to."""

from collections.abc import Iterator
from pathlib import Path

from talemill_core.kernel.game import require_scenes
from talemill_core.kernel.pages import newest_first
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import scene_span
from talemill_core.text.reply import Reply, Role, line
from talemill_core.text.strings import counted, listed, quote
from talemill_repl.paths import new_file, typed_path
from talemill_repl.session import Session
from talemill_saves import exports, files, history_json
from talemill_saves.campaign import Campaign
from talemill_saves.errors import refusing
from talemill_saves.exports import obsidian
from talemill_saves.exports.vault import write_notes


def export(session: Session, form: str, options: str, scenes: str, text: str, force: str) -> Reply:
    path, story, secrets = typed_path(text), "story" in options, "secrets" in options
    if story and form == "json":
        raise Refusal("JSON holds the whole history. For the story alone, export markdown or html.")
    campaign = session.campaign_to_copy()
    campaign.refresh()
    if span := scene_span(scenes):
        require_scenes(campaign.ledger.game, span)
    book = exports.Book(campaign.name, campaign.ledger.game, campaign.archive, story, secrets, span)
    if form == "obsidian":
        return _to_vault(session, book, path)
    private = secrets or form == "json"
    with new_file(path, session.store, campaign, force=bool(force), private=private) as file:
        files.write_steadily(file, map(str.encode, _pieces(book, form)))
    lines = [line("Wrote ", Role.NAME(str(path)))]
    if form == "json" and not secrets and (sealed := _sealed_secrets(campaign)):
        left_out = f"It leaves out {counted(sealed, 'unrevealed secret')}. To keep everything: "
        lines.append(line(left_out, Role.COMMAND("export json secrets PATH")))
    return Reply(lines, {"path": str(path)})


def _pieces(book: exports.Book, form: str) -> Iterator[str]:
    if form == "json":
        return history_json.write(
            book.archive, book.title, secrets=book.secrets, scenes=book.scenes
        )
    return exports.write(form, book)


def _to_vault(session: Session, book: exports.Book, folder: Path) -> Reply:
    if session.store.is_own_file(folder):
        raise Refusal("That is among talemill's own files. Write somewhere else.")
    # An empty campaign must not remove the notes of one that had its name.
    is_whole = not book.scenes and next(book.archive.forward(), None) is not None
    mode = files.PRIVATE if book.secrets else files.ORDINARY
    with refusing(f"write in {quote(str(folder))}"):
        notes = obsidian.notes(book, lambda path: (folder / path).is_file())
        count, left_alone = write_notes(folder, book.title, notes, is_whole=is_whole, mode=mode)
    lines = [line(f"Wrote {counted(count, 'note')} in ", Role.NAME(str(folder)))]
    if left_alone:
        advice = "To have one brought up to date, delete it and export again."
        lines.append(line(f"Left as you have them: {listed(left_alone)}. {advice}"))
    return Reply(lines, {"path": str(folder), "left_alone": left_alone})


def _sealed_secrets(campaign: Campaign) -> int:
    return sum(page.entry.event.is_sealed for page in newest_first(campaign.archive))
