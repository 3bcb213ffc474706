"""The rolls and links of Obsidian's Dice Roller, such as `dice: [[Note#^block]]`."""

import re

from talemill_core.tables.links import link, link_key
from talemill_core.tables.readers.draft import Draft, Overlap

BLOCK_ID = re.compile(r"\^([\w-]+)")
_ROLLER = re.compile(r"`dice(?:-mod|[-+])?:([^`]*)`")
_LINK = re.compile(
    r"(?P<times>[0-9]|[0-9]d1?)? ?\[\[(?P<note>[^\[\]#^|]*)#?\^?(?P<block>[^\[\]|]*)[^\[\]]*\]\]"
    r"(?:\\?\|(?P<column>[^|\\]*))?"
)


def with_our_rolls(text: str, stem: str) -> str:
    """`stem` is the name of the note that the text stands in."""
    return _ROLLER.sub(lambda roller: _ours(roller[1].strip(), stem), text)


def _ours(formula: str, stem: str) -> str:
    found = _LINK.match(formula)
    if not found:
        dice = re.split(r"\\?\|", formula)[0]  # the rest says how to display it
        return f"[[{dice}]]"
    note = found["note"].rpartition("/")[2].removesuffix(".md") or stem
    key = link_key("obsidian", note, found["block"])
    keys = [f"{key}/{link_key(found['column'])}", key] if found["column"] else [key]
    times = int((found["times"] or "1")[0]) or 1
    words = " ".join(filter(None, ("roll on", note, found["block"])))
    return ", ".join([link(f"({words})", *keys)] * times)


def give_block_id(draft: Draft, stem: str, block: str) -> None:
    """Let links find the table, and its columns. With no block, they name only the note."""
    key = link_key("obsidian", stem, block)
    draft.keys.append(key)
    for column in draft.columns:
        column.keys.append(f"{key}/{link_key(column.title)}")
    if block and any(caption.lower().startswith("dice:") for caption in draft.captions):
        draft.overlap = Overlap.FIRST_ROW
