"""How a player overrules what an import would guess."""

from typing import Literal

from msgspec import Struct, ValidationError, convert

from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import ascii_punctuation, quote

# Autocorrect makes one long dash of two short ones.
_OPTION = Regex(r"(?:^| )--?(?=[a-z])")
_SWITCHES = {
    "force": ("force", True),
    "header": ("header", True),
    "no-header": ("header", False),
    "all-lists": ("all_lists", True),
    "literal": ("literal", True),
}
OPTIONS_HELP = (
    "--force replaces tables of the same names. To overrule a guess, add --header, --no-header, "
    "--numbers rolls|weights|text, --columns apart|together, --dice 2d6, --encoding cp1252, "
    "--all-lists or --literal."
)


class ImportOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """None leaves the matter to the readers."""

    force: bool = False
    header: bool | None = None  # whether the first line is a title or header
    numbers: Literal["rolls", "weights", "text"] | None = None
    columns: Literal["apart", "together"] | None = None
    dice: str | None = None
    encoding: str | None = None
    all_lists: bool = False  # even those that read as prose
    literal: bool = False  # braces and “Roll twice” are only words


def parse_options(typed: str) -> ImportOptions:
    options = filter(None, _OPTION.split(ascii_punctuation(typed).lower().replace("=", " ")))
    try:
        return convert(dict(map(_field, options)), ImportOptions)
    except (ValidationError, ValueError):
        raise Refusal(f"Can't follow {quote(typed)}. {OPTIONS_HELP}") from None


def _field(option: str) -> tuple[str, object]:
    if option in _SWITCHES:
        return _SWITCHES[option]
    word, value = option.split(maxsplit=1)
    return word, value
