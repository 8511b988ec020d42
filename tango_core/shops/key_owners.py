"""Which address the environment's credentials belong to, since the variables do not say.

Tango remembers a hash of each credential that an address has accepted, and sends it to no other. The
record outlives a link, as the variables may.
"""

import json
import os
from collections.abc import Callable
from hashlib import sha256

from pydantic import TypeAdapter, ValidationError

from tango_core.domain.errors import AccessRefused, BadRequest
from tango_core.domain.links import Platform
from tango_core.shops import locations
from tango_core.shops.credentials import Secrets

_FILE = "credential-hashes.json"
# By platform, then by the hash of an address.
Record = dict[str, dict[str, set[str]]]


def remember(platform: str, url: str, accepted: Secrets | None = None) -> None:
    """Without `accepted`, only that there is a shop there, whose credentials are unknown."""
    with locations.locked(_FILE):
        record = _read()
        keys = record.setdefault(platform, {}).setdefault(_hash(url), set())
        if accepted:
            keys.add(_hash(accepted))
        if record != _read():
            locations.write_whole(locations.data_dir() / _FILE, TypeAdapter(Record).dump_json(record))


def check_before_linking(platform: Platform, url: str, secrets: Secrets) -> None:
    """Whoever links an address with new credentials says that they belong together."""
    owners = _owners(platform, secrets)
    if not _is_settled(platform, url) and owners and _hash(url) not in owners:
        raise _refusal(
            platform, url, "belong to another shop", "Set this shop's own, or unset them to be asked"
        )
    # Should the link fail, they are still in the environment, and must not pass for another's new ones.
    remember(platform.name, url)


def check_before_syncing(
    platform: Platform, url: str, secrets: Secrets, is_alone: Callable[[], bool]
) -> None:
    """New credentials are taken only where no other shop that this folder has met could be meant."""
    owners = _owners(platform, secrets)
    if _is_settled(platform, url) or _hash(url) in owners:
        return
    if owners:
        raise _refusal(platform, url, "belong to another shop", "Set this shop's own")
    if not all(_read().get(platform.name, {}).values()) or not is_alone():
        advice = f"If they are this shop's, run `tango link {platform.name} --shop NAME` once"
        raise _refusal(platform, url, "may be another shop's", advice)


def _is_settled(platform: Platform, url: str) -> bool:
    """By a variable that names the address, or because the platform has one address for everyone."""
    variable = platform.variable("url")
    try:
        if not (named := os.environ.get(variable, "").strip()):
            return not platform.credentials or (not platform.example_url and url == platform.address(""))
        meant = platform.address(named)
    except BadRequest as error:
        if not named:
            return False
        raise BadRequest(f"Correct {variable}. {error}") from None
    if meant != url:
        raise AccessRefused(
            f"{variable} says that the environment's credentials are for {meant}, "
            f"so they were not sent to {url}."
        )
    return True


def _refusal(platform: Platform, url: str, whose: str, advice: str) -> AccessRefused:
    return AccessRefused(
        f"The {platform.title} credentials in the environment {whose}, so they were not sent to {url}. "
        f"{advice}, or name their address in {platform.variable('url')}."
    )


def _owners(platform: Platform, secrets: Secrets) -> set[str]:
    return {address for address, keys in _read().get(platform.name, {}).items() if _hash(secrets) in keys}


def _hash(value: str | Secrets) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _read() -> Record:
    try:
        return TypeAdapter(Record).validate_json((locations.data_dir() / _FILE).read_bytes())
    except (OSError, ValidationError):
        return {}
