"""The commands that only the terminal carries out: campaigns, files in and out, and leaving."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from talemill_core.features import file_commands
from talemill_core.features.scenes import show_scene
from talemill_core.kernel.command import Command
from talemill_core.tables.names import find
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, around_colon, needed, pick, unquoted
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import counted, fold, quote
from talemill_repl.exporting import export
from talemill_repl.paths import new_file, take_force, typed_path
from talemill_repl.session import Session
from talemill_saves import repair, transfer
from talemill_saves.campaign import Campaign
from talemill_saves.errors import refusing
from talemill_saves.store import SUFFIX, valid_name


def _list(session: Session, _: str) -> Reply:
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


def _new(session: Session, rest: str) -> Reply:
    name = unquoted(needed(after_colon(take_force(rest)[0]), "campaign new Salt Marsh"))
    if session.store.has(name):
        path = session.store.path_of(name)
        raise Refusal(
            f"{quote(path.stem)} exists already. Play it with `campaign open {path.stem}`."
        )
    started = line("A new campaign: ", Role.NAME(session.switch_to(name).name))
    return Reply([started, prose("Begin with `pc add NAME`, then `scene: SETUP`.")])


def _existing(session: Session, wanted: str) -> str:
    wanted, names = after_colon(wanted), {name: name for name in session.store.names()}
    return pick(wanted if wanted in names else wanted.removesuffix(SUFFIX), names, "campaign")


def _open(session: Session, rest: str) -> Reply:
    campaign = session.store.get(_existing(session, rest))
    campaign.refresh()  # if it won't open, stay where we are
    session.take_up(campaign)
    playing = line("Now playing ", Role.NAME(campaign.name), ".")
    return Reply([playing, show_scene(campaign.ledger.game)])


def _rename(session: Session, rest: str) -> Reply:
    rest, force = take_force(after_colon(rest))
    first, second = around_colon(rest)
    before, _, after = first.partition(" to ")
    if not second and after and fold(before) in map(fold, session.store.names()):
        first, second = before, after
    old = _existing(session, first) if second else session.campaign_to_copy().name
    new = valid_name(unquoted(needed(second or first, "campaign rename NAME")))
    is_current = session.store.path_of(old) == session.store.path_of(session.campaign_name)
    kept = session.store.rename(old, new, force=force)
    if is_current:
        session.switch_to(new)
    return Reply([line(Role.NAME(old), " is now ", Role.NAME(new), "."), *_kept("replaced", kept)])


def _named_or_current(session: Session, rest: str) -> Campaign:
    return session.store.get(_existing(session, rest)) if rest else session.campaign_to_copy()


def _check(session: Session, rest: str) -> Reply:
    campaign = _named_or_current(session, rest)
    path, report = campaign.path, repair.check(campaign, session.store.progress)
    entries = counted(report.entries, "entry", "entries")
    if report.findings:
        cure = f"{entries} can be read. To save them: `campaign repair {path.stem}`"
        raise Refusal("\n".join(["The file is damaged.", *report.findings, cure]))
    return Reply([line(Role.NAME(path.stem), f" is sound: {entries}.")])


def _repair(session: Session, rest: str) -> Reply:
    campaign = _named_or_current(session, rest)
    path, report = campaign.path, repair.repair(campaign, session.store.progress)
    if not report.findings:
        return Reply([line(Role.NAME(path.stem), " is sound, and needs no repair.")])
    if path == session.store.path_of(session.campaign_name):
        session.switch_to(path.stem)
    saved = line(f"Repaired, with {counted(report.entries, 'entry', 'entries')} saved.")
    return Reply([saved, *map(line, report.findings), *_kept("damaged", report.original)])


def _backup(session: Session, rest: str) -> Reply:
    rest, force = take_force(rest)
    path = typed_path(rest, "campaign backup ravenhall.msgpack")
    campaign = session.campaign_to_copy()
    campaign.refresh()
    with refusing("look there"):
        path = path / campaign.path.name if path.is_dir() else path
    with new_file(path, session.store, campaign, force=force) as file:
        transfer.backup(campaign, file)
    entries = counted(campaign.ledger.last_id, "entry", "entries")
    return Reply([line(f"Backed up {entries} to ", Role.NAME(str(path)))])


def _import(session: Session, rest: str) -> Reply:
    rest, force = take_force(rest)
    path = typed_path(rest, "campaign import ravenhall.msgpack")
    name = path.stem
    named = re.fullmatch(r"(?i)(.+) as (.+)", rest)
    with refusing("look there"):
        if named and not path.exists():
            path, name = typed_path(named[1], ""), unquoted(named[2])
    name = session.store.path_of(name).stem
    entries, replaced = transfer.import_campaign(session.store, path, name, force=force)
    session.switch_to(name)
    done = line(
        f"Imported {counted(entries, 'entry', 'entries')}. Now playing ", Role.NAME(name), "."
    )
    return Reply([done, *_kept("replaced", replaced)], {"campaign": name})


def _import_tables(session: Session, rest: str) -> Reply:
    rest, force = take_force(rest)
    tables = session.store.library.import_path(typed_path(rest, "table import weather.txt"), force)
    found = (line("• ", Role.NAME(one.name), Role.FAINT(f"  {one.describe()}")) for one in tables)
    heading = line(f"Imported {counted(len(tables), 'table')}.")
    return Reply([heading, *found], {"tables": [table.name for table in tables]})


def _remove_table(session: Session, rest: str) -> Reply:
    name = find(session.store.library, after_colon(rest))
    session.store.library.remove(name)
    return Reply([line("Removed the table ", Role.NAME(name), ".")])


def _quit(session: Session, _: str) -> Reply:
    session.finished = True
    return Reply([line("Everything is saved.")])


def _kept(which: str, path: Path | None) -> list[Line]:
    return [line(f"The {which} file is kept as {path}")] if path else []


HANDLERS: dict[Command, Callable[[Session, str], Reply]] = {
    file_commands.CAMPAIGN_LIST: _list,
    file_commands.CAMPAIGN_NEW: _new,
    file_commands.CAMPAIGN_OPEN: _open,
    file_commands.CAMPAIGN_RENAME: _rename,
    file_commands.CAMPAIGN_CHECK: _check,
    file_commands.CAMPAIGN_REPAIR: _repair,
    file_commands.CAMPAIGN_BACKUP: _backup,
    file_commands.CAMPAIGN_IMPORT: _import,
    file_commands.EXPORT: export,
    file_commands.TABLE_IMPORT: _import_tables,
    file_commands.TABLE_REMOVE: _remove_table,
    file_commands.QUIT: _quit,
}
