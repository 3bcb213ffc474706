"""`talemill-relay check`, for Matrix.

It only reads from the homeserver, and touches no key, so a running daemon loses no message.
"""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgspec

from talemill_relay.adapter import Finding
from talemill_relay.config import MatrixConfig
from talemill_relay.config_file import ConfigError
from talemill_relay.matrix import folder, identity, records
from talemill_relay.matrix.api import Homeserver, MatrixError
from talemill_relay.matrix.discovery import address_of
from talemill_relay.matrix.folder import AccountFolder
from talemill_relay.matrix.login import LoginRefused, SavedLogin, log_in, resume
from talemill_relay.matrix.room_ids import resolve, via_advice
from talemill_relay.matrix.sync import SyncView


async def check(config: MatrixConfig, files: AccountFolder) -> list[Finding]:
    findings = []
    try:
        async with (
            Homeserver(await address_of(config.homeserver)) as server,
            _logged_in(server, config, files) as user,
        ):
            findings.append(Finding(True, f"logged in to {server.address} as {user}"))
            findings.append(_encryption(await identity.published(server, user), files))
            view = SyncView(server, user)
            view.apply(await view.fetch())
            findings += await _rooms(server, view, config, files)
    except (MatrixError, LoginRefused, ConfigError, OSError) as error:
        findings.append(Finding(False, str(error)))
    return findings


@asynccontextmanager
async def _logged_in(
    server: Homeserver, config: MatrixConfig, files: AccountFolder
) -> AsyncIterator[str]:
    """Synapse allows five logins and then one in five minutes, so a saved one serves again until
    the password file changes.
    """
    for saved in (files.login, files.spare_login):
        if login := await resume(server, saved):
            break
    if login and _is_newer(saved, Path(config.password_file)):
        yield login.user
        return
    if login and saved == files.spare_login:
        await _log_out(server)
    is_needed = login is None or saved == files.spare_login
    login = await log_in(server, config)
    is_kept = is_needed and _keep(login, files)
    try:
        yield login.user
    finally:
        if not is_kept:
            await _log_out(server)


def _is_newer(path: Path, other: Path) -> bool:
    return path.stat().st_mtime_ns > other.stat().st_mtime_ns


def _keep(login: SavedLogin, files: AccountFolder) -> bool:
    """Never in another user's folder: the service could not read what root left there."""
    with suppress(OSError):
        if not files.data_dir.exists() or files.data_dir.stat().st_uid == os.geteuid():
            folder.write(files.spare_login, msgspec.json.encode(login))
            return True
    return False


async def _log_out(server: Homeserver) -> None:
    with suppress(MatrixError):
        await server.post("logout", body={})


def _encryption(account: identity.Published, files: AccountFolder) -> Finding:
    login = folder.read(files.login, SavedLogin)
    if login and (login.device_id not in account.devices or not files.keys.exists()):
        login = None
    if login and account.has_signed(login.device_id):
        return Finding(True, f"encryption is ready: the device {login.device_id} is cross-signed")
    seeds = folder.read(files.identity, identity.Seeds)
    if account.signing_key is None or account.is_made_from(seeds):
        return Finding(True, "encryption will be set up, and cross-signed, when the relay runs")
    device = (login.device_id, login.fingerprint) if login else ("that `run` makes", "in its log")
    advice = identity.unsigned_advice(files.identity, *device)
    if not files.device.exists():
        advice = (
            f"if the relay has run in another folder, give that as --data-dir. If not, {advice}"
        )
    return Finding(False, f"encryption: {advice}")


async def _rooms(
    server: Homeserver, view: SyncView, config: MatrixConfig, files: AccountFolder
) -> list[Finding]:
    known = [one for one in records.read_all(files.rooms).values() if one.room_id in view.rooms]
    bound = {record.setting: record.room_id for record in known}
    findings, seen = [], set()
    for setting, campaign in config.rooms.items():
        try:
            room_id, via = await resolve(server, config, bound.get(setting, setting))
        except MatrixError as error:
            findings.append(Finding(False, f"{setting} can't be found: {error}"))
            continue
        if room_id in seen:
            findings.append(Finding(False, f"{setting} is in `rooms` twice, under two names"))
        elif room_id in view.rooms:
            findings.append(_joined(view, room_id, setting, campaign))
        else:
            findings.append(await _joinable(server, view, room_id, via, setting))
        seen.add(room_id)
    for record in known:
        if record.campaign and record.room_id not in seen:
            name = f"{record.label} ({record.room_id})"
            findings.append(_joined(view, record.room_id, name, record.campaign))
    return findings


def _joined(view: SyncView, room_id: str, name: str, campaign: str) -> Finding:
    state = view.rooms[room_id]
    if state.successor:
        return Finding(True, f"{name} is upgraded; {campaign} will follow to {state.successor}")
    if not state.may_speak(view.user):
        return Finding(False, f"{name}: the bot may not speak there. Raise its power level")
    privacy = "encrypted" if state.is_encrypted else "not encrypted"
    return Finding(True, f"{name} is joined and {privacy}, and plays {campaign}")


async def _joinable(
    server: Homeserver, view: SyncView, room_id: str, via: list[str], setting: str
) -> Finding:
    if room_id in view.invitations:
        return Finding(True, f"{setting} has invited the bot, and will be joined")
    try:
        query = {"via": via}
        summary = await server.request("GET", ("room_summary", room_id), None, query, "v1")
    except MatrixError as error:
        if error.code == "M_UNRECOGNIZED":
            return Finding(True, f"{setting} will be tried; if it is private, invite {view.user}")
        summary = {}
    if summary.get("join_rule") in ("public", "restricted", "knock_restricted"):
        return Finding(True, f"{setting} is open, and will be joined")
    cure = f"Invite {view.user} to it{via_advice(setting)}"
    return Finding(False, f"{setting} is private or does not exist. {cure}")
