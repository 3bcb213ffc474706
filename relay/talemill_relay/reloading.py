"""`talemill-relay reload`: a SIGHUP that waits for the daemon's verdict on its config."""

import logging
import os
import signal
import time
from pathlib import Path

import msgspec

from talemill_relay.config_file import ConfigError
from talemill_saves import files, locking

log = logging.getLogger(__name__)

_PATIENCE = 30.0  # seconds


class DaemonStatus(msgspec.Struct, frozen=True):
    pid: int
    reloads: int
    mistake: str  # in the config, at the latest of them


def lock_path(data_dir: Path) -> Path:
    return data_dir / "relay" / ".lock"


def status_path(data_dir: Path) -> Path:
    return data_dir / "relay" / ".status"


def write_status(data_dir: Path, reloads: int, mistake: str = "") -> None:
    try:
        with files.writing(status_path(data_dir), durable=False) as file:
            file.write(msgspec.json.encode(DaemonStatus(os.getpid(), reloads, mistake)))
    except OSError as error:
        log.warning("can't save %s: %s", status_path(data_dir), error.strerror)


def reload(data_dir: Path) -> None:
    """The daemon reads the config, since only it has the passwords that systemd passed in."""
    try:
        before = _read_status(data_dir)
        with locking.held_if_free(lock_path(data_dir)) as is_free:
            if is_free:  # so the pid may be another program's by now
                raise ProcessLookupError
        os.kill(before.pid, signal.SIGHUP)
        deadline = time.monotonic() + _PATIENCE
        while (status := _read_status(data_dir)) == before:
            if time.monotonic() > deadline:
                raise ConfigError("The relay has not answered. See its log.")
            time.sleep(0.05)
    except (FileNotFoundError, ProcessLookupError, msgspec.DecodeError):
        raise ConfigError(f"No relay is running on {data_dir}. Check --data-dir.") from None
    except OSError as error:
        raise ConfigError(f"Can't reach the relay on {data_dir}: {error.strerror}.") from None
    if status.mistake:
        raise ConfigError(f"Not reloaded, so nothing changes. {status.mistake}")


def _read_status(data_dir: Path) -> DaemonStatus:
    return msgspec.json.decode(status_path(data_dir).read_bytes(), type=DaemonStatus)
