"""A room's own campaigns: the one that the config gives it, and those started from chat."""

import logging
from zlib import crc32

import msgspec
from msgspec.structs import replace

from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import pick
from talemill_core.text.reply import Line, Role, joined, line, prose
from talemill_core.text.strings import fold, quote, within
from talemill_relay.naming import new_campaign
from talemill_saves import files
from talemill_saves.errors import refusing
from talemill_saves.store import CampaignStore, valid_name

log = logging.getLogger(__name__)

MOST_CAMPAIGNS = 10
_LONGEST_TITLE = 60


class _Saved(msgspec.Struct, frozen=True):
    started: dict[str, str] = {}  # each title, with the name of its file
    playing: str = ""  # a title; any other means the config's campaign
    switched_by: str | None = None  # the message's source, as it may be delivered again


class CampaignList:
    """Players know a campaign by its title. Its file has a random name, so that no title can reach
    another room's campaign, or tell that there is one.
    """

    def __init__(self, store: CampaignStore, home: str, place: str) -> None:
        self._store = store
        self._home = home
        folder = store.folder / "relay" / "campaign-lists"
        self._path = folder / f"{home}.{crc32(place.encode()):08x}.json"
        self._saved = _Saved()
        try:
            self._saved = msgspec.json.decode(self._path.read_bytes(), type=_Saved)
        except FileNotFoundError:
            pass
        except (OSError, msgspec.DecodeError, RecursionError):
            log.error("%s: can't read %s, so it plays %s", place, self._path, home)

    @property
    def names(self) -> dict[str, str]:
        """By title."""
        return {self._home: self._home} | self._saved.started

    @property
    def title(self) -> str:
        """Of the one in play."""
        return self._saved.playing if self._saved.playing in self.names else self._home

    def others(self) -> list[str]:
        """The names of those that are not in play, and whose files are there."""
        idle = (name for title, name in self.names.items() if title != self.title)
        return [name for name in idle if self._store.has(name)]

    def show(self) -> list[Line]:
        titles = (Role.NAME(one + " (in play)" * (one == self.title)) for one in self.names)
        count = f"That is {len(self.names)} of {MOST_CAMPAIGNS}. "
        return [
            line("This room's campaigns: ", *joined(titles, "; ")),
            prose(count + "`campaign open NAME` switches, and `campaign new NAME` starts one."),
        ]

    def was_switched_by(self, source: str | None) -> bool:
        return source is not None and source == self._saved.switched_by

    def start(self, typed: str, source: str | None) -> None:
        title = valid_name(within(typed, _LONGEST_TITLE, "A campaign's name"))
        if fold(title) in map(fold, self.names):
            raise Refusal(f"This room has {quote(title)} already: `campaign open {title}`")
        # Whoever runs the relay makes room by deleting a file.
        started = {one: name for one, name in self._saved.started.items() if self._store.has(name)}
        if len(started) + 1 >= MOST_CAMPAIGNS:
            raise Refusal(
                f"A room can have {MOST_CAMPAIGNS} campaigns. Whoever runs me can delete one."
            )
        campaign = self._store.open(new_campaign(title, self._store))
        self._save(_Saved(started | {title: campaign.name}, title, source))

    def open(self, typed: str, source: str | None) -> None:
        title = pick(typed, {one: one for one in self.names}, "campaign")
        if title == self.title:
            raise Refusal(f"This room is playing {quote(title)} already.")
        self._store.get(self.names[title]).refresh()  # which refuses one that is gone
        self._save(replace(self._saved, playing=title, switched_by=source))

    def _save(self, saved: _Saved) -> None:
        with refusing("save this room's choice of campaign"):
            files.make_private_folder(self._path.parent.parent)
            files.make_private_folder(self._path.parent)
            with files.writing(self._path) as file:
                file.write(msgspec.json.encode(saved))
        self._saved = saved
