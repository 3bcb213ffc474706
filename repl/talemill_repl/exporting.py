"""The `export` command: which format, how much of the journal, and where to."""

from collections.abc import Iterator

from talemill_core.kernel.pages import newest_first
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Reply, Role, line
from talemill_core.text.strings import counted
from talemill_repl.paths import new_file, typed_path
from talemill_repl.session import Session
from talemill_saves import exports, history_json
from talemill_saves.campaign import Campaign


def export(session: Session, form: str, options: str, text: str, force: str) -> Reply:
    path, story, secrets = typed_path(text), "story" in options, "secrets" in options
    if story and form == "json":
        raise Refusal("JSON holds the whole history. For the story alone, export markdown or html.")
    campaign = session.campaign_to_copy()
    campaign.refresh()
    private = secrets or form == "json"
    with new_file(path, session.store, campaign, force=bool(force), private=private) as file:
        file.writelines(piece.encode() for piece in _pieces(campaign, form, story, secrets))
    lines = [line("Wrote ", Role.NAME(str(path)))]
    if form == "json" and not secrets and (sealed := _sealed_secrets(campaign)):
        left_out = f"It leaves out {counted(sealed, 'unrevealed secret')}. To keep everything: "
        lines.append(line(left_out, Role.COMMAND("export json secrets PATH")))
    return Reply(lines, {"path": str(path)})


def _pieces(campaign: Campaign, form: str, story: bool, secrets: bool) -> Iterator[str]:
    if form == "json":
        return history_json.write(campaign.archive, campaign.name, secrets=secrets)
    book = exports.Book(campaign.name, campaign.ledger.game, campaign.archive, story, secrets)
    return exports.write(form, book)


def _sealed_secrets(campaign: Campaign) -> int:
    return sum(page.entry.event.is_sealed for page in newest_first(campaign.archive))
