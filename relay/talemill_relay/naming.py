"""Names for a room and its campaign, made from words that players chose."""

import re
from collections.abc import Collection
from itertools import count
from secrets import token_hex

from talemill_core.text.strings import fold
from talemill_saves.store import CampaignStore

_LABEL_BYTES = 14  # it is saved in every entry
_CAMPAIGN_BYTES = 40


def slug(title: str, most_bytes: int = 255) -> str:
    words = "-".join(re.findall(r"[^\W_]+", title.lower()))
    return words.encode()[:most_bytes].decode(errors="ignore").rstrip("-")


def new_label(title: str, taken: Collection[str]) -> str:
    """Shaped so that a player can type it, as in `secret #ravenhall roll d20`."""
    stem = "#" + (slug(title, _LABEL_BYTES) or "room")
    labels = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(label for label in labels if fold(label) not in map(fold, taken))


def new_campaign(title: str, store: CampaignStore) -> str:
    """The random part keeps a room's name from reaching a campaign, even one made later."""
    while True:
        name = f"{slug(title, _CAMPAIGN_BYTES) or 'room'}-{token_hex(3)}"
        if not store.path_of(name).exists():
            return name
