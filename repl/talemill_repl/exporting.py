"""The `export` command: which format, how much of the journal, and where to."""

import re
from collections.abc import Iterator
from itertools import takewhile

from talemill_core.features.group.secrets import Secret
from talemill_core.kernel.pages import newest_first
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon
from talemill_core.text.reply import Reply, Role, line
from talemill_core.text.strings import counted, fold, listed, nearest
from talemill_repl.paths import new_file, take_force, typed_path
from talemill_repl.session import Session
from talemill_saves import history_json
from talemill_saves.campaign import Campaign

_FORMATS = ("markdown", "html", "lonelog", "json")
_BY_SUFFIX = {"md": "markdown", "html": "html", "htm": "html", "json": "json"}
_OPTIONS = ("story", "secrets")
_ENDS_IN_SUFFIX = re.compile(r"\.\w+\W?$")


def export(session: Session, rest: str) -> Reply:
    rest, force = take_force(after_colon(rest))
    options, rest = _take_options(rest)
    form, rest = _take_format(rest)
    path = typed_path(rest, f"export {form} story PATH" if options else f"export {form} PATH")
    story, secrets = "story" in options, "secrets" in options
    if story and form == "json":
        raise Refusal("JSON holds the whole history. For the story alone, export markdown or html.")
    campaign = session.campaign_to_copy()
    campaign.refresh()
    private = secrets or form == "json"
    with new_file(path, session.store, campaign, force=force, private=private) as file:
        file.writelines(piece.encode() for piece in _pieces(campaign, form, story, secrets))
    lines = [line("Wrote ", Role.NAME(str(path)))]
    if form == "json" and not secrets and (sealed := _sealed_secrets(campaign)):
        left_out = f"It leaves out {counted(sealed, 'unrevealed secret')}. To keep everything: "
        lines.append(line(left_out, Role.COMMAND("export json secrets PATH")))
    return Reply(lines, {"path": str(path)})


def _take_options(rest: str) -> tuple[set[str], str]:
    """Around the format, or after a file's suffix: `dark secrets` is a path, and no request."""
    words = rest.split()
    options = set()
    for at in (0, 0, 1, 1):
        if words[1:] and fold(words[at]) in _OPTIONS:
            options.add(fold(words.pop(at)))
    closing = list(takewhile(_OPTIONS.__contains__, map(fold, reversed(words))))
    before = words[: len(words) - len(closing)]
    if before and _ENDS_IN_SUFFIX.search(before[-1]):
        words, options = before, options | set(closing)
    return options, " ".join(words)


def _take_format(rest: str) -> tuple[str, str]:
    word, _, after = rest.partition(" ")
    form = _BY_SUFFIX.get(fold(word).rstrip(":"), fold(word).rstrip(":"))
    if form in _FORMATS:
        return form, after
    meant = nearest(word, _FORMATS) if after else None
    if not meant and "." in rest and (form := _BY_SUFFIX.get(fold(rest.rpartition(".")[2]), "")):
        return form, rest
    advice = f"Did you mean {meant}?" if meant else f"Choose {listed(_FORMATS, 'or')}."
    raise Refusal(f"Say the format, as in `export html tale.html`. {advice}")


def _pieces(campaign: Campaign, form: str, story: bool, secrets: bool) -> Iterator[str]:
    if form == "json":
        return history_json.write(campaign.archive, campaign.name, secrets=secrets)
    from talemill_saves import exports

    book = exports.Book(campaign.name, campaign.ledger.game, campaign.archive, story, secrets)
    return exports.write(form, book)


def _sealed_secrets(campaign: Campaign) -> int:
    events = (page.entry.event for page in newest_first(campaign.archive))
    return sum(isinstance(event, Secret) and not event.shown for event in events)
