"""A platform's secrets: from the environment or the system keyring, and never in Tango's own files."""

import json
import os
from collections.abc import Mapping

from tango_core.domain.errors import AccessRefused
from tango_core.domain.links import Platform
from tango_core.shops.keyrings import save_secret, saved_secret
from tango_core.store.links import Link

Secrets = dict[str, str]


def variables_of(platform: Platform) -> str:
    return ", or ".join(" and ".join(map(platform.variable, kind)) for kind in platform.credentials)


def from_environment(platform: Platform) -> Secrets | None:
    given = {
        name: os.environ.get(platform.variable(name), "") for kind in platform.credentials for name in kind
    }
    return one_kind(platform, given) if any(map(str.strip, given.values())) or not given else None


def one_kind(platform: Platform, given: Mapping[str, str]) -> Secrets:
    """The first kind of credential that is complete."""
    for kind in platform.credentials or [{}]:
        secrets = {name: given.get(name, "").strip() for name in kind}
        if not all(secrets.values()):
            continue
        for name, secret in secrets.items():
            # The HTTP library would quote such a secret in its error.
            if not all("!" <= character <= "~" for character in secret):
                raise AccessRefused(
                    f"The {kind[name].lower()} holds a space or an odd character. Copy it again."
                )
        return secrets
    wanted = ", or ".join(" and ".join(kind.values()) for kind in platform.credentials)
    raise AccessRefused(
        f"{platform.title} needs: {wanted}. In the environment, that is {variables_of(platform)}."
    )


def saved_secrets(link: Link) -> Secrets | None:
    saved = saved_secret(entry_for(link))
    return None if saved is None else dict(json.loads(saved))


def save_secrets(platform: Platform, link: Link, secrets: Secrets) -> None:
    if not save_secret(entry_for(link), json.dumps(secrets)):
        raise AccessRefused(
            "This computer has no keyring, and Tango keeps these secrets nowhere else. "
            f"Set {variables_of(platform)}."
        )


def entry_for(link: Link) -> str:
    """With the address, so that a shop file from elsewhere cannot send saved secrets to another host."""
    return f"{link.platform} {link.url} {link.account_id}"
