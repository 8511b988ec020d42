"""The system keyring, which a computer may lack."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tango_core.domain.errors import AccessRefused

_SERVICE = "Tango"


class KeyringLocked(AccessRefused):
    """There is one, but it does not answer."""


def saved_secret(entry: str) -> str | None:
    import keyring

    with _reaching():
        return keyring.get_password(_SERVICE, entry)
    return None


def save_secret(entry: str, secret: str) -> bool:
    """False where there is no keyring."""
    import keyring

    with _reaching():
        keyring.set_password(_SERVICE, entry, secret)
    # A keyring that has been switched off takes anything and keeps nothing.
    return saved_secret(entry) == secret


def forget_secret(entry: str) -> bool:
    """False if it may still be there."""
    import keyring

    with suppress(KeyringLocked), _reaching():
        keyring.delete_password(_SERVICE, entry)
    with suppress(KeyringLocked):
        return saved_secret(entry) is None
    return False


@contextmanager
def _reaching() -> Iterator[None]:
    from keyring.errors import KeyringError, NoKeyringError

    # Linux keyrings are reached over D-Bus, whose address clients do not pass on to their servers.
    if sys.platform == "linux" and os.access(bus := f"/run/user/{os.getuid()}/bus", os.W_OK):
        os.environ.setdefault("DBUS_SESSION_BUS_ADDRESS", f"unix:path={bus}")
    try:
        yield
    except NoKeyringError:
        pass
    except KeyringError:
        raise KeyringLocked(
            "This computer's keyring is locked or out of reach, so unlock it and try again."
        ) from None
