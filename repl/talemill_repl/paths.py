"""Paths as a player types them, and writing to one without losing what is there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from talemill_core.text.errors import Refusal
from talemill_core.text.strings import ascii_punctuation, quote
from talemill_saves import files
from talemill_saves.campaign import Campaign
from talemill_saves.errors import refusing
from talemill_saves.store import CampaignStore


def typed_path(text: str) -> Path:
    """Perhaps quoted or escaped, as a terminal does to a file that is dropped on it."""
    ends = ascii_punctuation(text[0] + text[-1])
    if len(text) > 2 and ends in ('""', "''"):
        text = text[1:-1]
    elif os.sep == "/":
        text = text.replace("\\ ", " ")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (it leaves an unknown ~name be)


@contextmanager
def new_file(
    path: Path, store: CampaignStore, campaign: Campaign, *, force: bool, private: bool = True
) -> Iterator[BinaryIO]:
    """For a copy of `campaign`, in any form."""
    shown = quote(str(path))
    with refusing(f"write {shown}"):
        if path.exists() and not path.is_file():
            raise Refusal(f"{shown} is not a plain file. Name the file to write.")
        if store.is_own_file(path):
            raise Refusal("That is among talemill's own files. Write somewhere else.")
        if path.exists():
            if not force:
                raise Refusal(f"{shown} exists. To replace it, end the line with --force.")
            if not campaign.ledger.last_id:
                raise Refusal(f"{quote(campaign.name)} is empty, so it won't replace {shown}.")
            if campaign.loss and campaign.loss.entries:
                raise Refusal(f"{shown} may hold what is lost, so it stays. Choose another name.")
        with files.writing(path, mode=files.PRIVATE if private else files.ORDINARY) as file:
            yield file
