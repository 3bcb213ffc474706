"""How the party stands in a place, by what is believed there."""

from talemill_core.kernel.game import Exploit, Game, Place, Story
from talemill_core.text.reply import Role, Span

UNKNOWN = "unknown"
_BY_PROMISE = {
    "power": "admired",
    "loot": "admired",
    "guilt": "wanted",
    "sham": "mocked",
    "sponsor": "feared",
    "tie": "mocked",
    "credit": "mocked",
    "revenge": "pitied",
    "uncanny": "feared",
    "not_dead": "pitied",
}
_AWESOME = 3  # mouths, after which a power frightens people
_ROLES = {"admired": Role.YES, "wanted": Role.NO, "feared": Role.ALERT, UNKNOWN: Role.FAINT}


def talk_in(game: Game, place: Place) -> list[tuple[Exploit, Story]]:
    """The biggest lie first, and then the latest."""
    held = reversed([(game.exploits[key], story) for key, story in place.stories.items()])
    return sorted((pair for pair in held if not pair[0].retired), key=lambda pair: -pair[1].size)


def standing_in(game: Game, place: Place) -> str:
    if not (talk := talk_in(game, place)):
        return UNKNOWN
    exploit, story = talk[0]
    promise = story.claim.promise if story.claim else ""
    if promise == "power" and story.size >= _AWESOME:
        return "feared"
    return _BY_PROMISE.get(promise, exploit.standing)


def show_standing(standing: str) -> Span:
    return _ROLES.get(standing, Role.ANSWER)(standing)
