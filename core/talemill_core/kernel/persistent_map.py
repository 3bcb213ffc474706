"""A mapping that is cheap to change without disturbing those who hold it as it was."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from itertools import chain
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")

_ROW = 256  # keys


class PersistentMap(Mapping[int, Item]):
    """Items in the order of their keys. It is immutable, and `mapping | {key: item}` makes another.

    The items stand in rows, and a change shares every row but its own. With a dict, each event
    would copy the whole cast, and a replay would take the square of its size.
    """

    __slots__ = ("_rows",)

    def __init__(self, items: Mapping[int, Item] | None = None) -> None:
        self._rows: dict[int, dict[int, Item]] = {}
        for key, item in sorted(items.items()) if items else ():
            self._rows.setdefault(key // _ROW, {})[key] = item

    def __or__(self, changes: Mapping[int, Item]) -> Self:
        rows = self._rows
        for key, item in changes.items():
            rows = _put(rows, key // _ROW, _put(rows.get(key // _ROW, {}), key, item))
        changed = type(self)()
        changed._rows = rows
        return changed

    def without(self, key: int | None) -> Self:
        return type(self)({other: item for other, item in self.items() if other != key})

    def __getitem__(self, key: int) -> Item:
        if not isinstance(key, int):  # `get` and `in` may be asked about None
            raise KeyError(key)
        return self._rows[key // _ROW][key]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self._rows.values())

    def __len__(self) -> int:
        return sum(map(len, self._rows.values()))

    def __repr__(self) -> str:
        return f"PersistentMap({dict(self.items())})"

    def values(self) -> "_Values[Item]":
        return _Values(self)

    def items(self) -> "_Items[Item]":
        return _Items(self)


# Mapping's own views look up every key, which is ten times slower, and can't be reversed.
class _Values(ValuesView[Item], Generic[Item]):
    _mapping: PersistentMap[Item]

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(row.values() for row in self._mapping._rows.values())

    def __reversed__(self) -> Iterator[Item]:
        rows = reversed(self._mapping._rows.values())
        return chain.from_iterable(reversed(row.values()) for row in rows)


class _Items(ItemsView[int, Item], Generic[Item]):
    _mapping: PersistentMap[Item]

    def __iter__(self) -> Iterator[tuple[int, Item]]:
        return chain.from_iterable(row.items() for row in self._mapping._rows.values())


def _put(ordered: dict[int, Item], key: int, item: Item) -> dict[int, Item]:
    """A copy, still in the order of its keys."""
    changed = ordered | {key: item}
    is_in_order = key in ordered or key > next(reversed(ordered), key - 1)
    return changed if is_in_order else dict(sorted(changed.items()))
