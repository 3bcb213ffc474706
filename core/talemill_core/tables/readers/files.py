"""The way in: a file's name and text become checked tables, and the reasons for any skipped."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from talemill_core.kernel.table import Row, Table
from talemill_core.tables.names import QUALIFIER, distinct_names
from talemill_core.tables.options import ImportOptions
from talemill_core.tables.readers.checking import checked
from talemill_core.tables.readers.columns import whole_row
from talemill_core.tables.readers.document import has_pipe_table, read_document
from talemill_core.tables.readers.draft import Draft, ReadingContext
from talemill_core.tables.readers.json_files import read_json, read_pack
from talemill_core.tables.readers.obsidian import give_block_id
from talemill_core.tables.readers.other_formats import refuse_other_formats
from talemill_core.tables.readers.spreadsheet import is_delimited, read_spreadsheet
from talemill_core.tables.report import ReadTable, Skipped
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import listed, quote, tidy

MARKDOWN = ("md", "markdown")
SPREADSHEETS = ("csv", "tsv", "tab", "psv")
SUFFIXES = ("txt", "text", "json", "db", *MARKDOWN, *SPREADSHEETS)
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 50_000

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


def read_file(
    file: tuple[str, ...], text: str, options: ImportOptions, progress: Callable[[float], None]
) -> Iterator[ReadTable | Skipped]:
    """`file` is the path from the imported folder. Refuses if nothing in it is like a table."""
    stem, dot, suffix = file[-1].rpartition(".")
    stem, suffix = (stem, suffix.lower()) if dot and stem else (file[-1], "")
    text = re.sub(r"\r\n?", "\n", text.replace("\ufeff", ""))
    context = ReadingContext(stem, options, partial(_step, progress, 0, 0.5))
    drafts = _drafts(text, suffix, context)
    if not drafts:
        raise Refusal("there is no table in it." if text.strip() else "it is empty.")

    sound = [draft for draft in drafts if not draft.fault]
    names = distinct_names(draft.title or stem for draft in sound)
    for index, (draft, name) in enumerate(zip(sound, names, strict=True)):
        size = 0.5 / len(sound)
        context = replace(context, progress=partial(_step, progress, 0.5 + index * size, size))
        context.progress(0)
        try:
            yield from _finished(draft, name, file, context)
        except Refusal as refusal:
            yield Skipped(name, str(refusal))
    faults = (Skipped(tidy(one.title or "/".join(file)), one.fault) for one in drafts if one.fault)
    yield from dict.fromkeys(faults)


def _step(progress: Callable[[float], None], start: float, size: float, share: float) -> None:
    """Finding the tables counts as the first half of the work, and checking them as the second."""
    progress(start + size * share)


def _drafts(text: str, suffix: str, context: ReadingContext) -> list[Draft]:
    if text.count("\n") > MAX_LINES:
        raise Refusal(f"there are over {MAX_LINES:,} lines, which is the most.")
    if suffix == "db":
        return list(read_pack(text)) if _JSON.match(text) else []
    if text.strip() and (suffix == "json" or _JSON.match(text)):
        return read_json(text)
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise Refusal(f"line {number} is over {MAX_LINE_LENGTH:,} characters long.")
    markdown = suffix in MARKDOWN or has_pipe_table(text)
    if not markdown:
        refuse_other_formats(text)
    if not markdown and (suffix in SPREADSHEETS or is_delimited(text)):
        drafts = read_spreadsheet(text, context)
    else:
        drafts = read_document(text, context, markdown=markdown)
    drafts = [draft for draft in drafts if draft.entries or draft.columns or draft.fault]
    sound = [draft for draft in drafts if not draft.fault]
    if len(sound) == 1 and markdown:
        give_block_id(sound[0], context.stem, "")
    if len(sound) == 1 and all(draft.title in ("", sound[0].title) for draft in drafts):
        _name_for_file(sound[0])
    return drafts


def _name_for_file(draft: Draft) -> None:
    """So that a title above the rows, or none, gives the same table."""
    if draft.title and not any(draft.title in caption for caption in draft.captions):
        draft.notes.insert(0, f"Took {quote(draft.title)} as its title.")
    draft.title = ""


def _finished(
    draft: Draft, name: str, file: tuple[str, ...], context: ReadingContext
) -> list[ReadTable]:
    """The table and then, if its columns are rolled apart, a table for each."""
    names = distinct_names(f"{name[:60]}{QUALIFIER}{column.title}" for column in draft.columns)
    columns = []
    for column, column_name in zip(draft.columns, names, strict=True):
        column.dice, column.likely_dice = column.dice or draft.dice, draft.likely_dice
        columns += _finished(column, column_name, file, context)
    if columns:
        table = Table(name, "d1", (Row(1, 1, whole_row(draft.columns, names)),), tuple(draft.keys))
    else:
        table = checked(draft, name, context)
    if draft.captions:
        captions = listed(map(quote, draft.captions), most=4)
        draft.notes.insert(0, f"Took {captions} as a title or header (or --no-header).")
    return [ReadTable(table, name, file, draft.notes), *columns]
