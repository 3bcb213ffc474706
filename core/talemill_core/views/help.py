"""Help, drawn from the command table."""

from collections.abc import Iterator, Sequence
from itertools import chain

from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.grammar import Grammar
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import fold, nearest, quote
from talemill_core.views.concepts import CONCEPTS


def help_feature(features: Sequence[Feature]) -> Feature:
    """It explains these features, and itself."""

    @Command(
        "help",
        (Argument("TOPIC", ArgumentKind.WORD, choices=lambda _: _topics(grammar), optional=True),),
        "List the commands, or explain one",
        ("help", "help rumor check", "help cast"),
        aliases=("commands",),
        access=Access.LOOK,
    )
    def show_help(context: Context, topic: str) -> Reply:
        return _help(grammar, context.caller.venue, topic)

    feature = Feature(area="Help", commands=(show_help,))
    grammar = Grammar([*features, feature])
    return feature


def _topics(grammar: Grammar) -> Iterator[Choice]:
    for area, commands in grammar.areas.items():
        yield Choice(area.lower(), _first_words(commands))
    yield from (Choice(names[0], "an idea of the game") for names in CONCEPTS)
    yield from (Choice(command.words, command.summary) for command in grammar.commands)


def _help(grammar: Grammar, venue: Venue, topic: str) -> Reply:
    offered = grammar.offered_in(venue)
    topic = fold(topic).strip("!?").replace("rumour", "rumor")
    if not topic:
        return Reply(_overview(grammar, offered) if venue is Venue.TERMINAL else _for_chat(offered))
    concept = [prose(text) for names, text in CONCEPTS.items() if topic.replace(",", "") in names]
    exact = [one for one in grammar.commands if topic in (one.words, *one.aliases)]
    exact = [one for one in exact if one in offered] or exact
    area = next(
        (
            found
            for name, found in grammar.areas.items()
            if {topic, f"{topic}s"} & {fold(name), *fold(name).split(" and ")}
        ),
        (),
    )
    related = [
        one for one in offered if one in area or one.words.split()[0] == topic.removesuffix("s")
    ]
    if not exact and not related and not concept:
        topics = {name for one in offered for name in (one.words, one.words.split()[0])}
        meant = nearest(topic, [*map(fold, grammar.areas), *sorted(topics), *chain(*CONCEPTS)])
        advice = f"Did you mean `help {meant}`?" if meant else "`help` lists the topics."
        raise Refusal(f"There is no help on {quote(topic)}. {advice}")
    lines = concept + [told for command in exact for told in _explain(command)]
    return Reply(lines + [_headline(command) for command in related if command not in exact])


def _overview(grammar: Grammar, offered: list[Command]) -> Iterator[Line]:
    yield prose("Try `ask likely: is the door locked?` For more on any word below: `help WORD`")
    for area, commands in grammar.areas.items():
        if here := [command for command in commands if command in offered]:
            yield line(
                Role.HEADING(f"{area}: "),
                ", ".join(dict.fromkeys(one.words.split()[0] for one in here)),
            )
    yield line(Role.HEADING("Ideas: "), ", ".join(names[0] for names in CONCEPTS))
    yield line("Phrase a question so that Yes is the most interesting answer.")


def _for_chat(offered: list[Command]) -> Iterator[Line]:
    """Three lines, which IRC lets stand in the channel."""
    words = list(dict.fromkeys(command.words.split()[0] for command in offered))
    yield prose(
        "Try `ask likely: is the door locked?`, `roll 2d6` or `catchup`. For more: `help WORD`"
    )
    yield line(", ".join(words[: len(words) // 2]) + ",")
    yield line(", ".join(words[len(words) // 2 :]))


def _first_words(commands: list[Command]) -> str:
    """`thread (add, close), threads`."""
    families: dict[str, list[str]] = {}
    for command in commands:
        first, _, second = command.words.partition(" ")
        families.setdefault(first, []).append(second)
    return ", ".join(
        f"{first} ({', '.join(filter(None, seconds))})" if any(seconds) else first
        for first, seconds in families.items()
    )


def _headline(command: Command) -> Line:
    return line(Role.COMMAND(command.usage), f"  {command.summary}.")


def _explain(command: Command) -> Iterator[Line]:
    yield _headline(command)
    if command.detail:
        yield prose(command.detail)
    for example in command.examples:
        if example != command.usage:
            yield line(Role.FAINT("  e.g. "), Role.COMMAND(example))
