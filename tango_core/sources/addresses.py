"""The address of a platform, as a merchant types it."""

from collections.abc import Callable
from ipaddress import ip_address
from urllib.parse import urlsplit

from tango_core.domain.advice import option
from tango_core.domain.errors import BadRequest, NotAllowed


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def secure_address(typed: str, example: str, is_the_platform: Callable[[str], bool] = bool) -> str:
    """HTTPS, unless it is this computer. Errors do not repeat the address, which may hold a secret."""
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"https://{typed}")
        host, usable = parts.hostname or "", parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        usable = False
    if not (usable and host and typed.isprintable() and " " not in typed):
        raise BadRequest(f"Give the shop's address with {option('url')}, such as {example}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise BadRequest(f"The address takes no password, ? or #. Give it as {example}.")
    if not is_loopback(host):
        if parts.scheme != "https":
            raise NotAllowed("Credentials would travel unencrypted. Use the shop's https:// address.")
        if not is_the_platform(host):
            raise BadRequest(f"Credentials are sent only to the platform itself, such as {example}.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"
