"""JSON: which program's it is, told by its keys."""

from collections.abc import Callable, Iterator

import msgspec

from talemill_core.tables.readers.datasworn import read_datasworn
from talemill_core.tables.readers.draft import Draft
from talemill_core.tables.readers.foundry import read_foundry
from talemill_core.tables.readers.mythic import read_mythic
from talemill_core.tables.readers.other_formats import unread
from talemill_core.text.errors import Refusal

_READERS: dict[str, Callable[[object], list[Draft]]] = {
    "results": read_foundry,
    "entries": read_mythic,
    **dict.fromkeys(("datasworn_version", "oracles", "contents", "rows"), read_datasworn),
}
_OTHERS = {"origin": "Tracery", "Oracles": "Dataforged", "colLabels": "5etools"}


def read_json(text: str) -> list[Draft]:
    data = _decoded(text)
    documents = data if isinstance(data, list) else [data]
    return [draft for document in documents for draft in _drafts(document)]


def read_pack(text: str) -> Iterator[Draft]:
    """Foundry's `.db`: a document a line, where a later one replaces or deletes an earlier."""
    documents: dict[str, object] = {}
    for number, line in enumerate(text.split("\n"), 1):
        try:
            document = _decoded(line) if line.strip() else None
        except Refusal as refusal:
            yield Draft("", fault=f"line {number}: {refusal}")
            continue
        if isinstance(document, dict) and "$$indexCreated" not in document:
            documents[str(document.get("_id", number))] = "$$deleted" not in document and document
    for document in filter(None, documents.values()):
        yield from _drafts(document)


def _decoded(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(f"the JSON can't be read: {error}.") from None


def _drafts(document: object) -> list[Draft]:
    fields = document if isinstance(document, dict) else {}
    try:
        return _read(fields)
    except (msgspec.ValidationError, RecursionError) as error:
        return [Draft(str(fields.get("name", "")), fault=f"the JSON can't be read: {error}.")]
    except Refusal as refusal:
        return [Draft("", fault=str(refusal))]


def _read(fields: dict[str, object]) -> list[Draft]:
    for key, read in _READERS.items():
        if key in fields:
            return read(fields)
    for key, name in _OTHERS.items():
        if key in fields:
            raise unread(name)
    raise Refusal("the JSON is not Datasworn, a Foundry RollTable or a Mythic meaning table.")
