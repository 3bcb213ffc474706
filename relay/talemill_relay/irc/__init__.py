"""The IRC adapter."""

import sys
from types import ModuleType

# Only the library's blocking reactor has a scheduler, whose calendars would take 2 MiB of memory.
_no_scheduler = ModuleType("irc.schedule")
vars(_no_scheduler).update(DefaultScheduler=None)
sys.modules.setdefault("irc.schedule", _no_scheduler)
