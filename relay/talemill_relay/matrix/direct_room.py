"""A direct chat with one player. It has no campaign, and reaches those of the rooms they are in."""

from collections.abc import Callable, Sequence

from talemill_core.text.reply import Line, prose
from talemill_relay.adapter import Message, Player
from talemill_relay.hub import Membership
from talemill_relay.matrix.account import Account
from talemill_relay.matrix.conversation import Conversation
from talemill_relay.matrix.events import MessageText
from talemill_relay.matrix.game_room import GameRoom
from talemill_relay.matrix.records import Origin, RoomRecord
from talemill_relay.matrix.sender import Sender


class DirectRoom(Conversation):
    def __init__(
        self,
        account: Account,
        sender: Sender,
        record: RoomRecord,
        games: Callable[[], Sequence[GameRoom]],
    ) -> None:
        super().__init__(account, sender, record)
        self._games = games
        self._last_game: GameRoom | None = None

    @property
    def is_backed_up(self) -> bool:
        game = self._last_game
        is_served = game in self._games()
        return self.outbox.is_full or bool(game and is_served and game.is_backed_up)

    def greeting(self) -> list[Line]:
        return [
            prose("From now on I take `secret roll d20`, `secret ask …` and looks such as `log`."),
            prose("A direct chat has no campaign: they go to a game room that we are both in."),
        ]

    async def hear(self, origin: Origin, said: MessageText) -> None:
        sender = origin.sender
        if sender != self.record.partner or said.is_action:
            return
        games = {game.room: game for game in self._games()}
        memberships = [
            Membership(room, player)
            for room, game in games.items()
            if (player := game.player(sender))
        ]
        player = Player(sender, self.state.display_name(sender))
        message = Message(player, said.text, origin.sent_at, origin.event_id, amends=origin.amends)
        room, answer = await self.account.hub.hear_privately(message, memberships)
        if answer is None:
            return
        if room and answer.public:
            self._last_game = game = games[room]
            game.outbox.reply(origin, answer.public)
            await self.account.records.save(game.record)
        self.outbox.reply_privately(origin, answer.private)
