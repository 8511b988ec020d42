"""Which shops live on PostgreSQL: the one that TANGO_DATABASE_URL names, and those added by address."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tango_core.domain.addresses import DatabaseAddress, database_address
from tango_core.domain.errors import AccessRefused, BadRequest, NotAllowed
from tango_core.domain.identity import digest
from tango_core.shops import keyrings, locations
from tango_core.shops.settings import DEMO

VARIABLE = "TANGO_DATABASE_URL"
# It takes the place of the shop's file, and like it can be read only by its owner.
ADDRESS_FILE = "database.url"
# An empty file for each database that has held a shop.
_SEEN = "databases"


def shop_of_the_environment() -> str | None:
    if (address := _in_environment()) is None:
        return None
    name = address.name
    is_taken = name.casefold() == DEMO or (_folder(name).exists() and not is_same(_saved(name), address))
    return f"{name}-postgresql" if is_taken else name


def address_of(name: str) -> DatabaseAddress | None:
    """None for a shop in a file."""
    return _in_environment() if name == shop_of_the_environment() else _saved(name)


def is_same(one: DatabaseAddress | None, other: DatabaseAddress) -> bool:
    return one is not None and one.place == other.place


def refuse_the_environments(name: str) -> None:
    if name == shop_of_the_environment():
        raise NotAllowed(f"'{name}' is the shop that {VARIABLE} names. Change or unset that instead.")


def save_address(folder: Path, address: DatabaseAddress) -> DatabaseAddress:
    """Its password goes to the keyring or, like a server's token, to a file where there is none."""
    if address.has_password and keyrings.save_secret(_entry(address.place.url), address.url):
        address = replace(address.place, in_keyring=True)
    locations.write_whole(folder / ADDRESS_FILE, f"{address.text}\n".encode())
    return address


def move_password_to_keyring(name: str) -> None:
    """From an earlier version's file, or one saved without a keyring. If it cannot go now, it will later."""
    if (address := _saved(name)) and address.has_password:
        with suppress(OSError, keyrings.KeyringLocked):
            if keyrings.save_secret(_entry(address.place.url), address.url):
                save_address(_folder(name), replace(address.place, in_keyring=True))


def password_file(name: str) -> Path | None:
    """The file with its password, if that is in one."""
    return _folder(name) / ADDRESS_FILE if (address := _saved(name)) and address.has_password else None


def with_saved_password(url: str) -> str:
    """It is filed under the whole address, so an edited file cannot send it to another server."""
    if saved := keyrings.saved_secret(_entry(url)):
        return saved
    raise AccessRefused(
        "No keyring within reach has the database's password. Give its address again with "
        f"`tango shop add NAME`, or in {VARIABLE}."
    )


def forget_password(address: DatabaseAddress) -> bool:
    """False if it stays, as it does for another shop in that database."""
    if not address.in_keyring:
        return True
    others = (_saved(folder.name) for folder in locations.shops_dir().iterdir())
    is_used = any(each and each.in_keyring and each.url == address.url for each in others)
    return not is_used and keyrings.forget_secret(_entry(address.url))


def keep_the_environments_shop() -> None:
    """As an added shop of the same name, for processes that lack the variable."""
    if (address := _in_environment()) and (name := shop_of_the_environment()) and not _saved(name):
        if address.has_password:
            raise NotAllowed(
                f"A client does not inherit {VARIABLE}, and a password from the environment is never saved. "
                f"Run `tango shop add {name}` first, which asks for the address."
            )
        with locations.folder_faults():
            save_address(locations.private_dir("shops", name), address)


def remember_shop_at(address: DatabaseAddress) -> None:
    with suppress(OSError):
        if not locations.in_memory():
            (locations.private_dir(_SEEN) / digest(address.place.text)).touch()


def has_had_shop(name: str, address: DatabaseAddress) -> bool:
    """As far as this data folder knows."""
    return _saved(name) is not None or os.access(
        locations.data_dir() / _SEEN / digest(address.place.text), os.F_OK
    )


def _entry(url: str) -> str:
    return f"database {url}"


def _in_environment() -> DatabaseAddress | None:
    try:
        return database_address(text) if (text := os.environ.get(VARIABLE, "").strip()) else None
    except BadRequest as error:
        raise BadRequest(f"Correct {VARIABLE}. {error}") from None


def _saved(name: str) -> DatabaseAddress | None:
    path = _folder(name) / ADDRESS_FILE
    # A folder that may not be read is reported when its database is opened.
    return database_address(path.read_text("utf-8")) if os.access(path, os.R_OK) else None


def _folder(name: str) -> Path:
    return locations.shop_file(name).parent
