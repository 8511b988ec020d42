"""This computer's token for each server: in the system keyring or, without one, in an owner-only file.

A token is filed under its server's address, so an edited config cannot send it to another.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from tango_core import AccessRefused
from tango_core.shops import keyrings, locations

TOKEN_VARIABLE = "TANGO_TOKEN"
_FOLDER = "server-tokens"
_DIGESTS = "server-token-digests"


def token_for(url: str, signing_in: bool = False) -> str:
    """A variable outlives the command that it was set for, so it may hold another server's token."""
    given = token_from_environment()
    is_anothers = bool(given) and not signing_in and _is_another_servers(given, url)
    if token := ("" if is_anothers else given) or saved_token(url):
        return token
    if is_anothers:
        raise AccessRefused(
            f"{TOKEN_VARIABLE} holds another server's token, so it was not sent to {url}. Change it or, if "
            f"it is for both, run `tango connect --print --url {url}` once."
        )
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
    return keyrings.saved_secret(_entry(url)) or ""


def save_token(url: str, token: str) -> Path | None:
    """Gives the file, if there is no keyring."""
    in_keyring = keyrings.save_secret(_entry(url), token)
    with locations.folder_faults():
        locations.private_dir(_DIGESTS)
        locations.write_whole(_file(url, _DIGESTS), _digest(token).encode())
        if in_keyring:
            _file(url).unlink(missing_ok=True)
            return None
        locations.private_dir(_FOLDER)
        locations.write_whole(_file(url), token.encode())
    return _file(url)


def forget_token(url: str) -> None:
    for folder in (_FOLDER, _DIGESTS):
        with suppress(OSError):
            _file(url, folder).unlink()
    keyrings.forget_secret(_entry(url))


def _is_another_servers(token: str, url: str) -> bool:
    """By digest, since a keyring cannot be listed."""
    with locations.folder_faults():
        files = (locations.data_dir() / _DIGESTS).glob("*")
        servers = [file for file in files if file.read_bytes() == _digest(token).encode()]
    return bool(servers) and _file(url, _DIGESTS) not in servers


def _entry(url: str) -> str:
    return f"server {url}"


def _file(url: str, folder: str = _FOLDER) -> Path:
    return locations.data_dir() / folder / _digest(url)[:32]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
