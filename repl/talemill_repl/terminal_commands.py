"""The commands that only the terminal carries out: campaigns, files in and out, and leaving."""

import time
from collections.abc import Callable
from pathlib import Path

from talemill_core.catalogue import FEATURES
from talemill_core.features import file_commands
from talemill_core.kernel.command import Command, Request
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import pick, unquoted
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import counted, fold, quote
from talemill_core.views.status import headline
from talemill_repl.exporting import export
from talemill_repl.paths import new_file, typed_path
from talemill_repl.session import Session
from talemill_repl.table_commands import TABLE_HANDLERS
from talemill_saves import repair, transfer
from talemill_saves.campaign import Campaign
from talemill_saves.errors import refusing
from talemill_saves.store import SUFFIX, valid_name


def _list(session: Session) -> Reply:
    store, current = session.store, session.campaign_name
    names = store.names()

    def row(name: str) -> Line:
        played = "a link to something that is not there now"
        if modified := store.modified(name):
            played = time.strftime("%Y-%m-%d", time.localtime(modified))
        return line("* " if name == current else "  ", Role.NAME(name), Role.FAINT(f"  {played}"))

    where = line(Role.FAINT(f"They are kept in {store.folder / 'campaigns'}"))
    lines = [*map(row, names), where] if names else [prose("None yet: `campaign new NAME`.")]
    return Reply(lines, {"campaigns": names})


def _new(session: Session, name: str, force: str) -> Reply:
    name = unquoted(name)
    if session.store.has(name):
        path = session.store.path_of(name)
        raise Refusal(
            f"{quote(path.stem)} exists already. Play it with `campaign open {path.stem}`."
        )
    started = line("A new campaign: ", Role.NAME(session.switch_to(name).name))
    return Reply([started, prose("Begin with `pc add NAME`, then `scene: SETUP`.")])


def _existing(session: Session, wanted: str) -> str:
    names = {name: name for name in session.store.names()}
    return pick(wanted if wanted in names else wanted.removesuffix(SUFFIX), names, "campaign")


def _open(session: Session, name: str) -> Reply:
    campaign = session.store.get(_existing(session, name))
    campaign.refresh()  # if it won't open, stay where we are
    session.take_up(campaign)
    playing = line("Now playing ", Role.NAME(campaign.name), ".")
    return Reply([playing, headline(FEATURES, campaign.ledger.game)])


def _rename(session: Session, old: str, new: str, force: str) -> Reply:
    before, _, after = new.partition(" to ")
    if not old and after and fold(before) in map(fold, session.store.names()):
        old, new = before, after
    old = _existing(session, old) if old else session.campaign_to_copy().name
    new = valid_name(unquoted(new))
    is_current = session.store.path_of(old) == session.store.path_of(session.campaign_name)
    kept = session.store.rename(old, new, force=bool(force))
    if is_current:
        session.switch_to(new)
    return Reply([line(Role.NAME(old), " is now ", Role.NAME(new), "."), *_kept("replaced", kept)])


def _named_or_current(session: Session, name: str) -> Campaign:
    return session.store.get(_existing(session, name)) if name else session.campaign_to_copy()


def _check(session: Session, name: str) -> Reply:
    campaign = _named_or_current(session, name)
    path, report = campaign.path, repair.check(campaign, session.store.progress)
    entries = counted(report.entries, "entry", "entries")
    if report.findings:
        cure = f"{entries} can be read. To save them: `campaign repair {path.stem}`"
        raise Refusal("\n".join(["The file is damaged.", *report.findings, cure]))
    return Reply([line(Role.NAME(path.stem), f" is sound: {entries}.")])


def _repair(session: Session, name: str) -> Reply:
    campaign = _named_or_current(session, name)
    path, report = campaign.path, repair.repair(campaign, session.store.progress)
    if not report.findings:
        return Reply([line(Role.NAME(path.stem), " is sound, and needs no repair.")])
    if path == session.store.path_of(session.campaign_name):
        session.switch_to(path.stem)
    saved = line(f"Repaired, with {counted(report.entries, 'entry', 'entries')} saved.")
    return Reply([saved, *map(line, report.findings), *_kept("damaged", report.original)])


def _backup(session: Session, text: str, force: str) -> Reply:
    path = typed_path(text)
    campaign = session.campaign_to_copy()
    campaign.refresh()
    with refusing("look there"):
        path = path / campaign.path.name if path.is_dir() else path
    with new_file(path, session.store, campaign, force=bool(force)) as file:
        transfer.backup(campaign, file)
    entries = counted(campaign.ledger.last_id, "entry", "entries")
    return Reply([line(f"Backed up {entries} to ", Role.NAME(str(path)))])


def _import(session: Session, text: str, as_name: str, force: str) -> Reply:
    path = typed_path(f"{text} {as_name}".strip())  # the file's own name may have an “as” in it
    name = path.stem
    with refusing("look there"):
        if as_name and not path.exists():
            path, name = typed_path(text), unquoted(as_name.partition(" ")[2])
    name = session.store.path_of(name).stem
    entries, replaced = transfer.import_campaign(session.store, path, name, force=bool(force))
    session.switch_to(name)
    done = line(
        f"Imported {counted(entries, 'entry', 'entries')}. Now playing ", Role.NAME(name), "."
    )
    return Reply([done, *_kept("replaced", replaced)], {"campaign": name})


def _tutorial(session: Session) -> Reply:
    session.start_tutorial()
    return Reply([])


def _quit(session: Session) -> Reply:
    session.finished = True
    return Reply([line("Everything is saved.")])


def _kept(which: str, path: Path | None) -> list[Line]:
    return [line(f"The {which} file is kept as {path}")] if path else []


# Each takes the session, and the text of each of its command's arguments.
HANDLERS: dict[Command, Callable[..., Reply]] = {
    **TABLE_HANDLERS,
    file_commands.CAMPAIGN_LIST: _list,
    file_commands.CAMPAIGN_NEW: _new,
    file_commands.CAMPAIGN_OPEN: _open,
    file_commands.CAMPAIGN_RENAME: _rename,
    file_commands.CAMPAIGN_CHECK: _check,
    file_commands.CAMPAIGN_REPAIR: _repair,
    file_commands.CAMPAIGN_BACKUP: _backup,
    file_commands.CAMPAIGN_IMPORT: _import,
    file_commands.EXPORT: export,
    file_commands.TUTORIAL: _tutorial,
    file_commands.QUIT: _quit,
}


def carry_out(session: Session, request: Request) -> Reply:
    command, texts = request.command, request.texts(Game())
    for argument, text in zip(command.arguments, texts, strict=True):
        argument.require(text, command.examples[0])
    return HANDLERS[command](session, *texts)
