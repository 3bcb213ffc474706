"""One message's turn at a campaign."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from random import SystemRandom

from msgspec.structs import replace

from talemill_core.features.group import amendments, recording, secrets
from talemill_core.features.group.feature import MORE
from talemill_core.features.sharing import SHARING
from talemill_core.kernel.command import Access, Request
from talemill_core.kernel.context import Caller
from talemill_core.kernel.play import in_character
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Role, Span, line, prose
from talemill_relay.adapter import Answer, Message
from talemill_relay.addressing import after_name
from talemill_relay.parts import MOST_PARTS, Part, Post, is_foreign, source_of
from talemill_relay.publishing import replies
from talemill_relay.seating import Seat

log = logging.getLogger(__name__)

_DICE = SystemRandom()
HOW_TO_ORGANISE = (
    "On IRC, send `organise PASSWORD` to me privately. If others have just seen the password, have "
    "it changed. On Matrix, the organisers are the room's moderators."
)
_POST_ENDS_TURN = (
    "That post ends your turn. If it was only chatter, `undo` gives the turn back; "
    "start chatter with (( to keep it out."
)

# What each part yields: its answer, or the reading that will make one after the turn is over.
Pending = Answer | Callable[[], Answer] | None


class Turn:
    """Made on the event loop and used on a worker thread. A refusal becomes its part's answer."""

    def __init__(self, seat: Seat, message: Message, caller: Caller, *, privately: bool) -> None:
        self._seat = seat
        self._campaign, self._pager = seat.shared.campaign, seat.linked.pager
        self._message, self._player = message, message.player
        self._caller = caller
        self._privately = privately
        self._members = seat.linked.member_ids()
        self._bot_names = list(seat.linked.adapter.bot_names())

    def play(self, parts: Sequence[Part | None]) -> list[Pending]:
        """None stands for a part that is skipped, so that the rest keep their sources."""
        self._begin()
        sources = [source_of(self._message.source, number) for number in range(len(parts))]
        played = self._campaign.ledger.sources
        reached = max((at for at, source in enumerate(sources) if source in played), default=0)
        answers = []
        for at, (part, source) in enumerate(zip(parts, sources, strict=True)):
            # After a crash, what was refused must not be played now that later parts have been.
            step = _passed_over(part) if at < reached and source not in played else part
            if len(parts) > 1 and isinstance(step, Request) and step.command.words == "export":
                step = Refusal("Send `export` in a message of its own.")
            answers.append(self.guarded(partial(self._play, step, source)))
        return answers

    def amend(self, read: Callable[[], list[Part]]) -> list[Pending]:
        """Follow an edit or a deletion. It is empty if this campaign has nothing of the message."""
        self._begin()
        try:
            self._campaign.refresh()
            find = self._campaign.archive.played_from
            sources = (source_of(self._message.amends, number) for number in range(MOST_PARTS))
            found = {at: entry for at, one in enumerate(sources) if one and (entry := find(one))}
            parts = read() if found else []
        except Refusal as refusal:
            return [self.refuse(str(refusal))]
        rewrite = amendments.Rewrite(
            list(found.values()),
            [part.text for part in parts if isinstance(part, Post)],
            [part for part in parts if isinstance(part, Request)],
        )
        follow = (
            partial(amendments.revision, rewrite) if self._message.text else amendments.deletion
        )
        return [
            self.guarded(partial(self._move, follow(entry), source_of(self._message.source, at)))
            for at, entry in found.items()
        ]

    def guarded(self, step: Callable[[], Pending]) -> Pending:
        try:
            return step()
        except Refusal as refusal:
            # Only now is `foo -4` known to name no track.
            is_ours = not is_foreign(refusal) or self._privately or self._names_the_bot()
            return self.refuse(str(refusal)) if is_ours else None
        except Exception:
            log.exception("%s: a command from %s failed", self._caller.actor.place, self._player.id)
            return self.refuse(
                "Something went wrong on my side. `log` shows whether that was recorded."
            )

    def refuse(self, reason: str) -> Answer:
        if self._privately:
            return Answer(private=self._pager.rows([prose(reason)]))
        return Answer(public=self._remark(reason))

    def tell(self, lines: Iterable[Line]) -> Answer:
        """Answer where they asked."""
        if self._privately:
            return self._pager.privately(self._player, lines)
        return self._pager.aloud(self._player, self._name(), lines, move=False)

    def _names_the_bot(self) -> bool:
        lines = self._message.text.split("\n")
        return any(after_name(one.strip(), self._bot_names) is not None for one in lines)

    def _begin(self) -> None:
        with suppress(Refusal):  # whatever needs the campaign is then refused likewise
            self._campaign.refresh()
            self._seat.linked.call_roll(self._members, self._campaign.ledger)

    def _play(self, part: Part | None, source: bytes | None) -> Pending:
        if part is None:
            return None
        if isinstance(part, Refusal):
            return self.refuse(str(part))
        if isinstance(part, Post):
            return self._post(part, source)
        if part.command.access is Access.LOOK:
            return self._look(part)
        if part.command is secrets.secret:
            return self._secret(part, source)
        if self._privately:
            raise Refusal(secrets.advice_in_private(part))
        return self._move(part, source)

    def _post(self, post: Post, source: bytes | None) -> Answer | None:
        request = recording.post(post.text, is_action=self._message.is_action)
        if request and recording.has_dice(post.text):
            return self._move(request, source)
        if request:
            keep = partial(self._move, request, source)
            if self._seat.recorder.record(self._caller, self._message.sent_at, keep):
                return Answer(public=self._remark(_POST_ENDS_TURN))
        return None

    def _look(self, request: Request) -> Callable[[], Answer]:
        command = request.command
        if command is MORE:
            return partial(self._pager.more, self._player, privately=self._privately)
        if command is secrets.ORGANISE:
            raise Refusal(HOW_TO_ORGANISE)
        if command.words == "catchup":
            return self._catch_up(request)
        if command in SHARING.commands:
            settings, name = self._seat.shared.settings, self._name()
            return replies.answer(
                request, self._campaign, settings, self._pager, name, privately=self._privately
            )
        look = self._campaign.look(request, self._caller, _DICE)
        if command.is_private:
            return lambda: self._confide(look().lines, secret=True)
        return lambda: self.tell(look().lines)

    def _catch_up(self, request: Request) -> Callable[[], Answer]:
        who, campaign, linked = self._player.id, self._campaign, self._seat.linked
        campaign.refresh()
        marks = [room.marks for room in (linked, *self._seat.neighbours)]
        since = max(one.caught_up.get(who, 0) for one in marks)
        since = linked.marks.catch_up(who, self._message.source, since, campaign.ledger.last_id)
        shown = [span for one in marks for span in (one.shown or {}).get(who, ())]
        has_page = self._seat.shared.settings.has_pages()
        caller = replace(self._caller, caught_up=since, shown=shown, has_story_page=has_page)
        look = campaign.look(request, caller, _DICE)
        linked.save_marks()
        take_back = partial(linked.marks.take_back_catch_up, who, since)
        return lambda: replace(self._confide(look().lines, secret=False), on_refusal=take_back)

    def _secret(self, request: Request, source: bytes | None) -> Answer | None:
        try:
            return self._move(request, source)
        except Refusal as refusal:  # which may name a secret clock
            why = [prose(str(refusal))]
            return self._confide(why, secret=True, remark="Not played. I have said why privately.")

    def _move(self, request: Request, source: bytes | None) -> Answer | None:
        reply, entry = self._campaign.play(request, self._caller, _DICE, source)
        if entry is None:
            return None
        marks = self._seat.linked.marks
        if marks.seen == entry.id - 1:
            marks.seen = entry.id
        if entry.event.table_talk:
            marks.display(entry.id)
            return None
        answer = self._pager.aloud(
            self._player, self._name(), reply.lines, move=True, highlights=reply.highlights
        )
        if not answer.private:  # or else the room has had only the gist
            marks.display(entry.id)
        if not (self._privately or entry.event.housekeeping):
            marks.has_read_the_room(self._player.id, entry.id)
        if hidden := entry.event.private_answer(entry.id):
            answer = replace(
                self._pager.privately(self._player, hidden, secret=True), public=answer.public
            )
        return replace(answer, move=True)

    def _confide(
        self, lines: Iterable[Line], *, secret: bool, remark: str = "sent privately."
    ) -> Answer:
        answer = self._pager.privately(self._player, lines, secret=secret)
        return answer if self._privately else replace(answer, public=self._remark(remark))

    def _remark(self, text: str) -> list[Line]:
        return self._pager.rows([line(self._name(), ": ", *prose(text))])

    def _name(self) -> Span:
        return Role.NAME(in_character(self._caller.actor, self._campaign.ledger.game).label)


def _passed_over(part: Part | None) -> Part | None:
    if isinstance(part, Request) and part.command.access is not Access.LOOK:
        return Refusal(f"`{part.command.words}` was not played.")
    return None if isinstance(part, Post) else part
