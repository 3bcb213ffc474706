"""Where TLS is needed, and its settings for an IRC server."""

import ipaddress
import ssl


def is_loopback(host: str) -> bool:
    """Only there may a password go without TLS."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def client_context(ca_file: str = "", cert_file: str = "") -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=ca_file or None)
    if ca_file:
        # From Python 3.13 this is on, and rejects the CA that a plain `openssl req -x509` makes.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if cert_file:
        context.load_cert_chain(cert_file, password="")  # or OpenSSL would prompt for one
    return context
