"""Reading the config file. Every mistake is reported with its key and its cure."""

import os
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec

from talemill_core.text.errors import Refusal
from talemill_core.text.strings import listed, nearest
from talemill_relay.config import Config, IrcConfig, MatrixConfig, Section
from talemill_relay.tls import client_context, is_loopback
from talemill_saves.store import valid_name

Shape = TypeVar("Shape", bound=Section)


class ConfigError(Exception):
    """Its message is for the organiser."""


def load(path: Path) -> Config:
    """With every path made absolute."""
    try:
        document = _lower_keys(tomllib.loads(_as_typed(path.read_text("utf-8-sig"))))
        config = _convert(document, path.absolute().parent)
    except FileNotFoundError:
        raise ConfigError(f"There is no {path}. `talemill-relay init` writes one.") from None
    except OSError as error:
        raise ConfigError(f"Can't read {path}: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        cure = 'Write each setting once, as key = "value", with straight quotes.'
        raise ConfigError(f"{path} is not valid TOML: {error}. {cure}") from None
    except UnicodeError:
        raise ConfigError(f"{path} is not in UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError):
        raise ConfigError(f"{path} has an endless number, or brackets nested too deep.") from None
    except (ConfigError, Refusal) as error:
        raise ConfigError(f"{path}: {error}") from None
    return config


def read_secret(path: str) -> str:
    try:
        secret = Path(path).read_text("utf-8-sig").strip("\r\n")
    except UnicodeError:
        raise ConfigError(f"{path} is not in UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        cure = "Put the password alone in it."
        raise ConfigError(f"can't read {path} ({error.strerror}). {cure}") from None
    if not secret or not secret.isprintable():
        raise ConfigError(f"{path} must hold the password alone, on one line.")
    return secret


def _as_typed(text: str) -> str:
    """A config copied from a web page has no-break spaces, which TOML rejects."""
    return "\n".join(text.replace("\xa0", " ").splitlines())


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise ConfigError("a key is given twice, in different letter case. Keep one.")
    return lowered


def _convert(document: dict[str, Any], folder: Path) -> Config:
    networks = document.pop("irc", [])
    networks = networks if isinstance(networks, list) else [networks]
    matrix = document.pop("matrix", None)
    config = msgspec.structs.replace(
        _section(document, Config, "", folder),
        irc=tuple(_irc(one, f"irc[{at}].", folder) for at, one in enumerate(networks, 1)),
        matrix=None if matrix is None else _matrix(matrix, folder),
    )
    if not config.irc and not config.matrix:
        raise ConfigError("it names no network. Add an [[irc]] or a [matrix] section.")
    if len({network.name.lower() for network in config.irc}) < len(config.irc):
        raise ConfigError("two [[irc]] sections have the same name. Give each its own.")
    if bool(config.publish_dir) != bool(config.publish_url):
        raise ConfigError("publish_dir and publish_url go together. Give both, or neither.")
    return msgspec.structs.replace(config, publish_url=config.publish_url.rstrip("/"))


def _section(table: object, shape: type[Shape], where: str, folder: Path) -> Shape:
    if not isinstance(table, dict):
        raise ConfigError(f"{where[:-1]} must be a section, headed [[irc]] or [matrix].")
    given = _lower_keys(table)
    fields = {field.name: field for field in msgspec.structs.fields(shape)}
    for key in given.keys() - fields.keys():
        raise ConfigError(f"{where}{key} is not a setting here. {_cure_for_unknown(key, fields)}")
    values = {}
    for key, field in fields.items():
        if key not in given and not field.required:
            continue
        try:
            values[key] = msgspec.convert(given[key], field.type, strict=False)
        except (KeyError, msgspec.ValidationError):
            fault = "must be" if key in given else "is missing. It must be"
            wanted = field.type.__metadata__[0].description
            raise ConfigError(f"{where}{key} {fault} {wanted}.") from None
        if key.endswith("_file"):
            values[key] = _locate(values[key], folder, where + key)
        if key.endswith("_dir"):
            values[key] = _folder_apart(values[key], folder, where + key)
        if key in ("channels", "rooms"):
            _check_campaigns(values[key], where + key)
    return shape(**values)


def _cure_for_unknown(key: str, known: Collection[str]) -> str:
    if key.endswith("password"):
        return "A password goes in a file of its own, named by a key that ends in _file."
    if key in Config.__struct_fields__:
        return "Move it to the top of the file, above every section."
    meant = nearest(key, known)
    return f"Did you mean {meant}?" if meant else f"The settings are {listed(known, most=20)}."


def _locate(name: str, folder: Path, key: str) -> str:
    """systemd's LoadCredential comes first, since the service may not read the original."""
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown user)
    try:
        if not name.isprintable():
            raise ConfigError("it has a control character. Write a backslash as two.")
        if credentials := os.environ.get("CREDENTIALS_DIRECTORY"):
            path = _credential_for(path, Path(credentials) / path.name)
        if key.endswith("password_file"):
            read_secret(str(path))
        elif key.endswith("cert_file"):
            client_context(cert_file=str(path))
        else:
            client_context(ca_file=str(path))
    except ConfigError as error:
        raise ConfigError(f"{key}: {error}") from None
    except OSError as error:
        its_key = ", with its key and no passphrase" * key.endswith("cert_file")
        raise ConfigError(
            f"{key}: {path} must be a certificate in PEM form{its_key} ({error.strerror})."
        ) from None
    return str(path)


def _folder_apart(name: str, folder: Path, key: str) -> str:
    path = os.path.realpath(folder / os.path.expanduser(name))  # noqa: PTH111 (as in _locate)
    if Path(os.path.realpath(folder)).is_relative_to(path):
        raise ConfigError(f"{key} holds this config, which must not be served. Name a new folder.")
    return path


def _credential_for(original: Path, copy: Path) -> Path:
    """The unit gives a blank credential for a file that was absent when the service started."""
    if copy.is_file() and copy.read_bytes().strip():
        return copy
    if os.access(original, os.R_OK) or not os.access(original, os.F_OK):
        return original
    cure = "Restart the service, since a reload passes in no new file."
    if not copy.is_file():
        cure = f"Add LoadCredential={copy.name}:{original} with `systemctl edit`, and restart."
    raise ConfigError(f"systemd has not passed in {original}. {cure}")


def _check_campaigns(places: dict[str, str], key: str) -> None:
    for place, campaign in places.items():
        try:
            valid_name(campaign)
        except Refusal as refusal:
            raise ConfigError(f"{key}, for {place.split()[0]}: {refusal}") from None


def _irc(table: object, where: str, folder: Path) -> IrcConfig:
    network = _section(table, IrcConfig, where, folder)
    has_proof = network.sasl_password_file or (network.sasl_user and network.cert_file)
    if bool(network.sasl_user) != bool(has_proof):
        raise ConfigError(
            f"{where}sasl_user and sasl_password_file go together. Give both, or use cert_file."
        )
    if network.cert_file and not network.tls:
        raise ConfigError(f"{where}cert_file needs TLS. Set tls = true.")
    has_password = (
        network.sasl_password_file
        or network.server_password_file
        or network.organiser_password_file
    )
    if has_password and not network.tls and not is_loopback(network.host):
        raise ConfigError(f"{where}tls is false, so the password would be exposed. Set tls = true.")
    if len({name.split()[0].lower() for name in network.channels}) < len(network.channels):
        raise ConfigError(f"{where}channels names a channel twice. Keep one.")
    return msgspec.structs.replace(network, port=network.port or (6697 if network.tls else 6667))


def _matrix(table: object, folder: Path) -> MatrixConfig:
    matrix = _section(table, MatrixConfig, "matrix.", folder)
    try:
        address = urlsplit(matrix.homeserver)
    except ValueError as error:
        raise ConfigError(f"matrix.homeserver is not an address: {error}.") from None
    if address.scheme == "http" and address.netloc and not is_loopback(address.hostname or ""):
        raise ConfigError("matrix.homeserver would expose the password. Start it with https://.")
    return msgspec.structs.replace(matrix, homeserver=matrix.homeserver.rstrip("/"))
