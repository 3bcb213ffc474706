"""Mappings that are cheap to change without disturbing those who hold them as they were."""

from abc import ABCMeta
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from itertools import chain
from operator import itemgetter
from typing import Generic, Self, TypeVar

from msgspec import Struct, StructMeta

Item = TypeVar("Item")

_ROW = 128  # keys


class _StructAndMapping(StructMeta, ABCMeta):
    pass


class _Map(
    Struct,
    Mapping[int, Item],
    Generic[Item],
    frozen=True,
    array_like=True,
    gc=False,
    metaclass=_StructAndMapping,
):
    """As a struct, it goes into the cache as it is, and the collector need not visit it."""


class PersistentMap(_Map[Item], frozen=True):
    """Items in the order of their keys. It is immutable, and `mapping | {key: item}` makes another.

    The items stand in rows, and a change shares every row but its own. With a dict, each event
    would copy the whole cast, and a replay would take the square of its size. Most changes are to
    the last row, so that is held apart, and they need not copy the list of rows either.
    """

    _earlier: dict[int, dict[int, Item]] = {}
    _last: dict[int, Item] = {}
    _last_number: int = 0

    @classmethod
    def of(cls, items: Mapping[int, Item]) -> Self:
        rows: dict[int, dict[int, Item]] = {}
        for key, item in sorted(items.items()):
            rows.setdefault(key // _ROW, {})[key] = item
        last_number, last = rows.popitem() if rows else (0, {})
        return cls(rows, last, last_number)

    def __or__(self, changes: Mapping[int, Item]) -> Self:
        earlier, last, last_number = self._earlier, self._last, self._last_number
        for key, item in changes.items():
            number = key // _ROW
            if number == last_number:
                last = _put(last, key, item)
            elif last and number < last_number:
                earlier = _put(earlier, number, _put(earlier.get(number, {}), key, item))
            else:
                earlier = earlier | {last_number: last} if last else earlier
                last, last_number = {key: item}, number
        return type(self)(earlier, last, last_number)

    def without(self, key: int | None) -> Self:
        return self.of({other: item for other, item in self.items() if other != key})

    def __getitem__(self, key: int) -> Item:
        if not isinstance(key, int):  # `get` may be asked about None
            raise KeyError(key)
        number = key // _ROW
        return (self._last if number == self._last_number else self._earlier[number])[key]

    def __contains__(self, key: object) -> bool:
        return key in self._last or (
            isinstance(key, int) and key in self._earlier.get(key // _ROW, ())
        )

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self._rows())

    def __len__(self) -> int:
        return sum(map(len, self._rows()))

    def __repr__(self) -> str:
        return f"PersistentMap.of({dict(self.items())})"

    def values(self) -> "_Values[Item]":
        return _Values(self)

    def items(self) -> "_Items[Item]":
        return _Items(self)

    def _rows(self) -> tuple[dict[int, Item], ...]:
        return *self._earlier.values(), self._last


class LatestLast(_Map[Item], frozen=True):
    """Like a PersistentMap, but its items are in the order in which they last changed."""

    _stamped: PersistentMap[tuple[int, int, Item]] = PersistentMap()  # when, the key and the item
    _changes: int = 0

    def __or__(self, changes: Mapping[int, Item]) -> Self:
        stamped = {
            key: (when, key, changes[key]) for when, key in enumerate(changes, self._changes)
        }
        return type(self)(self._stamped | stamped, self._changes + len(changes))

    def __getitem__(self, key: int) -> Item:
        return self._stamped[key][2]

    def __contains__(self, key: object) -> bool:
        return key in self._stamped

    def __iter__(self) -> Iterator[int]:
        return map(itemgetter(1), sorted(self._stamped.values()))

    def __len__(self) -> int:
        return len(self._stamped)

    def items(self) -> ItemsView[int, Item]:
        return {key: item for _, key, item in sorted(self._stamped.values())}.items()


# Mapping's own views look up every key, which is ten times slower, and can't be reversed.
class _Values(ValuesView[Item], Generic[Item]):
    _mapping: PersistentMap[Item]

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(row.values() for row in self._mapping._rows())

    def __reversed__(self) -> Iterator[Item]:
        rows = reversed(self._mapping._rows())
        return chain.from_iterable(reversed(row.values()) for row in rows)


class _Items(ItemsView[int, Item], Generic[Item]):
    _mapping: PersistentMap[Item]

    def __iter__(self) -> Iterator[tuple[int, Item]]:
        return chain.from_iterable(row.items() for row in self._mapping._rows())


def _put(ordered: dict[int, Item], key: int, item: Item) -> dict[int, Item]:
    """A copy, still in the order of its keys."""
    changed = ordered | {key: item}
    is_in_order = key in ordered or key > next(reversed(ordered), key - 1)
    return changed if is_in_order else dict(sorted(changed.items()))
