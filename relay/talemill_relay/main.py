"""The `talemill-relay` program."""

import argparse
import asyncio
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from talemill_core.text.strings import printable
from talemill_relay import config_file, reloading
from talemill_relay.config_file import ConfigError
from talemill_relay.daemon import Daemon
from talemill_relay.heap import share_one_heap
from talemill_relay.hub import Hub
from talemill_relay.right_of_way import RIGHT_OF_WAY
from talemill_saves import files, locking
from talemill_saves.store import CampaignStore, data_folder

_PRIORITIES = {logging.INFO: 6, logging.WARNING: 4}  # syslog's; anything worse is 3
_BAD_CONFIG = 78  # EX_CONFIG, after which the systemd units do not try again
_THREAD_SLICE = 0.0005  # seconds; a roll waits this long for a search, at each of its system calls


def main(arguments: Sequence[str] | None = None) -> int:
    flags = _parser().parse_args(arguments)
    if flags.version:
        from importlib.metadata import version

        print("talemill-relay", version("talemill"))
        return 0
    store = CampaignStore(data_folder(flags.data_dir), RIGHT_OF_WAY.give)
    path: Path = flags.config or _default_config(flags.data_dir)
    _set_up_logging(logging.INFO if flags.action == "run" else logging.ERROR)
    try:
        if flags.action == "init":
            return _init(path)
        if flags.action == "reload":
            reloading.reload(store.folder)
            return 0
        config = config_file.load(path)
        hub = Hub(store, config.prefix, config.commands_per_minute)
        if flags.action == "check":
            from talemill_relay.check import check  # which the daemon need not hold in memory

            return asyncio.run(check(config, hub))
        sys.setswitchinterval(_THREAD_SLICE)
        share_one_heap()
        with _only_relay(store.folder):
            asyncio.run(Daemon(path, hub).run(config))
    except ConfigError as error:
        print(printable(str(error)), file=sys.stderr)
        return _BAD_CONFIG if flags.action == "run" else 1
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def _only_relay(folder: Path) -> Iterator[None]:
    """Two would each play every command, and record the other's replies as posts."""
    lock = reloading.lock_path(folder)
    with ExitStack() as stack:
        try:
            files.make_private_folder(lock.parent)
            is_alone = stack.enter_context(locking.held_if_free(lock))
            if is_alone:  # the last daemon's pid must get no signal
                reloading.status_path(folder).unlink(missing_ok=True)
        except OSError as error:
            raise ConfigError(f"Can't write in {folder}: {error.strerror}.") from None
        if not is_alone:
            raise ConfigError(
                f"Another talemill-relay is already running on {folder}. Stop it first, or add "
                "these networks to its config and reload it."
            )
        yield


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="talemill-relay", description="Serve talemill in IRC channels and Matrix rooms."
    )
    parser.add_argument("--version", action="store_true", help="show the version")
    parser.add_argument("--config", type=Path, metavar="FILE", help="default: what `init` wrote")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="where campaigns are kept")
    parser.add_argument(
        "action",
        nargs="?",
        choices=("run", "check", "init", "reload"),
        default="run",
        help="init writes a config; check logs in and reports, without posting; run serves; "
        "reload has the running relay read its config again",
    )
    return parser


def _default_config(data_dir: Path | None) -> Path:
    if data_dir or os.environ.get("TALEMILL_DATA_DIR"):
        return data_folder(data_dir) / "relay.toml"
    from platformdirs import user_config_path

    return user_config_path("talemill", appauthor=False) / "relay.toml"


def _init(path: Path) -> int:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(Path(__file__).with_name("relay.toml").read_bytes())
    except FileExistsError:
        raise ConfigError(f"{path} exists already. Edit it, or move it aside.") from None
    except OSError as error:
        raise ConfigError(f"Can't write {path}: {error.strerror}.") from None
    print(f"Wrote {path}\nEdit it, then run `talemill-relay check`.")
    return 0


class _Formatter(logging.Formatter):
    """One printable line, since servers and players choose some of its words."""

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        text = printable(record.message)
        if "JOURNAL_STREAM" in os.environ and not sys.stderr.isatty():  # which adds its own time
            return f"<{_PRIORITIES.get(record.levelno, 3)}>{text}"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname.lower()}: {text}"


def _set_up_logging(level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    # Libraries stay at WARNING: below that, `irc` logs passwords.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("talemill_relay").setLevel(level)
