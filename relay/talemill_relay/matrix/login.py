"""Logging in with the password. Homeservers allow few logins, so none is wasted."""

from pathlib import Path

import msgspec

from talemill_core.features.group.turns import duration
from talemill_relay.config import MatrixConfig
from talemill_relay.config_file import read_secret
from talemill_relay.matrix import folder
from talemill_relay.matrix.api import Homeserver, Json, MatrixError


class LoginRefused(Exception):
    """Its message is for the organiser."""


class SavedLogin(msgspec.Struct, frozen=True):
    user: str  # as the homeserver spells it
    device_id: str
    token: str  # empty once it has expired
    fingerprint: str = ""  # of the keys that belong with it


async def log_in(server: Homeserver, config: MatrixConfig, device_id: str = "") -> SavedLogin:
    """It asks for no refresh token, since Synapse and MAS then give a token that lasts."""
    body: Json = {
        "type": "m.login.password",
        "identifier": {"type": "m.id.user", "user": config.user},
        "password": read_secret(config.password_file),
        "initial_device_display_name": "talemill",
    }
    server.token = ""
    try:
        answer = await server.post(
            "login", body=body | ({"device_id": device_id} if device_id else {})
        )
    except MatrixError as error:
        raise _explained(error, config.user) from None
    server.token = answer["access_token"]
    return SavedLogin(answer["user_id"], answer["device_id"], server.token)


async def resume(server: Homeserver, path: Path) -> SavedLogin | None:
    """The login that is saved there, if the homeserver still takes it."""
    if (login := folder.read(path, SavedLogin)) is None or not login.token:
        return None
    server.token = login.token
    try:
        await server.get("account", "whoami")
    except MatrixError as error:
        server.token = ""
        if error.code != "M_UNKNOWN_TOKEN":
            raise
        return None
    return login


def _explained(error: MatrixError, user: str) -> Exception:
    if error.status == 429:
        wait = f" for {duration(round(error.retry_after))}" if error.retry_after else " for now"
        limit = MatrixError(
            f"there have been too many logins as {user} or from this address, so the homeserver "
            f"allows no more{wait}",
            error.status,
            error.body,
        )
        limit.retry_after = error.retry_after
        return limit
    if error.is_temporary:
        return error
    cure = "Check homeserver, user and password_file"
    if error.status == 400 and error.code in ("M_UNKNOWN", "M_UNRECOGNIZED"):
        cure = "The bot needs a homeserver that takes passwords, and not only single sign-on"
    return LoginRefused(f"can't log in as {user}: {error}. {cure}")
