"""Which shops live on PostgreSQL: the one that TANGO_DATABASE_URL names, and those added by address."""

import os
from pathlib import Path

from tango_core.domain.addresses import DatabaseAddress, database_address
from tango_core.domain.errors import BadRequest
from tango_core.shops import locations
from tango_core.shops.settings import DEMO

VARIABLE = "TANGO_DATABASE_URL"
# It takes the place of the shop's file, and like it can be read only by its owner.
ADDRESS_FILE = "database.url"


def shop_of_the_environment() -> str | None:
    if (address := _in_environment()) is None:
        return None
    name = address.name
    is_taken = name.casefold() == DEMO or (_folder(name).exists() and _saved(name) != address)
    return f"{name}-postgresql" if is_taken else name


def address_of(name: str) -> DatabaseAddress | None:
    """None for a shop in a file."""
    return _in_environment() if name == shop_of_the_environment() else _saved(name)


def save_address(folder: Path, address: DatabaseAddress) -> None:
    text = f"{address.url}{'&' if '?' in address.url else '?'}schema={address.schema}\n"
    locations.write_whole(folder / ADDRESS_FILE, text.encode())


def keep_the_environments_shop() -> None:
    """As an added shop of the same name, for processes that lack the variable."""
    if (address := _in_environment()) and (name := shop_of_the_environment()):
        with locations.folder_faults():
            save_address(locations.private_dir("shops", name), address)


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
