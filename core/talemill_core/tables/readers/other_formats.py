"""Formats that we know of and don't read. Each would otherwise pass for a flat list."""

import re

from talemill_core.text.errors import Refusal

_AS_CSV = "Save it as CSV."
_AS_TEXT = "Save its tables as plain lists, CSV or Markdown."
_PAD = "Inspiration Pad"
FOREIGN_SUFFIXES = {
    "ipt": (_PAD, _AS_TEXT),
    "ldb": ("a Foundry LevelDB pack", "In Foundry, choose Export Data on each table."),
    **dict.fromkeys(("xlsx", "xls", "ods", "numbers"), ("a spreadsheet's own format", _AS_CSV)),
    **dict.fromkeys(("docx", "doc", "odt", "rtf"), ("a word processor's own format", _AS_TEXT)),
    **dict.fromkeys(("yaml", "yml"), ("YAML", _AS_TEXT)),
    **dict.fromkeys(("html", "htm"), ("HTML", _AS_TEXT)),
    **{suffix: (suffix.upper(), _AS_TEXT) for suffix in ("pdf", "xml", "toml")},
}
# A format is recognised when every one of its patterns is found.
_SIGNS = (
    (
        _PAD,
        r"^table: *\S",
        r"\[[@#!][\w ]|^(?:set|define|prompt|maxreps|endtable|use|roll):|^[0-9]+:\S",
    ),
    (_PAD, r"^table: *\S", r"^type: *(?:lookup|weighted|dictionary)"),
    (_PAD, r"^table: *\S[^\n]*\n(?!\n)(?:(?!table:)[^\n]*\n)*+table: *\S"),
    ("Perchance", r"^\$?output *(?:=|$)|\{import:", r"^[ \t]+\S|\["),
    ("Perchance", r"^[\w$-]+ *\n[ \t]+\S", r"^[ \t].*(?:(?<!\[)\[[a-z][\w.]*\](?![(\]])|\^[0-9])"),
    ("TableSmith", r"^[:;]start\b", r"^[0-9-]+,"),
    ("Abulafia", r"^;\w", r"^[0-9]+,"),
    ("Roll20's table export", r"^!import-table"),
    ("HTML or XML", r"\A\s*<(?:\?xml|!doctype|html|table)"),
    ("YAML", r"\A(?:---\n)?[\w-]+: *[^\n]*\n", r"^ *- [\w-]+: ", r"^ +[\w-]+: "),
)
_SAMPLE = 100_000


def refuse_suffix(suffix: str) -> None:
    if suffix in FOREIGN_SUFFIXES:
        raise unread(*FOREIGN_SUFFIXES[suffix])


def refuse_other_formats(text: str) -> None:
    sample = text[:_SAMPLE]
    for name, *patterns in _SIGNS:
        if all(re.search(pattern, sample, re.IGNORECASE | re.MULTILINE) for pattern in patterns):
            raise unread(name)


def unread(name: str, advice: str = _AS_TEXT) -> Refusal:
    return Refusal(f"it is {name}, which talemill doesn't read. {advice}")
