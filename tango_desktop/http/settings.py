"""Where the server listens and what it lets in: from options, else from the environment."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from tango_core import BadRequest
from tango_core.domain.text import clip

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_NAME = re.compile(r"(?:https?://)?(\w[\w.-]*|\[[0-9a-f:.]+\])(?::\d+)?/?", re.ASCII)
_MOST_PER_MINUTE = 1_000_000_000


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    # What the Host and Origin headers may name, on any port.
    names: tuple[str, ...]
    requests_per_minute: int
    failures_per_minute: int


def choose_settings(
    host: str | None = None,
    port: str | None = None,
    allowed_hosts: Sequence[str] = (),
    rate_limit: str | None = None,
    failure_limit: str | None = None,
) -> Settings:
    host = (host or _variable("TANGO_HOST") or "127.0.0.1").strip("[]")
    public = " ".join(allowed_hosts or [_variable("TANGO_ALLOWED_HOSTS")]).replace(",", " ").split()
    limits = range(1, _MOST_PER_MINUTE + 1)
    return Settings(
        host=host,
        port=_number(port, "--port", "PORT", 8000, range(65536)),
        names=tuple(dict.fromkeys([*_LOOPBACK_NAMES, *_own_name(host), *map(_public_name, public)])),
        requests_per_minute=_number(rate_limit, "--rate-limit", "TANGO_RATE_LIMIT", 60_000, limits),
        failures_per_minute=_number(failure_limit, "--failure-limit", "TANGO_FAILURE_LIMIT", 600, limits),
    )


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _number(given: str | None, option: str, variable: str, default: int, allowed: range) -> int:
    source, text = (variable, _variable(variable) or str(default)) if given is None else (option, given)
    with suppress(ValueError):
        if int(text) in allowed:
            return int(text)
    raise BadRequest(
        f"{source} must be a whole number from {allowed[0]} to {allowed[-1]}, not '{clip(text, 40)}'."
    )


def _own_name(host: str) -> list[str]:
    with suppress(ValueError):
        if ip_address(host).is_unspecified:
            return []
    return [in_url(host.lower())]


def _public_name(typed: str) -> str:
    if not (found := _NAME.fullmatch(typed.lower())):
        raise BadRequest(
            f"'{clip(typed, 60)}' cannot be an allowed host, so give each name in full and with no path, "
            "such as tango.example.com."
        )
    return found[1]
