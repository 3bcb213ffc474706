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

    def __init__(self, database: sqlite3.Connection, kind: type[Item]) -> None:
        self._database = database
        self._decoder = msgpack.Decoder(kind)
        self._serials = count()

    def add(self, item: Item, key: int = 0) -> None:
        row = (key, next(self._serials), msgpack.encode(item))
        self._database.execute("INSERT INTO items VALUES (?, ?, ?)", row)

    def read(self, key: int = 0) -> Iterator[Item]:
        rows = self._database.execute("SELECT item FROM items WHERE key=? ORDER BY serial", (key,))
        return (self._decoder.decode(item) for (item,) in rows)


@contextmanager
def disk_list(kind: type[Item]) -> Iterator[DiskList[Item]]:
    try:
        # With no name, SQLite makes a private temporary file, and only once its cache is full.
        with closing(sqlite3.connect("")) as database:
            database.execute(
                "CREATE TABLE items (key, serial, item, PRIMARY KEY (key, serial)) WITHOUT ROWID"
            )
            yield DiskList(database, kind)
    except sqlite3.OperationalError as error:
        raise Refusal(f"The export needs a temporary file, and can't write one: {error}.") from None
