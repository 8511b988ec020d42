"""This computer's token for each server: in the system keyring or, without one, in an owner-only file.

A token is filed under its server's address, so an edited config cannot send it to another.
"""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

from tango_core import AccessRefused
from tango_core.shops import locations

TOKEN_VARIABLE = "TANGO_TOKEN"
_SERVICE = "Tango"
_FOLDER = "server-tokens"
_LOCKED = "This computer's keyring is locked or out of reach, so unlock it and try again."


def token_for(url: str) -> str:
    if token := token_from_environment() or saved_token(url):
        return token
    raise AccessRefused(
        f"There is no token for {url}, so set {TOKEN_VARIABLE} or run `tango connect CLIENT --url {url}` "
        "in a terminal."
    )


def token_from_environment() -> str:
    return checked_token(os.environ.get(TOKEN_VARIABLE, ""))


def checked_token(typed: str) -> str:
    # The HTTP library would quote such a token in its error.
    if not all("!" <= character <= "~" for character in typed.strip()):
        raise AccessRefused("The token holds a space or an odd character, so copy it again.")
    return typed.strip()


def saved_token(url: str) -> str:
    with locations.folder_faults(), suppress(FileNotFoundError):
        return checked_token(_file(url).read_text("ascii", "replace"))
    import keyring
    from keyring.errors import KeyringError, NoKeyringError

    _find_session_bus()
    try:
        return keyring.get_password(_SERVICE, _entry(url)) or ""
    except NoKeyringError:
        return ""
    except KeyringError:
        raise AccessRefused(_LOCKED) from None


def save_token(url: str, token: str) -> Path | None:
    """Gives the file, if there is no keyring."""
    in_keyring = _put_in_keyring(url, token)
    with locations.folder_faults():
        if in_keyring:
            _file(url).unlink(missing_ok=True)
            return None
        locations.private_dir(_FOLDER)
        locations.write_whole(_file(url), token.encode())
    return _file(url)


def forget_token(url: str) -> None:
    import keyring
    from keyring.errors import KeyringError

    with suppress(OSError):
        _file(url).unlink()
    _find_session_bus()
    with suppress(KeyringError):
        keyring.delete_password(_SERVICE, _entry(url))


def _put_in_keyring(url: str, token: str) -> bool:
    import keyring
    from keyring.errors import KeyringError, NoKeyringError

    _find_session_bus()
    try:
        keyring.set_password(_SERVICE, _entry(url), token)
        # A keyring that has been switched off takes anything and keeps nothing.
        return keyring.get_password(_SERVICE, _entry(url)) == token
    except NoKeyringError:
        return False
    except KeyringError:
        raise AccessRefused(_LOCKED) from None


def _find_session_bus() -> None:
    """Linux keyrings are reached over D-Bus, whose address clients do not pass on to their servers."""
    if sys.platform == "linux" and os.access(bus := f"/run/user/{os.getuid()}/bus", os.W_OK):
        os.environ.setdefault("DBUS_SESSION_BUS_ADDRESS", f"unix:path={bus}")


def _entry(url: str) -> str:
    return f"server {url}"


def _file(url: str) -> Path:
    return locations.data_dir() / _FOLDER / hashlib.sha256(url.encode()).hexdigest()[:32]
