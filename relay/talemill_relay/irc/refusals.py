"""The ways in which a server refuses a message, and what its reader can do about each."""

from typing import NamedTuple

# A limit on new targets, which eases with time: ircu's, and Solanum's.
_PASSING = ("439", "707")
_ACCOUNTS_ONLY = "you take them only from people with an account. Type /mode {nick} -R"
_CURES = {
    "477": _ACCOUNTS_ONLY,
    "486": _ACCOUNTS_ONLY,
    "531": "the server does not allow them. Check your user modes, or ask whoever runs it",
    "716": "you take them only from people whom you accept. Type /accept {bot}",
}
_LIMITED = "the server limits how many people I may write to. Send me any private message"

REFUSALS = (*_PASSING, *_CURES)


class MessageRefusal(NamedTuple):
    numeric: str
    target: str  # a nick or a channel

    @property
    def will_pass(self) -> bool:
        return self.numeric in _PASSING

    def cure(self, bot: str) -> str:
        return _CURES.get(self.numeric, _LIMITED).format(nick=self.target, bot=bot)
