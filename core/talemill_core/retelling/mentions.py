"""Telling a lie without its deed, when the deed could only be called "the horse incident"."""

import re
from collections.abc import Mapping

from talemill_core.kernel.claims import TITLE, Deed

_ASIDE = re.compile(
    r",? (?:straight after|just before|after|before|ever since|since) \{(?:exploit|affair)\}"
    r"| \{(?:through|during)\}|, which explains \{exploit\}"
)


def weak_mentions(deed: Deed, slots: Mapping[str, str]) -> frozenset[str]:
    """The slots that this deed can fill only with a label."""
    if deed.form == TITLE or "lost" in slots or "lost_animal" in slots:
        return frozenset()
    return frozenset({"affair"} if "doing" in slots else {"affair", "exploit", "during", "through"})


def without_asides(wording: str, weak: frozenset[str]) -> str:
    def reworded(aside: re.Match[str]) -> str:
        if not any(slot in aside[0] for slot in weak):
            return aside[0]
        return " for months" if "since" in aside[0] else ""

    return _ASIDE.sub(reworded, wording)
