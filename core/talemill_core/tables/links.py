"""What stands in a row's braces when it is imported: a link, a call, a choice or dice.

A reader writes a link of its format with `link`. Once every table has its final name, `Linker`
leaves only calls by whole names, `{a|b}` choices and `[[dice]]`.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from talemill_core.kernel.table import CALL, Row, Table
from talemill_core.tables.names import name_key, short_keys
from talemill_core.tables.report import ReadTable
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import listed, nearest, quote

LINK = "→"
PERHAPS = "perhaps"  # as a link's last key: it may not be to a table, so none is missed
_DICE = re.compile(r"[0-9]{0,3}d[0-9]{1,6}(?: ?[-+*] ?[0-9]{1,6})?", re.IGNORECASE)
_MOST_SUGGESTIONS = 20  # each compares a name with all the others


def link_key(*parts: str) -> str:
    return "/".join(name_key(re.sub(rf"[|{LINK}\[\]]", " ", part)) for part in parts)


def link(words: str, *keys: str) -> str:
    """A call of the first table that has one of the keys, or the words if there is none."""
    return f"{{{''.join(LINK + key for key in keys)}|{without_calls(words)}}}"


def with_links_as_words(text: str) -> str:
    return re.sub(rf"\{{{LINK}[^{{}}|]*\|([^{{}}]*)\}}", r"\1", text)


def without_calls(text: str) -> str:
    """For text in which braces don't call a table."""
    return text.replace("{", "(").replace("}", ")")


class Linker:
    """Looks for a table in the caller's own file, then its folder, the import and the library."""

    def __init__(self, found: Sequence[ReadTable], library: Iterable[Table]) -> None:
        self._names: dict[tuple[tuple[str, ...] | None, str], str] = {}
        self._by_short_key: dict[str, set[str]] = {}
        self._suggestions = 0
        for table in (*library, *(each.table for each in found)):
            for key in (name_key(table.name), *(LINK + key for key in table.keys)):
                self._names[None, key] = table.name
            for key in short_keys(table.name):
                self._by_short_key.setdefault(key, set()).add(table.name)
        for each in reversed(found):
            for key in (name_key(each.title), *(LINK + key for key in each.table.keys)):
                self._names[each.file, key] = self._names[each.file[:-1], key] = each.table.name

    def linked(self, read: ReadTable) -> ReadTable:
        unlinked: dict[str, None] = {}
        choices: list[str] = []

        def settle(row: Row, braces: re.Match[str]) -> str:
            inside = braces[1].strip()
            if inside.startswith(LINK):
                keys, _, words = inside.partition("|")
                name = self._find(read, (LINK + key for key in keys.split(LINK)[1:]))
                if not name and not keys.endswith(LINK + PERHAPS):
                    unlinked[quote(words.strip("()").removeprefix("roll on "))] = None
                return f"{{{name}}}" if name else words
            if name := self._called(read, name_key(inside)):
                return f"{{{name}}}"
            if _DICE.fullmatch(inside):
                return f"[[{inside}]]"
            options = inside.split("|") if "|" in inside else inside.split(",")
            if len(options) == 1 or inside.startswith("@"):
                raise Refusal(f"row {row.rolls} calls {quote(inside)}, {self._missing(inside)}")
            choices.append(braces[0])
            return f"{{{'|'.join(map(str.strip, options))}}}"

        def settled(row: Row) -> Row:
            return replace(row, text=CALL.sub(lambda braces: settle(row, braces), row.text))

        rows = tuple(settled(row) if "{" in row.text else row for row in read.table.rows)
        notes = list(read.notes)
        if choices:
            notes.append(f"Took {quote(choices[0])} as a choice of one (or --literal).")
        if unlinked:
            notes.append(
                f"Links to {listed(unlinked)} stay as words: import those tables, then this again."
            )
        return replace(read, table=replace(read.table, rows=rows), notes=notes)

    def _find(self, caller: ReadTable, keys: Iterable[str]) -> str | None:
        places = ((scope, key) for key in keys for scope in (caller.file, caller.file[:-1], None))
        return next(filter(None, map(self._names.get, places)), None)

    def _called(self, caller: ReadTable, key: str) -> str | None:
        qualified = self._by_short_key.get(key, set())
        return self._find(caller, [key]) or (min(qualified) if len(qualified) == 1 else None)

    def _missing(self, called: str) -> str:
        if qualified := self._by_short_key.get(name_key(called)):
            return f"which could be {listed(map(quote, sorted(qualified)), 'or')}."
        self._suggestions += 1
        close = self._suggestions <= _MOST_SUGGESTIONS and nearest(called, self._names.values())
        advice = f"Did you mean {quote(close)}?" if close else "Import the two together."
        return f"no such table. {advice} If the braces are only text, add --literal."
