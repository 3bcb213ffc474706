"""The way in: a file's name and text become checked tables."""

import re
from collections.abc import Iterator

import msgspec

from talemill_core.kernel.table import Table
from talemill_core.tables.readers.datasworn import read_datasworn
from talemill_core.tables.readers.document import read_document
from talemill_core.tables.readers.draft import Draft, distinct_names
from talemill_core.tables.readers.foundry import read_foundry
from talemill_core.tables.readers.spreadsheet import read_spreadsheet
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote

MARKDOWN = ("md", "markdown")
SPREADSHEETS = ("csv", "tsv", "tab")
SUFFIXES = ("txt", "text", "json", *MARKDOWN, *SPREADSHEETS)
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 50_000

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


def read_file(file_name: str, text: str) -> list[Table]:
    stem, dot, suffix = file_name.rpartition(".")
    stem, suffix = (stem, suffix.lower()) if dot and stem else (file_name, "")
    text = re.sub(r"\r\n?", "\n", text.replace("\ufeff", ""))
    try:
        is_json = suffix == "json" or _JSON.match(text)
        drafts = list(_from_json(text)) if is_json else _from_text(stem, suffix, text)
        if not drafts:
            raise Refusal("there is no table in it.")
        names = distinct_names(draft.title or stem for draft in drafts)
        return [draft.finish(name) for draft, name in zip(drafts, names, strict=True)]
    except Refusal as refusal:
        raise Refusal(f"In {quote(file_name)}, {refusal}") from None


def _from_text(stem: str, suffix: str, text: str) -> list[Draft]:
    if text.count("\n") > MAX_LINES:
        raise Refusal(f"there are over {MAX_LINES:,} lines, which is the most.")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise Refusal(f"line {number} is over {MAX_LINE_LENGTH:,} characters long.")
    if suffix in SPREADSHEETS or (suffix not in MARKDOWN and _is_tabbed(text)):
        drafts = [draft for draft in read_spreadsheet(stem, text) if draft.entries]
    else:
        drafts = read_document(stem, text, markdown=suffix in MARKDOWN)
    if len(drafts) == 1:
        drafts[0].title = stem  # so that a title above the rows, or none, gives the same table
    return drafts


def _is_tabbed(text: str) -> bool:
    """A spreadsheet saved as text, or pasted into an editor."""
    lines = [line for line in text[:20_000].split("\n") if line.strip()]
    headings = any(line.startswith("# ") for line in lines[1:])
    return not headings and 2 * sum(
        "\t" in line.strip().lstrip("-*•").strip() for line in lines
    ) > len(lines)


def _from_json(text: str) -> Iterator[Draft]:
    try:
        data = msgspec.json.decode(text)
        for each in data if isinstance(data, list) else [data]:
            keys = each.keys() if isinstance(each, dict) else set()
            if "results" in keys:
                yield from read_foundry(each)
            elif keys & {"datasworn_version", "oracles", "contents", "rows"}:
                yield from read_datasworn(each)
            else:
                raise Refusal("the JSON is neither Datasworn nor a Foundry RollTable.")
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(f"the JSON can't be read: {error}.") from None
