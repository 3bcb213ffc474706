"""A rumor as it is saved: the deed as it was read, and the lies that now stand on it."""

from talemill_core.kernel.record import Record

# The forms of a deed.
ACTION = "action"  # the party, or one of it, did something
EVENT = "event"  # somebody or something else did
HABIT = "habit"  # a boast in the present tense
TITLE = "title"  # a phrase with no verb, which is kept in `object`
QUOTED = "quoted"  # anything else


class Deed(Record, frozen=True):
    """What really happened, and its reading.

    The third-person sentence is `lead`, `doer`, `act`, `object`, `tail` and `rest`, in that order.
    """

    is_derived = True

    truth: str
    form: str = QUOTED
    doer: str = ""
    act: str = ""
    object: str = ""
    count: int = 0  # how many `object` says there were, or 0
    place: str = ""  # as it stands in `tail`
    tail: str = ""  # what follows the object in the first clause
    rest: str = ""  # the later clauses, with the space or punctuation that joins them on
    grave: bool = False
    kind: str = ""  # a key of acts.toml, or empty
    lead: str = ""  # an opening phrase, such as "after a long chase,"
    boast: bool = False

    @property
    def clause(self) -> str:
        """The first clause, without its doer."""
        return " ".join(filter(None, (self.act, self.object, self.tail)))

    @property
    def predicate(self) -> str:
        """All that follows the doer."""
        return self.clause + self.rest

    @property
    def is_disguise(self) -> bool:
        """Whether the object is only what the doer passed for."""
        return self.act.endswith((" as", " be"))


class Lie(Record, frozen=True):
    """One changed fact.

    `wording` is its short form, with slots for the deed's words and for its own `details`.
    `key` finds its larger form and its job in the word lists, and nothing fails if they are gone.
    """

    question: str  # which fact it changed, such as "the means"
    phrase: str
    wording: str
    details: tuple[tuple[str, str], ...] = ()
    promise: str = ""  # only the first lie has one
    key: str = ""
    size: int = 0  # the mouths that have told a first lie, or the number that a count has reached


class Claim(Record, frozen=True):
    """A story as it is now told. The first lie is the one that the others enlarge."""

    is_derived = True

    deed: Deed
    lies: tuple[Lie, ...] = ()

    @property
    def promise(self) -> str:
        """One of PROMISES, or empty while the story is true."""
        return self.lies[0].promise if self.lies else ""

    @property
    def phrases(self) -> tuple[str, ...]:
        return tuple(lie.phrase for lie in self.lies)


# The slots of a lie that hold a person from its deed.
PERSONS = frozenset({"person", "victim", "friend"})

PROMISES = (
    "power",  # they have something that works wonders
    "loot",  # they have a fortune hidden away
    "guilt",  # they did a great wrong
    "sham",  # they are frauds
    "sponsor",  # they work for somebody in secret
    "tie",  # one of them is somebody's lover
    "credit",  # a rival really did it, and there is a quarrel
    "revenge",  # it is not over, and something is coming for them
    "uncanny",  # they left something impossible behind
    "not_dead",  # somebody who was lost is alive
)
