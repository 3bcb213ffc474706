"""Retellings of a deed, and the patrons who believe them. docs/retellings.md explains how."""

from talemill_core.retelling.names import Names
from talemill_core.retelling.patrons import Patron, draw_patron
from talemill_core.retelling.teller import retell

__all__ = ["Names", "Patron", "draw_patron", "retell"]
