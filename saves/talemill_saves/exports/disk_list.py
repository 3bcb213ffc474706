"""Lists that grow with the journal, kept on disk so that memory does not."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from typing import Generic, TypeVar

from msgspec import msgpack

from talemill_core.text.errors import Refusal

Item = TypeVar("Item")


class DiskList(Generic[Item]):
    """Items go in under a key, in any order of keys, and come out by key in the order given."""

    def __init__(self, database: sqlite3.Connection, number: int, kind: type[Item]) -> None:
        self._database = database
        self._number = number
        self._decoder = msgpack.Decoder(kind)
        self._serials = count()

    def add(self, item: Item, key: str = "") -> None:
        row = (self._number, key, next(self._serials), msgpack.encode(item))
        self._database.execute("INSERT INTO items VALUES (?, ?, ?, ?)", row)

    def read(self, key: str = "") -> Iterator[Item]:
        query = "SELECT item FROM items WHERE list=? AND key=? ORDER BY serial"
        rows = self._database.execute(query, (self._number, key))
        return (self._decoder.decode(item) for (item,) in rows)


class DiskLists:
    """One temporary database, which holds any number of lists."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._numbers = count()
        database.execute(
            "CREATE TABLE items (list, key, serial, item, PRIMARY KEY (list, key, serial))"
            " WITHOUT ROWID"
        )

    def new(self, kind: type[Item]) -> DiskList[Item]:
        return DiskList(self._database, next(self._numbers), kind)


@contextmanager
def disk_lists() -> Iterator[DiskLists]:
    try:
        # With no name, SQLite makes a private temporary file, and only once its cache is full.
        with closing(sqlite3.connect("")) as database:
            yield DiskLists(database)
    except sqlite3.OperationalError as error:
        raise Refusal(f"The export needs a temporary file, and can't write one: {error}.") from None
