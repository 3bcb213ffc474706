"""Fitting a reply to a room: in the room if it is short, and otherwise a page at a time."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Role, Span, line, prose
from talemill_core.text.strings import counted
from talemill_relay.adapter import Answer, Player, RoomAdapter

_MOST_ROWS = 400  # of one reply, over all its pages
_READERS_KEPT = 20


class _Rest(NamedTuple):
    rows: Sequence[Line]
    private: bool
    secret: bool = False


class Pager:
    """Cuts one room's replies into pages, and holds the rest for `more`."""

    def __init__(self, adapter: RoomAdapter) -> None:
        self._adapter = adapter
        self._rests: dict[tuple[str, str | None], _Rest] = {}

    def rows(self, lines: Iterable[Line]) -> list[Line]:
        """Bounded, since `log all` may be a million lines."""
        rows = list(
            islice((row for one in lines for row in self._adapter.rows(one)), _MOST_ROWS + 1)
        )
        if len(rows) > _MOST_ROWS:
            rows[_MOST_ROWS:] = [
                prose("It goes on. `log from ID` or a narrower `find` has the rest.")
            ]
        return rows

    def aloud(
        self,
        player: Player,
        name: Span,
        lines: Iterable[Line],
        *,
        move: bool,
        highlights: Sequence[Line] = (),
    ) -> Answer:
        whole = list(lines) if highlights else []
        source = iter(whole or lines)
        first = next(source, ())
        others = self.rows(source)
        rows = self.rows([line(name, ": ", *first)]) + others
        if self._adapter.fits_in_room(rows[: self._adapter.page_length(rows)]):
            return Answer(public=self._page(player, _Rest(rows, private=False)))
        if highlights:
            abridged = self._abridged(name, whole, highlights)
            return Answer(abridged, self.privately(player, whole).private)
        # The room gets one row: how it starts and, as a move changes their game, how it ends.
        ending = line(" … ", *others[-1]) if move and others else ()
        lead, *cut_off = self.rows(
            [line(name, Role.FAINT(": (in full privately) "), *first, *ending)]
        )
        lead = line(*lead, "…" * bool(cut_off))
        return Answer([lead], self.privately(player, [first, *others]).private)

    def _abridged(self, name: Span, lines: list[Line], highlights: Sequence[Line]) -> list[Line]:
        """As many highlights as the room has space for, in the order of the reply."""
        shown: list[Line] = []
        for count in range(1, len(highlights) + 1):
            first, *others = [one for one in lines if one in highlights[:count]] or lines[:1]
            rows = self.rows([line(name, Role.FAINT(": (in full privately) "), *first), *others])
            if not self._adapter.fits_in_room(rows):
                return shown or [line(*rows[0], "…")]
            shown = rows
        return shown

    def privately(self, player: Player, lines: Iterable[Line], *, secret: bool = False) -> Answer:
        rest = _Rest(self.rows(lines), private=True, secret=secret)
        return Answer(private=self._page(player, rest), secret=secret)

    def forget(self) -> None:
        self._rests.clear()

    def has_more(self, player: Player) -> bool:
        return (player.id, player.nick_token) in self._rests

    def more(self, player: Player, *, privately: bool) -> Answer:
        if (rest := self._rests.get((player.id, player.nick_token))) is None:
            raise Refusal("There is no more to send.")
        page = self._page(player, rest)
        if rest.private or privately:
            return Answer(private=page, secret=rest.secret)
        return Answer(public=page)

    def _page(self, player: Player, rest: _Rest) -> list[Line]:
        length = self._adapter.page_length(rest.rows)
        page, later = list(rest.rows[:length]), rest.rows[length:]
        reader = (player.id, player.nick_token)
        if later or rest is self._rests.get(reader):
            self._rests.pop(reader, None)
        if later:
            self._rests[reader] = rest._replace(rows=later)
            if len(self._rests) > _READERS_KEPT:
                del self._rests[next(iter(self._rests))]
            page.append(prose(f"{counted(len(later), 'more line')}: say `more`", Role.FAINT))
        return page
