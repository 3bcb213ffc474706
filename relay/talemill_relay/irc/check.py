"""`talemill-relay check`, for an IRC network. It joins nothing, so no channel sees it."""

from talemill_core.text.strings import listed
from talemill_relay.adapter import Finding
from talemill_relay.config import IrcConfig
from talemill_relay.irc.link import Link
from talemill_relay.irc.wire import LinkLost


async def check(config: IrcConfig) -> list[Finding]:
    link = Link(config)
    try:
        await link.open()
    except LinkLost as lost:
        return [Finding(False, str(lost))]
    finally:
        await link.leave()
    security = "with verified TLS" if config.tls else "without TLS"
    name = link.login.account or config.sasl_user
    account = f", logged in as {name}" if name else ", showing cert_file" * bool(config.cert_file)
    findings = [Finding(True, f"connected to {config.host} {security}{account}")]
    if not link.roster.is_me(config.nick):
        findings.append(
            Finding(True, f"{config.nick} is taken; it will be claimed once it is free")
        )
    if link.knows_accounts:
        findings.append(Finding(True, "players are known by their accounts"))
    findings.append(_organisers(config, has_accounts=link.knows_accounts))
    channels = listed(setting.split()[0] for setting in config.channels)
    return [*findings, Finding(True, f"will join {channels or 'no channel'}")]


def _organisers(config: IrcConfig, *, has_accounts: bool) -> Finding:
    ways = ["whoever gives the password"] if config.organiser_password_file else []
    ways += config.organisers if has_accounts else []
    if ways:
        return Finding(True, f"the organisers are {listed(ways)}")
    if config.organisers:
        cure = "Set organiser_password_file"
        return Finding(False, f"no accounts here, so `organisers` lets nobody organise. {cure}")
    return Finding(
        True,
        "channel operators organise, but can't reveal or purge. Any stranger may be one after "
        "the server restarts, so set organiser_password_file",
    )
