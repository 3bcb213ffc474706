"""A meaning table of Mythic GME Adventures: one list of words, or two."""

from msgspec import Struct, convert

from talemill_core.tables.readers.draft import Draft, DraftRow


class _MeaningTable(Struct):
    entries: list[str]
    entries2: list[str] | None = None
    id: str = ""
    name: str = ""


def read_mythic(data: object) -> list[Draft]:
    table = convert(data, _MeaningTable)
    name = table.name or table.id
    lists = {f"{name} 1": table.entries, f"{name} 2": table.entries2}
    return [
        Draft(title, [DraftRow(*row) for row in enumerate(words or (), 1)], unit="entry")
        for title, words in (lists if table.entries2 else {name: table.entries}).items()
    ]
