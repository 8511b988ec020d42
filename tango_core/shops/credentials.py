"""A platform's secrets: from the environment or the system keyring, and never in Tango's own files."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from tango_core.domain.errors import AccessRefused
from tango_core.domain.syncing import Platform
from tango_core.store.links import Link

_SERVICE = "Tango"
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


def secrets_for(platform: Platform, link: Link) -> Secrets:
    """The link's own come first, since the environment's may be another shop's."""
    import keyring

    try:
        with _keyring_faults(platform):
            saved = keyring.get_password(_SERVICE, entry_for(link))
    except AccessRefused:
        if from_environment(platform) is None:
            raise
        saved = None
    if saved is None and (secrets := from_environment(platform)) is not None:
        return secrets
    if saved is None:
        raise AccessRefused(
            f"The keyring has no credentials for {link.account_name}. Run `tango link {platform.name}` "
            f"again, or set {variables_of(platform)}."
        )
    return dict(json.loads(saved))


def save_secrets(platform: Platform, link: Link, secrets: Secrets) -> None:
    import keyring

    with _keyring_faults(platform):
        keyring.set_password(_SERVICE, entry_for(link), json.dumps(secrets))


def forget_secrets(link: Link) -> None:
    import keyring
    from keyring.errors import KeyringError

    with suppress(KeyringError):
        keyring.delete_password(_SERVICE, entry_for(link))


def entry_for(link: Link) -> str:
    """With the address, so that a shop file from elsewhere cannot send saved secrets to another host."""
    return f"{link.platform} {link.url} {link.account_id}"


@contextmanager
def _keyring_faults(platform: Platform) -> Iterator[None]:
    from keyring.errors import KeyringError

    try:
        yield
    except KeyringError as error:
        raise AccessRefused(
            f"This computer's keyring is missing or locked, and Tango keeps secrets nowhere else. "
            f"Unlock it, or set {variables_of(platform)}."
        ) from error
