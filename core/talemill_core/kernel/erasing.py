"""Taking an entry's words out of a campaign, with every copy that later entries made of them."""

import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from talemill_core.kernel.event import Entry, Event, Ref
from talemill_core.kernel.journal_events import OneReversed, is_purged, purged_mark
from talemill_core.kernel.record import Record

Value = TypeVar("Value")

# Where talemill itself writes a name, in an entry that is about something else.
_MENTIONS = ("character", "subject", "who", "why", "added")


class Eraser:
    """Give it each entry in order, from the one to purge to the last.

    What players typed in other entries is theirs, and stays even if it says the same.
    """

    def __init__(self, target: int) -> None:
        self.erased: dict[str, str] = {}  # each text, and the mark that took its place
        self._target = target
        self._refs = {Ref("entry", target)}
        self._names: dict[str, str] = {}
        self._feeds_gossip = False
        self._changed: set[int] = set()

    def clean(self, entry: Entry) -> Entry:
        events = tuple(self._clean(event, entry.id) for event in entry.events)
        if events != entry.events:
            self._changed.add(entry.id)
        actor = _rewritten(entry.actor, _MENTIONS, self._unnamed) if self._names else entry.actor
        return replace(entry, events=events, actor=actor)

    def _clean(self, event: Event, entry_id: int) -> Event:
        if isinstance(event, OneReversed):
            gist = purged_mark(self._target)
            return replace(event, gist=gist) if event.target in self._changed else event
        needs = {*event.needs(), *event.quotes()}
        if entry_id == self._target:
            self._feeds_gossip |= event.feeds_gossip
            event = self._erase(event, event.typed_fields + event.gossip_fields, entry_id)
            if {"name", "qualities"} & {*event.typed_fields}:
                self._names |= self.erased
            self._refs |= {*needs, *event.creates()}
        elif Ref("entry", self._target) in needs:  # its edit, or its reveal
            event = self._erase(event, event.typed_fields, entry_id)
        elif needs & self._refs and self._feeds_gossip and event.gossip_fields:
            event = self._erase(event, event.gossip_fields, entry_id)
            self._refs |= set(event.creates())
        if needs & self._refs:
            copies = set(event.__struct_fields__) - {event.wording_field}
            event = _rewritten(event, copies, lambda text: self.erased.get(text, text))
        if self._names:
            event = _rewritten(event, _MENTIONS + event.gossip_fields, self._unnamed)
        return event

    def _erase(self, event: Event, fields: Collection[str], entry_id: int) -> Event:
        def mark(text: str) -> str:
            if not text or is_purged(text):
                return text
            return self.erased.setdefault(text, purged_mark(entry_id))

        def is_of_another_story(part: Record) -> bool:
            key = part.exploit_key()
            return entry_id != self._target and bool(key) and Ref("exploit", key) not in self._refs

        return _rewritten(event, fields, mark, is_of_another_story, drop_derived=True)

    def _unnamed(self, text: str) -> str:
        for name, mark in self._names.items():
            if name in text:
                text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", mark, text)
        return text


def _rewritten(
    record: Value,
    fields: Collection[str],
    change: Callable[[str], str],
    is_spared: Callable[[Record], bool] = lambda part: False,
    *,
    drop_derived: bool = False,
) -> Value:
    """With `change` applied to every text in a field of one of these names, at any depth."""

    def visit(value: Any, *, within: bool) -> Any:
        if isinstance(value, str):
            return change(value) if within else value
        if isinstance(value, tuple):
            return tuple(visit(item, within=within) for item in value)
        if not isinstance(value, Record) or is_spared(value):
            return value
        if value.is_derived and within and drop_derived:
            return None
        parts = {name: getattr(value, name) for name in value.__struct_fields__}
        changed = [visit(part, within=within or name in fields) for name, part in parts.items()]
        if changed == list(parts.values()):
            return value
        return None if value.is_derived else type(value)(*changed)

    return cast(Value, visit(record, within=False))
