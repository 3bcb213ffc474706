"""An account's private files."""

from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import msgspec

from talemill_saves import files

Shape = TypeVar("Shape")


class AccountFolder:
    def __init__(self, data_dir: Path, user: str) -> None:
        self.data_dir = data_dir
        self.path = data_dir / "matrix" / quote(user[1:].lower().replace(":", "@"), safe="@")
        self.identity = self.path / "identity.json"
        self.spare_login = self.path / "spare-login.json"  # from `check`, for `run` to take over
        self.rooms = self.path / "rooms"
        self.device = self.path / "device"  # one unit: with any part lost, the rest is useless
        self.login = self.device / "login.json"
        self.keys = self.device / "keys.db"


def read(path: Path, shape: type[Shape]) -> Shape | None:
    """None if it is missing or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (FileNotFoundError, ValueError, RecursionError, msgspec.DecodeError):
        return None


def write(path: Path, data: bytes) -> None:
    files.make_private_folder(path.parent)
    with files.writing(path) as file:
        file.write(data)
